"""The fixtures are never regenerated: later releases must read what users already have."""

import shutil
from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import get_args

import pytest

from analyst_app.base.progress import silent
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.storage.gallery import Gallery, PendingEyes
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.storage.model_file import load_model
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.restore import restore_picture, resume
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.recheck import open_alerts
from analyst_app.workflows.validation.evaluation import evaluate
from analyst_app.workflows.validation.trial import Sources, Trial
from analyst_app.workflows.verify import verify
from tests.support import crowd, drawn

FIXTURES = Path(__file__).parents[1] / "fixtures"


def test_a_gallery_of_format_1_opens_whole(tmp_path):
    with Gallery.open(shutil.copytree(FIXTURES / "gallery-1", tmp_path / "gallery")) as gallery:
        (photos,) = gallery.pages()
        names = ["person-000", "person-001", "person-001", "person-003", "李 007"]
        assert [photo.subject for photo in photos] == names
        assert (photos[0].details, photos[4].review.first_click) == ({"reference": "R0"}, (10, 20))
        assert gallery.face(1).photo_landmarks.eye_distance == pytest.approx(40, abs=4)
        assert problems_of(gallery.database, silent) == []
        crowd.assert_true_templates(gallery, crowd.encoder())


def test_a_gallery_of_format_2_opens_whole(tmp_path):
    with Gallery.open(shutil.copytree(FIXTURES / "gallery-2", tmp_path / "gallery")) as gallery:
        merged = gallery.person_with_id("P-2")
        assert (merged.identifier, merged.subject, merged.other_names) == ("P-1", "Ann", ("Bo",))
        assert [(r.details, r.source) for r in merged.records] == [({"born": "1961"}, "a.csv")] * 2
        assert (gallery.waiting(), gallery.dismissed()) == ([4], {(3, 4)})
        crowd.assert_true_templates(gallery, crowd.encoder())
        with gallery.edit() as editor:
            assert not editor.add_photo("Cy", {"born": "1980"}, crowd.origin_of(2), PendingEyes(""))
            assert editor.people.undo().action == "merge people"
        assert gallery.person_with_id("P-2").subject == "Bo"
        assert problems_of(gallery.database, silent) == []


def test_the_corrections_of_format_2_open_whole_and_can_be_undone(tmp_path):
    def people():
        everyone = map(gallery.person, gallery.people(0, 9))
        return {it.subject: (it.other_names, len(gallery.photos_of(it.id))) for it in everyone}

    with Gallery.open(
        shutil.copytree(FIXTURES / "gallery-2-corrections", tmp_path / "g")
    ) as gallery:
        assert people() == {"Ann": ((), 3), "Bo": (("Bob",), 2), "Cy": ((), 1), "Eve": ((), 1)}
        assert b"P-4" not in crowd.bytes_under(tmp_path)  # They were erased.
        (corrected,) = gallery.photos_of(gallery.person_with_id("P-3").id)
        assert (corrected.placed_by, corrected.origin.path.parent.name) == ("analyst", "moved")
        assert gallery.dismissed() == {(2, 2), (1, 5)}
        assert problems_of(gallery.database, silent) == []
        with gallery.edit() as editor:
            undone = [editor.people.undo().action for _ in range(4)]
        assert undone == ["keep together", "refile photo", "rename", "split person"]
        assert people() == {"Ann": ((), 3), "Bo": (("Bob",), 3), "Cy": ((), 1)}
        assert problems_of(gallery.database, silent) == []


def test_a_case_of_format_1_opens_whole(tmp_path):
    folder = shutil.copytree(FIXTURES / "case-1", tmp_path / "case")
    assert verify(folder).problems == []
    with closing(Case.open(folder)) as case:
        result = resume(case).result
        first = result.candidates[0]
        assert (case.title, first.subject, len(result.candidates)) == ("2027/014", "person-002", 3)
        assert result.non_mated.chance(first.score) > 0
        assert result.query.views[0].picture.size == drawn.SIZE
        review = case.history.review(1, first.person_id)
        assert review.opinion(None).record.outcome == Outcome.LEAD
        assert review.noted(None)[FacialComponent.NOSE].finding == Finding.SIMILAR
        (photo,) = review.photos.values()
        assert restore_picture(case, photo.source).origin.sha256 == first.sha256


def test_a_model_of_format_1_opens_whole_and_ranks(tmp_path):
    model = load_model(FIXTURES / "model-1.npz")
    assert model.source == "drawn.csv" and model.was_trained_on("person-100")
    faces = drawn.save_list(tmp_path / "faces.csv", (100, 101, 102), (0, 7))
    trial = Trial.load(Sources(faces, model=FIXTURES / "model-1.npz"))
    assert evaluate(trial, ["selected"]).outcomes["selected"].ranks.tolist() == [1, 1, 1]


def test_a_case_of_format_2_opens_whole(tmp_path):
    folder = shutil.copytree(FIXTURES / "case-2", tmp_path / "case")
    assert verify(folder).problems == []
    with closing(Case.open(folder)) as case:
        result = resume(case).result
        first = next(each for each in result.candidates if each.person_id == 1)
        assert (first.subject, first.identifier, first.other_names) == ("Annie", "P-0", ("Ann",))
        assert (first.origin.sha256, result.people_searched) == (first.sha256, 3)
        assert [str(condition) for condition in result.query.where] == ["Sex=female"]
        assert result.query.views[0].painted_out == ((60, 100, 6),)
        assert case.history.run(2).listed[first.person_id].parted_with
        assert case.history.review(1, first.person_id).opinion(None).record.outcome == Outcome.LEAD
        assert not case.history.review(2, first.person_id).judged


def test_findings_of_format_1_are_separated_by_the_face_that_was_searched(tmp_path):
    """Release 0.1.0 took the exclusion, for the other face of the still, to revise the lead."""
    folder = shutil.copytree(FIXTURES / "case-1-two-faces", tmp_path / "case")
    with closing(Case.open(folder)) as case:
        history = case.history
    assert [run.unknown for run in history.runs] == [1, 2, 1]
    person = history.run(1).search.candidates[0].person_id
    outcomes = [history.review(search, person).outcomes for search in (1, 2, 3)]
    assert outcomes == [{Outcome.LEAD}, {Outcome.EXCLUDED}, {Outcome.LEAD}]
    assert history.review(1, person).noted(None) and not history.review(2, person).noted(None)
    assert verify(folder).problems == []


def test_the_evidence_and_examinations_of_format_2_open_whole(tmp_path):
    folder = shutil.copytree(FIXTURES / "case-2-evidence", tmp_path / "case")
    assert verify(folder).problems == []
    with closing(Case.open(folder)) as case, ExhibitReader(case) as reader:
        history = case.history
        first = history.sorting.tracks_of(1)[0]
        assert reader.view(first.faces[0]).picture.size == (128, 96)
    people = [(it.label, it.tracks, it.dismissed) for it in history.sorting.unknowns.values()]
    assert people == [
        ("Unknown A (red cap)", (0, 3), False),
        ("Unknown B", (1,), False),
        ("Unknown C", (2,), True),
    ]
    clip, _, late, _ = history.exhibits.values()
    assert (clip.camera, late.withdrawn, history.closed) == ("door", "Another case's", True)
    assert clip.true_time(first.origin, 0) == datetime(2024, 3, 9, 21, 13, 30)
    assert [each.number for each in history.unsolved] == [2]
    assert all(log_text.log_row(history, each)[-1] for each in history.entries)


def test_a_migrated_case_opens_whole_with_its_merge_and_its_alert(tmp_path):
    folder = shutil.copytree(FIXTURES / "case-2-alerts", tmp_path / "case")
    assert verify(folder).problems == []
    with closing(Case.open(folder)) as case:
        history, (alert,) = case.history, open_alerts(case)
        assert resume(case).result.candidates[0].subject == "person-240"
    assert (alert.unknown.label, len(alert.unknown.tracks)) == ("Unknown C", 2)
    assert (alert.candidate.subject, alert.run.number) == ("person-240", 6)
    assert history.has_lead(1) and history.sorting.unknowns[2].dismissed
    assert all(log_text.log_row(history, each)[-1] for each in history.entries)


def test_every_kind_of_entry_is_in_some_fixture(tmp_path):
    kinds = set()
    for fixture in FIXTURES.glob("case-2*"):
        with closing(Case.open(shutil.copytree(fixture, tmp_path / fixture.name))) as case:
            kinds |= {type(each.record) for each in case.history.entries}
    assert kinds == set(get_args(records.Record))
