import shutil
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Adjustments
from analyst_app.evidence.reading import read_picture
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.storage.provenance import this_platform
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining import review
from analyst_app.workflows.case.examining.comparison import offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.case.repeat import repeat
from analyst_app.workflows.case.restore import restore, resume
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.search.query import ProbeView
from analyst_app.workflows.search.searcher import Searcher
from tests.support.cases import build_case, probe_view, review_first_candidate, search
from tests.support.drawn import build_gallery, draw, fill, save_photos
from tests.support.footage import write_video


@pytest.fixture
def gallery(tmp_path):
    with build_gallery(tmp_path, people=5, photos=(0, 1)) as made:
        yield made


@pytest.fixture
def result(tmp_path, gallery):
    return search(gallery, probe_view(tmp_path))


@pytest.fixture
def case(tmp_path, gallery, result):
    with closing(build_case(tmp_path, gallery, result)) as made:
        yield made


def test_a_copy_opens_whole_with_no_gallery_and_no_originals(
    tmp_path, tmp_path_factory, gallery, result, case
):
    case.close()
    gallery.close()
    copy = shutil.copytree(case.folder, tmp_path_factory.mktemp("elsewhere") / "case")
    for folder in ("gallery", "photos", "probes"):
        shutil.rmtree(tmp_path / folder)
    with closing(Case.open(copy)) as moved:
        again = resume(moved).result
        photo = offered_photos(again.candidates[0], None, moved, 1)[0].show()
        unreviewed = offered_photos(again.candidates[1], None, moved, 1)[0].show()
        noted = moved.history.review(1, again.candidates[0].person_id).noted(None)
    for old, new in zip(result.candidates, again.candidates, strict=True):
        pathless = replace(old, face=None, origin=replace(old.origin, path=None))
        assert vars(pathless) == vars(replace(new, face=None))
        assert np.array_equal(old.face.pixels, new.face.pixels)
    (view,), (original,) = again.query.views, result.query.views
    assert (view.landmarks, view.placed_by) == (original.landmarks, original.placed_by)
    assert np.array_equal(view.picture.pixels, original.picture.pixels)
    assert copy in view.picture.origin.path.parents
    assert again.provenance == result.provenance
    assert photo.original.origin.sha256 == result.candidates[0].sha256
    assert unreviewed.original is None
    assert noted[FacialComponent.NOSE].finding is Finding.SIMILAR


def test_a_path_in_the_log_is_never_followed(case, result):
    candidate = restore(case, 1).candidates[1]
    shown = offered_photos(candidate, None, case, 1)[0].show()
    assert shown.original is None
    assert offered_photos(candidate, None, None, None)[0].show().original is None
    assert offered_photos(result.candidates[1], None, None, None)[0].show().original is not None


def test_another_gallerys_person_of_the_same_number_is_not_offered(tmp_path, result, gallery):
    candidate = result.candidates[0]
    assert len(offered_photos(candidate, gallery, None, None)) == 2
    with build_gallery(tmp_path / "other", people=range(10, 16), photos=(0, 1)) as other:
        assert len(offered_photos(candidate, other, None, None)) == 1


def test_a_nudge_adds_one_crop_and_keeps_the_review(tmp_path, gallery, result, case):
    before = set(case.history.files())
    nudged = search(gallery, probe_view(tmp_path, nudge=0.6))
    assert recording.record_search(case, nudged, gallery) == 2
    assert len(set(case.history.files()) - before) <= 2
    assert len(case.history.every(records.PointsPlaced)) == 2
    opinion = case.history.review(2, result.candidates[0].person_id).opinion(None)
    assert opinion.record.outcome is Outcome.LEAD

    other = search(gallery, probe_view(tmp_path, photo=8))
    number = recording.record_search(case, other, gallery)
    assert not case.history.review(number, result.candidates[0].person_id).judged


def test_points_placed_after_the_last_search_are_where_work_resumes(tmp_path, case):
    view = replace(probe_view(tmp_path, nudge=2), adjustments=Adjustments(gamma=1.4))
    recording.record_points(case, view)
    session = resume(case)
    assert session.result is None
    assert [(each.landmarks, each.adjustments) for each in session.views] == [
        (view.landmarks, view.adjustments)
    ]
    assert [each.record.adjustments.live() for each in case.history.every(records.Adjusted)] == [
        view.adjustments
    ]


def test_a_probe_with_no_points_yet_is_restored(tmp_path, case):
    picture = probe_view(tmp_path, photo=9).picture
    recording.keep_evidence(case, picture)
    assert np.array_equal(resume(case).unmarked.pixels, picture.pixels)


def test_a_video_is_kept_whole_with_the_frame_that_was_searched(tmp_path, gallery, case):
    frames = [draw(person, 3, (240, 304)) for person in range(4)]
    write_video(tmp_path / "door.mp4", [pixels for pixels, _ in frames])
    picture = read_picture(tmp_path / "door.mp4", 2)
    number = recording.record_search(
        case, search(gallery, ProbeView(picture, frames[2][1])), gallery
    )
    restored = restore(case, number).query.views[0].picture
    assert (restored.origin.frame, restored.origin.seconds) == (2, picture.origin.seconds)
    assert np.array_equal(restored.pixels, picture.pixels)
    assert restored.origin.path.read_bytes() == (tmp_path / "door.mp4").read_bytes()


def test_repeating_gives_the_same_list_or_says_what_changed(tmp_path, gallery, result, case):
    shutil.rmtree(tmp_path / "probes")
    assert repeat(case, 1, Searcher(gallery)) == records.Repeated(1, True, (), None)

    remove_people(gallery, [result.candidates[0].person_id])
    fill(gallery, save_photos(tmp_path / "photos", [20, 21]))
    outcome = repeat(case, 1, Searcher(gallery))
    said = " ".join(outcome.changes)
    assert (outcome.same, outcome.rerun) == (False, 2)
    assert "2 candidates joined the list. 1 candidate left the list." in said
    assert "held 5 people in 10 photos, and now holds 6 in 10" in said
    assert "person-" not in said
    assert case.history.head.record == outcome


def test_repeating_on_another_kind_of_computer_says_so_and_by_how_much(gallery, result, case):
    first, *others = result.candidates
    moved = replace(first, scores={name: score + 0.25 for name, score in first.scores.items()})
    elsewhere = replace(result.provenance, platform="Abacus")
    number = record_search(
        case, replace(result, candidates=(moved, *others), provenance=elsewhere), gallery
    )
    difference, cause = repeat(case, number, Searcher(gallery)).changes
    assert difference == "1 candidate scored differently, by up to 0.25."
    assert cause.startswith(f"It ran on Abacus; now on {this_platform()}.")


def test_a_second_reviewer_sees_only_their_own_and_each_mode_is_logged(gallery, result, case):
    with pytest.raises(Refusal, match="someone else"):
        review.begin_second_review(case, "a. examiner ")
    review.begin_second_review(case, "B. Second")
    with closing(Case.open(case.folder)) as reopened:
        history = reopened.history
    seen = history.review(1, result.candidates[0].person_id)
    assert not review.visible_opinions(history, seen)
    assert not seen.noted(history.second_reviewer)

    judging = review_first_candidate(case, gallery, result, 1, True, Outcome.EXCLUDED)
    review.end_second_review(case)
    opinions = review.visible_opinions(case.history, judging.review(case.history))
    assert [(each.record.reviewer, each.record.outcome) for each in opinions] == [
        (records.Reviewer("A. Examiner", second=False, blind=False), Outcome.LEAD),
        (records.Reviewer("B. Second", second=True, blind=True), Outcome.EXCLUDED),
    ]


def test_outcomes_belong_to_a_candidate_or_to_the_search(result, case):
    with pytest.raises(Refusal):
        ReviewSession(1, None, False).decide(case, Outcome.LEAD)
    with pytest.raises(Refusal):
        ReviewSession(1, result.candidates[0].person_id, False).decide(
            case, Outcome.PROBE_UNSUITABLE
        )
    ReviewSession(1, None, True).decide(case, Outcome.NO_VIABLE_CANDIDATE)
    assert case.history.review(1, None).opinion(None).record.reviewer.blind


def test_the_blind_order_owes_nothing_to_rank(result, case):
    reversed_list = replace(result, candidates=result.candidates[::-1])
    order = review.blind_order(result)
    assert order == review.blind_order(reversed_list)
    names = [review.blind_name(case.history.run(1), each.person_id) for each in order]
    assert names == [f"Candidate {letter}" for letter in "ABCDE"]
    assert [review.blind_label(place)[10:] for place in (25, 26, 702)] == ["Z", "AA", "AAA"]
