"""Whose a face is, and that findings stay with the face."""

from contextlib import closing, suppress
from dataclasses import astuple, replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import letters
from analyst_app.evidence.picture import Adjustments, Picture
from analyst_app.evidence.reading import read_picture
from analyst_app.faces.face import Landmarks
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.tracks import seen_together
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.workflows.case import evidence_text, log_text
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.evidence import curating, exhibits
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.recorded import search_and_record
from analyst_app.workflows.search.searcher import Searcher
from analyst_app.workflows.verify import verify
from tests.support import drawn
from tests.support.cases import BY_HAND, probe_view, search

SUSPECT = 1
"""The first person's number in the gallery."""


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    with drawn.build_gallery(tmp_path_factory.mktemp("gallery"), people=2) as opened:
        yield opened


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    """`left` and `right` are in one still; `alone` and `other` have a photo each."""
    folder = tmp_path_factory.mktemp("evidence")
    (one, left), (two, right) = drawn.draw(0, 7), drawn.draw(1, 7)
    Image.fromarray(np.hstack([one, two])).save(folder / "pair.png", compress_level=1)
    pair = read_picture(folder / "pair.png")
    wide = Picture(pair.pixels.repeat(2, axis=1), replace(pair.origin, aspect=3.2))
    return {
        "left, turned": turned(ProbeView(pair, left, BY_HAND), 1),
        "right, turned": turned(ProbeView(pair, right.moved(1, (drawn.SIZE[0], 0)), BY_HAND), 2),
        "left, stretched": ProbeView(
            wide, Landmarks(*((2 * x, y) for x, y in astuple(left))), BY_HAND
        ),
        "left": ProbeView(pair, left, BY_HAND),
        "left, nudged": ProbeView(pair, left.moved(1, (3, 2)), BY_HAND),
        "right": ProbeView(pair, right.moved(1, (drawn.SIZE[0], 0)), BY_HAND),
        "alone": probe_view(folder, 0, 8),
        "other": probe_view(folder, 0, 9),
    }


def turned(view, quarter_turns):
    adjustments = Adjustments(quarter_turns=quarter_turns)
    points = adjustments.to_adjusted(view.landmarks, view.picture.size)
    return replace(view, landmarks=points, adjustments=adjustments)


@pytest.fixture
def case(tmp_path):
    with closing(Case.create(tmp_path / "case")) as opened:
        yield opened


@pytest.fixture
def searched(case, gallery, views):
    def record(*names, outcome=None):
        result = search(gallery, *(views[name] for name in names), pool_all=True)
        number = record_search(case, result, gallery)
        if outcome:
            ReviewSession(number, SUSPECT, False).decide(case, outcome, "A scar")
        return number

    return record


def whose(case):
    return [run.unknown for run in case.history.runs]


def members(case):
    return {number: each.tracks for number, each in case.history.sorting.unknowns.items()}


def test_two_faces_in_one_still_keep_their_own_findings(case, searched):
    first = searched("left", outcome=Outcome.LEAD)
    ReviewSession(first, SUSPECT, False).note(case, FacialComponent.NOSE, finding=Finding.SIMILAR)
    second = searched("right")
    assert not case.history.review(second, SUSPECT).judged
    ReviewSession(second, SUSPECT, False).decide(case, Outcome.EXCLUDED)
    again = searched("left, nudged")
    assert whose(case) == [1, 2, 1]
    assert case.history.review(again, SUSPECT).outcomes == {Outcome.LEAD}
    assert [each.number for each in case.history.unsolved] == [2]


def test_two_faces_in_one_still_are_never_one_person(case, searched, views):
    with pytest.raises(Refusal, match="in one picture"):
        searched("left", "right")
    searched("left"), searched("right"), searched("alone")
    curating.merge(case, [1, 3])
    with pytest.raises(Refusal, match=r"in one picture \(pair.png\)"):
        curating.merge(case, [1, 2])
    pooled = searched("alone", "right")
    assert whose(case) == [1, 2, 1, None]
    with pytest.raises(Refusal, match="takes no opinion"):
        ReviewSession(pooled, SUSPECT, False).decide(case, Outcome.LEAD, "A scar")


def test_a_missed_face_cannot_join_someone_else_in_its_picture(case, views):
    first = curating.add_face(case, views["left"])
    with pytest.raises(Refusal, match="in Unknown A already"):
        curating.add_face(case, views["left, nudged"])
    with pytest.raises(Refusal, match="in one picture"):
        curating.add_face(case, views["right"], first)
    assert curating.add_face(case, views["alone"], first) == first


def test_findings_follow_the_face_through_a_merge_and_a_split(case, searched):
    searched("alone"), searched("left", outcome=Outcome.LEAD)
    assert curating.merge(case, [1, 2]) == 2  # The letter that has findings is kept.
    assert case.history.review(1, SUSPECT).outcomes == {Outcome.LEAD}
    split_off = curating.split(case, [1])
    assert list(case.history.findings) == [split_off] == [3]
    assert not case.history.review(1, SUSPECT).judged


def test_no_merge_or_undo_lets_one_opinion_replace_another(case, searched):
    searched("left", outcome=Outcome.LEAD), searched("alone")
    curating.merge(case, [1, 2])
    curating.split(case, [1])
    ReviewSession(2, SUSPECT, False).decide(case, Outcome.EXCLUDED)
    for step in (curating.undo, lambda case: curating.merge(case, [1, 3])):
        with pytest.raises(Refusal, match="different opinions"):
            step(case)
    assert case.history.has_lead(1)


def test_pooling_merges_unknowns_but_not_those_told_apart(case, searched):
    searched("alone"), searched("other"), searched("alone", "other", outcome=Outcome.LEAD)
    assert whose(case) == [1, 1, 1]
    curating.undo(case)
    assert whose(case) == [1, 2, None] and not case.history.findings
    searched("alone", "other")
    assert whose(case) == [1, 2, None, None]


def test_a_withdrawn_exhibit_leaves_the_findings_and_stays_in_the_case(case, searched, views):
    searched("left", outcome=Outcome.LEAD), searched("alone", outcome=Outcome.LEAD)
    pair = views["left"].picture.origin.sha256
    with pytest.raises(Refusal, match="Say why"):
        exhibits.withdraw(case, pair, " ")
    exhibits.withdraw(case, pair, "Another case's")
    history = case.history
    assert list(history.findings) == list(history.sorting.unknowns) == [2]
    assert "withdrawn" in log_text.set_aside(history.run(1)) and pair in history.files().values()
    exhibits.reinstate(case, pair)
    assert list(case.history.findings) == [1, 2]


def test_an_unknown_with_a_lead_cannot_be_dismissed_and_a_search_brings_one_back(case, searched):
    searched("left", outcome=Outcome.LEAD), searched("right")
    with pytest.raises(Refusal, match="Unknown A has a lead"):
        curating.dismiss(case, [1, 2])
    curating.dismiss(case, [2], "A bystander")
    assert [each.number for each in case.history.sorting.active] == [1]
    searched("right")
    assert len(case.history.sorting.active) == 2


def test_a_face_is_the_same_however_its_picture_is_turned_or_stretched(case, searched):
    for name in ("left, turned", "right, turned", "left, stretched", "right", "left"):
        searched(name)
        if name == "right, turned":
            with pytest.raises(Refusal, match="in one picture"):
                curating.merge(case, [1, 2])
    assert whose(case) == [1, 2, 1, 2, 1]


def test_marking_a_profiles_mouth_makes_no_second_unknown(case, gallery, views):
    (x, y), mouth = views["alone"].landmarks.right_eye, views["alone"].landmarks.mouth
    for points in (
        ((x, y), (x + 15, y)),
        ((x, y), (x + 15, y), mouth),
        ((x, y), (x + 17, y), mouth),
    ):
        view = replace(views["alone"], landmarks=Landmarks(*points))
        record_search(case, search(gallery, view), gallery)
    assert whose(case) == [1, 1, 1]


def test_an_added_face_with_findings_cannot_be_undone(case, searched, views):
    curating.add_face(case, views["left"])
    searched("left", outcome=Outcome.LEAD)
    with pytest.raises(Refusal, match="nothing to undo"):
        curating.undo(case)


def test_no_order_of_steps_leaves_a_lead_dismissed(case, searched, views):
    def in_sight():
        return [each.number for each in case.history.sorting.active]

    searched("left", outcome=Outcome.EXCLUDED), searched("alone")
    curating.dismiss(case, [1, 2])
    ReviewSession(2, 2, False).decide(case, Outcome.LEAD, "A scar")
    assert in_sight() == [2]
    assert [curating.merge(case, [1, 2])] == in_sight() == [1]
    alone = views["alone"].picture.origin.sha256
    exhibits.withdraw(case, alone, "In doubt")
    curating.dismiss(case, [1])
    exhibits.reinstate(case, alone)
    assert in_sight() == [1]


def test_a_search_says_whom_it_merged_or_that_it_is_set_aside(case, searched, gallery, views):
    def told(*names):
        query = Query(tuple(map(views.get, names)), ("pixels",), "pixels", pool_all=True)
        return search_and_record(Searcher(gallery), query, case).warnings[-1]

    searched("alone"), searched("other")
    assert "merged Unknown A and Unknown B into Unknown A" in told("alone", "other")
    exhibits.withdraw(case, alone := views["alone"].picture.origin.sha256, "In doubt")
    assert "withdrawn" in told("alone")
    exhibits.reinstate(case, alone)
    assert whose(case) == [1, 1, 1, 1] and members(case) == {1: (0, 1)}


_NUMBERS = st.integers(1, 4)
_STEPS = st.one_of(
    st.tuples(st.just(curating.merge), st.lists(_NUMBERS, min_size=2, max_size=3)),
    st.tuples(st.just(curating.split), st.lists(st.integers(0, 3), min_size=1, unique=True)),
    st.tuples(st.just(curating.dismiss), st.lists(_NUMBERS, min_size=1, max_size=2)),
    st.tuples(st.just(curating.name), _NUMBERS, st.text(max_size=5)),
)


@settings(max_examples=15)
@given(steps=st.lists(_STEPS, min_size=3, max_size=10))
def test_any_steps_keep_every_face_and_can_be_undone(steps, views, tmp_path_factory):
    folder = tmp_path_factory.mktemp("steps") / "case"
    with closing(Case.create(folder)) as case:
        for name in ("left", "right", "alone", "other"):
            curating.add_face(case, views[name])
        states = [case.history.sorting.unknowns]
        for step, *arguments in steps:
            with suppress(Refusal):
                step(case, *arguments)
                sorting = case.history.sorting
                states.append(sorting.unknowns)
                assert sorted(sum(members(case).values(), ())) == [0, 1, 2, 3]
                assert not any(seen_together(sorting.tracks_of(n)) for n in sorting.unknowns)
        for state in states[-2::-1]:
            curating.undo(case)
            assert case.history.sorting.unknowns == state
        assert all(log_text.log_row(case.history, each)[-1] for each in case.history.entries)
    assert verify(folder).problems == []


@pytest.mark.parametrize(
    "entry",
    [
        records.Regrouped("merged", (records.Move((5,), 1),)),
        records.Undone(1),
        records.Undone(99),
        records.Withdrawn("0" * 64, "Absent"),
    ],
)
def test_an_entry_about_something_absent_is_kept_out(case, entry):
    with pytest.raises(ValueError, match="log"):
        case.append(entry)
    assert len(case.refresh().entries) == 1


def test_letters_go_on_as_a_spreadsheets_columns_do():
    assert [letters(n) for n in (0, 25, 26, 701, 702)] == ["A", "Z", "AA", "ZZ", "AAA"]


@given(st.integers(-records.LARGEST_CLOCK_OFFSET, records.LARGEST_CLOCK_OFFSET))
def test_a_clock_offset_reads_back_as_it_is_shown(seconds):
    assert exhibits.parse_clock_offset(evidence_text.clock_offset(seconds)) == seconds


@pytest.mark.parametrize("text", ["1:30", "90", "1:60:00", "an hour", "99999 days, 0:00:00"])
def test_an_ambiguous_clock_offset_is_refused(text):
    with pytest.raises(Refusal, match="hours:minutes:seconds"):
        exhibits.parse_clock_offset(text)
