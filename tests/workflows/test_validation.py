"""An evaluation reports what a search would have given."""

from dataclasses import replace

import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Cancelled
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from analyst_app.workflows.training.generic_model import fit
from analyst_app.workflows.validation import evaluation, sweeps
from analyst_app.workflows.validation.evaluation import evaluate
from analyst_app.workflows.validation.open_set import FirstCandidates, OpenSet
from analyst_app.workflows.validation.trial import Sources, Trial
from tests.support.drawn import build_gallery, save_list, save_photo


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trial")
    gallery, probes = save_list(folder / "g.csv", 36), save_list(folder / "p.csv", 6, (1,))
    generic = save_list(folder / "t.csv", range(50, 58), (0, 1, 2))
    strangers = save_list(folder / "s.csv", range(40, 44))
    return Trial.load(Sources(gallery, probes, generic, strangers=strangers))


@pytest.fixture
def plain(trial):
    """With the shipped model and no strangers."""
    return replace(trial, sources=Sources(trial.sources.gallery, trial.sources.probes), generic=())


def test_fused_scores_and_leads_are_those_of_a_real_search(trial, tmp_path):
    result = evaluate(replace(trial, sources=replace(trial.sources, generic=None)), ["fused"])
    with build_gallery(tmp_path, 36) as gallery:
        searcher = Searcher(gallery)

        def first(probe):
            query = Query((ProbeView(probe.entry.read(), probe.landmarks),))
            found = searcher.search(query)
            return found.candidates[0].score, found.stands_out(found.candidates[0])

        mates, strangers = [*map(first, trial.probes)], [*map(first, trial.strangers)]
    assert result.outcomes["fused"].mated == pytest.approx([score for score, _ in mates], rel=0.02)
    assert result.leads.tpir == np.mean([rare for _, rare in mates]) > 0
    assert result.leads.fpir == np.mean([rare for _, rare in strangers])


def test_a_probe_stands_in_for_a_stranger_in_a_gallery_that_truly_lacks_its_person(plain):
    trial = replace(plain, probes=plain.probes[:2])
    left_out = evaluate(trial, ["fused"], open_set=True).leads.non_mated
    without = replace(
        trial, gallery=trial.gallery[2:], strangers=trial.probes, probes=plain.probes[2:3]
    )
    without = replace(without, sources=replace(trial.sources, strangers=trial.sources.probes))
    strangers = evaluate(without, ["fused"]).leads.non_mated
    assert left_out.scores == pytest.approx(strangers.scores, rel=1e-3)
    assert left_out.chances == pytest.approx(strangers.chances, rel=1e-2, nan_ok=True)


def test_both_error_rates_follow_the_threshold():
    def firsts(*chances):
        return FirstCandidates.of([(each, -each) for each in chances], range(len(chances)))

    found = OpenSet(firsts(0.001, 0.015, 0.3, np.nan), firsts(0.005, 0.02, 0.02, 0.5, np.nan))
    assert (found.fpir, found.tpir, found.observed(0.05).share) == (0.2, 0.25, 0.75)
    for by_score in (False, True):
        curve = [(each.fpir.share, each.fnir.share) for each in found.curve(by_score)]
        assert curve == [(0, 0.75), (0.2, 0.5), (0.6, 0.25), (0.8, 0.25)]
    assert found.false_leads(np.array([0, 1]))[:3] == pytest.approx((0.5, 0.095, 0.905), abs=1e-3)


def test_an_enrolled_gallerys_people_are_known_by_id_alias_or_name(run, tmp_path):
    rows = (0, 0, "Jo", "1"), (1, 0, "Jo", "2"), (1, 1, "Joe", "2"), (2, 0, "Bo", "")
    run("enroll", tmp_path / "lab", with_ids(tmp_path / "g.csv", *rows))
    probes = with_ids(tmp_path / "p.csv", (0, 1, "X", "1"), (1, 2, "Joe", ""), (2, 1, "Bo", "9"))
    trial = Trial.load(Sources(tmp_path / "lab", probes))
    assert [entry.subject for entry in trial.entries] == ["Jo [1]", "Jo [2]", "Bo"]
    assert trial.subjects.keys() == {"Jo [1]", "Jo [2]", "Bo"}


def test_a_costly_method_ranks_everybody_where_affordable_and_says_when_not(plain, monkeypatch):
    monkeypatch.setitem(METHODS, "pixels", replace(METHODS["pixels"], max_exhaustive=4))
    whole = evaluate(plain, ["pixels"])
    assert (len(whole.outcomes["pixels"].non_mated), whole.warnings) == (6 * 35, [])
    monkeypatch.setattr(evaluation, "WHOLE_UP_TO", 4)
    assert "pixels only reordered the shortlist" in evaluate(plain, ["pixels"]).warnings[0]


def test_only_the_parts_that_are_needed_are_fitted(trial):
    assert list(trial.models(["pca", "gabor"]).generic.components) == ["eigenfaces"]


def test_each_step_of_a_sweep_is_an_evaluation_with_that_setting(trial):
    trial = replace(trial, sources=replace(trial.sources, strangers=None))
    expected = evaluate(trial, ["selected"], Settings(2, 0.2)).outcomes["selected"].ranks
    assert expected.max() > 1
    assert (sweeps.sweep_eta(trial, Settings(2)).ranks["selected"]["0.2"] == expected).all()
    by_size = sweeps.sweep_generic(trial, Settings(2, 0.2))
    assert by_size.steps == ["2 people", "4 people", "2 photos each", "All 24 photos"]
    assert (by_size.ranks["selected"]["All 24 photos"] == expected).all()
    assert len(by_size.ranks["selected"]["4 people"]) == 5 * len(expected)


def test_the_size_sweep_asks_for_a_generic_list(plain):
    with pytest.raises(Refusal, match="Choose a generic list"):
        sweeps.sweep_generic(plain, Settings())


def test_cancelling_stops_among_the_probes(plain):
    def progress(stage, done, total):
        if stage == "Searching for the probes":
            raise Cancelled

    with pytest.raises(Cancelled):
        evaluate(plain, ["pca"], progress=progress)


def test_a_split_needs_somebody_with_a_second_photo(trial):
    with pytest.raises(Refusal, match="none is left to search for"):
        Trial.load(Sources(trial.sources.probes))


def test_a_split_never_searches_for_a_copy_of_the_gallerys_photo(tmp_path):
    trial = Trial.load(Sources(save_list(tmp_path / "twice.csv", 1, (0, 0, 1))))
    assert [each.origin.name for each in trial.probes] == ["1.png"]
    assert "copies of the person's other photos: 1 photo" in str(trial.left_out[0])


def with_ids(path, *people):
    """A list of (drawn person, photo, name, id)."""
    entries = (replace(save_photo(path.parent, *who[:3]), person_id=who[3]) for who in people)
    write_face_list(path, entries)
    return path


def test_an_id_keeps_namesakes_apart_and_aliases_together(tmp_path):
    gallery = with_ids(tmp_path / "g.csv", (0, 0, "Jo", "1"), (1, 0, "Jo", "2"), (2, 0, "Bo", "3"))
    probes = with_ids(tmp_path / "p.csv", (1, 1, "Jo", "2"), (2, 1, "Rob", "3"), (2, 2, "Bo", ""))
    trial = Trial.load(Sources(gallery, probes))
    assert list(trial.subjects) == ["Bo", "Jo [1]", "Jo [2]"]
    assert [entry.subject for entry in trial.entries] == ["Jo [2]", "Bo", "Bo"]
    with pytest.raises(Refusal, match="could be 1 or 2"):
        Trial.load(Sources(gallery, with_ids(probes, (1, 1, "Jo", ""))))


def test_training_counts_namesakes_as_two(tmp_path):
    rows = ((person, photo, "Jo", str(person)) for person in (1, 2) for photo in (0, 1))
    assert len(fit(with_ids(tmp_path / "t.csv", *rows), ["pixels"]).model.people) == 2
