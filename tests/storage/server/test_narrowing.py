"""A server gives what a folder does, from a sample and the leaders. Here the sample is small."""

import gc
import weakref
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from analyst_app.base.errors import Unreachable
from analyst_app.storage.gallery import Marked
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.gallery.people import merge_people
from analyst_app.workflows.search.checking import UNCHECKED
from analyst_app.workflows.search.searcher import Searcher
from tests.support import narrowed
from tests.support.link import Link
from tests.support.narrowed import FACES, SAMPLED, listed, query_for
from tests.support.onnx_files import install_untried, pooling_network

pytestmark = pytest.mark.in_folder


@pytest.fixture(autouse=True)
def _small_samples(monkeypatch):
    narrowed.use_small_samples(monkeypatch.setattr)


@pytest.fixture(scope="module")
def both(server, tmp_path_factory):
    """A folder and a server's address."""
    return narrowed.fill(tmp_path_factory.mktemp("narrowing") / "gallery", server.database())


@pytest.mark.parametrize(
    "query",
    [
        query_for(3, top=120),
        query_for(4, (11, 13), ["Sex=male"]),
        query_for(5, where=["Cell=5"]),
        query_for(6, rank_by="selected", methods=("selected-whitened",), top=60),
    ],
    ids=["clear and long", "poor and filtered", "fewer than a sample", "by another method"],
)
def test_the_server_gives_a_folders_list_and_figures(both, opened, query):
    local, shared = (Searcher(opened(place)).search(query) for place in both)
    assert listed(shared) == listed(local) and shared.people_searched == local.people_searched
    assert shared.chances == pytest.approx(local.chances, rel=0.01) and len(shared.chances) >= 20
    for name in local.methods:
        assert shared.score_ranges[name] == pytest.approx(local.score_ranges[name], abs=1e-3)
    for ours, theirs in zip(shared.candidates, local.candidates, strict=True):
        assert ours.scores == pytest.approx(theirs.scores, abs=1e-3)
        for name, rank in theirs.ranks.items():
            exact = rank <= (shared.exact_ranks or FACES)
            assert ours.ranks[name] == pytest.approx(rank, rel=0 if exact else 0.4)


def test_a_search_reads_few_templates_in_few_round_trips(both, opened):
    with closing(Link(both[1])) as link:
        searcher = Searcher(opened(link.address))
        searcher.search(query_for(1))
        before = link.round_trips
        ranked = searcher.rank(query_for(2))
        assert link.round_trips - before < 30
    assert len(ranked.ranking.gallery.people) < FACES / 3 and ranked.result.people_searched == 800
    held = searcher.gallery.store.templates._held.values()
    assert 0 < max(map(len, held)) < 2 * SAMPLED


def test_explanations_place_the_listed_people_as_a_folder_does(both, opened):
    searchers = [Searcher(opened(place)) for place in both]
    result = searchers[0].search(query := query_for(7, top=5))
    local, shared = (
        each.rank_again(
            replace(result, provenance=each.search(query).provenance),
            result.faces,
            "pca",
            query.settings,
        )
        for each in searchers
    )
    ids = [each.person_id for each in result.candidates]
    ours, theirs = (it.scores["pca"][np.isin(it.people.ids, ids)] for it in (shared, local))
    assert len(ours) == 5 and ours == pytest.approx(theirs, abs=1e-2)


@pytest.mark.parametrize("role", ["search", "edit"])
def test_somebody_whose_templates_are_deleted_is_still_found(server, both, opened, role):
    address = server.database(both[1].name)
    server.sql("CALL make_roles()", address.name)
    searcher = Searcher(opened(server.member(address, role)))
    before = searcher.rank(query_for(8)).result
    assert before.candidates[0].person_id == 9
    server.sql("DELETE FROM templates WHERE slot = 8", address.name)
    assert listed(searcher.rank(query_for(8)).result) == listed(before)
    stored = server.sql("SELECT 1 FROM templates WHERE slot = 8", address.name)
    assert bool(stored) == (role == "edit")


def test_an_erased_face_leaves_the_list_and_the_workstations_memory(server, both, opened):
    address = server.database(both[1].name)
    searcher = Searcher(opened(address))
    first = searcher.rank(query_for(8)).result.candidates[0].person_id
    held = searcher.gallery.store.templates._held
    slot = min(min(each) for each in held.values())
    remove_people(opened(address), sorted({first, slot + 1}))
    searcher.gallery.searchable()
    assert not any(slot in each for each in held.values())
    assert first not in [it.person_id for it in searcher.rank(query_for(8)).result.candidates]


def move_the_eyes(gallery):
    face = gallery.face(9)
    with gallery.edit() as editor:
        editor.place(9, Marked.of(face, face.landmarks, "list"))


def merge(gallery):
    merge_people(gallery, 500, [9])


def meddling(change, times):
    """A progress callback, by which a colleague acts just before the server is scanned."""
    left = list(range(times))

    def progress(stage, *_):
        if stage == "Searching on the server" and left:
            left.pop()
            change()

    return progress


@pytest.mark.parametrize(("change", "owner"), [(move_the_eyes, 9), (merge, 500)])
def test_a_leader_whom_a_colleague_changes_meanwhile_is_listed(server, both, opened, change, owner):
    address = server.database(both[1].name)
    searcher, colleague = Searcher(opened(address)), opened(address)
    result = searcher.rank(query_for(8), meddling(lambda: change(colleague), 1)).result
    assert (result.candidates[0].photo_id, result.candidates[0].person_id) == (9, owner)
    assert result.provenance.gallery_digest == colleague.state().digest


def test_a_search_that_is_disturbed_every_time_says_so(server, both, opened):
    address = server.database(both[1].name)
    searcher, colleague, others = Searcher(opened(address)), opened(address), iter(range(600, 700))
    merging = meddling(lambda: merge_people(colleague, 500, [next(others)]), 100)
    assert "may be missing" in searcher.rank(query_for(8), merging).result.warnings[0]


def test_only_a_list_that_was_seen_is_kept_without_its_figures(both, opened):
    """Otherwise a recheck would take a lost connection for no alert."""
    with closing(Link(both[1])) as link:
        ranked = Searcher(opened(link.address)).rank(query_for(8))
    with pytest.raises(Unreachable):
        ranked.checked()
    assert ranked.as_seen().why_no_figure.startswith(UNCHECKED)


def test_a_finished_search_frees_its_faces_without_the_collector(server, both, opened):
    """The window collects seldom, and each search's faces are tens of megabytes."""
    install_untried("small.onnx", pooling_network(), "arcface")
    searcher = Searcher(opened(server.database(both[1].name)))
    gc.disable()
    try:
        ranked = searcher.rank(query_for(1))
        ranked.checked()
        faces = weakref.ref(ranked.ranking.gallery)
        del ranked
        assert faces() is None
    finally:
        gc.enable()
