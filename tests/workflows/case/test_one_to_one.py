"""One-to-one examinations follow the rules of searches, and reviewers may disagree."""

from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case
from analyst_app.storage.case.records import Look
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome, Support
from analyst_app.storage.stored import StoredAdjustments
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining import review
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.one_to_one import (
    KnownPerson,
    Pair,
    record_pair,
    restore_pair,
)
from analyst_app.workflows.evidence import curating, exhibits
from analyst_app.workflows.findings.sightings import sighting_lines
from analyst_app.workflows.verify import verify
from tests.support.cases import probe_view


@pytest.fixture(scope="module")
def views(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return [probe_view(folder, person, photo) for person, photo in ((0, 7), (0, 8), (0, 0), (1, 0))]


@pytest.fixture
def case(tmp_path):
    with closing(Case.create(tmp_path / "case", "1", "Ann")) as opened:
        yield opened


def compared(case, probes, known, outcome=None, support=None):
    number = record_pair(case, Pair.of(tuple(probes), KnownPerson.in_photo(known, "Jo")))
    judging = ReviewSession(None, None, False, number)
    if outcome:
        judging.decide(case, outcome, "The ears", support)
    return judging


def test_it_belongs_to_an_unknown_and_to_one_known_face(case, views):
    compared(case, views[:1], views[2], Outcome.LEAD, Support.STRONG_SAME)
    nudged = [replace(each, landmarks=each.landmarks.moved(1, (2, 1))) for each in views]
    again, other = compared(case, nudged[:1], nudged[2]), compared(case, views[:1], views[3])
    with closing(Case.open(case.folder)) as reopened:
        history = reopened.history
        assert restore_pair(reopened, 1).known.subject == "Jo"
    assert (list(history.sorting.unknowns), history.unsolved) == ([1], [])
    assert again.review(history).opinion(None).record.support is Support.STRONG_SAME
    assert not other.review(history).judged
    assert not verify(case.folder).problems
    assert all(log_text.log_row(history, entry)[-1] for entry in history.entries)


@pytest.mark.parametrize("side", [0, 2])
def test_a_withdrawn_exhibit_on_either_side_takes_it_out(case, views, side):
    judging = compared(case, views[:1], views[2], Outcome.LEAD)
    exhibits.withdraw(case, sha256 := views[side].picture.origin.sha256, "Mislabelled")
    assert not case.history.findings
    with pytest.raises(Refusal, match="withdrawn"):
        judging.decide(case, Outcome.EXCLUDED)
    exhibits.reinstate(case, sha256)
    assert case.history.has_lead(1)


def test_its_opinion_follows_the_face_and_no_merge_replaces_it(case, views):
    compared(case, views[:1], views[2], Outcome.LEAD)
    second = compared(case, views[1:2], views[2], Outcome.EXCLUDED)
    with pytest.raises(Refusal, match="different opinions"):
        curating.merge(case, [1, 2])
    second.decide(case, Outcome.LEAD, "On second thoughts")
    curating.merge(case, [1, 2])
    assert len(case.history.findings[1]) == 1
    parted = curating.split(case, [1])
    assert case.history.has_lead(parted)


def test_a_lead_needs_grounds_and_a_grade_must_fit(case, views):
    judging = compared(case, views[:1], views[2])
    judging.note(case, FacialComponent.EARS, finding=Finding.DIFFERENT)
    with pytest.raises(Refusal, match="A lead needs"):
        judging.decide(case, Outcome.LEAD, " ")
    judging.note(case, FacialComponent.NOSE, finding=Finding.SIMILAR)
    with pytest.raises(Refusal, match="cannot go with"):
        judging.decide(case, Outcome.LEAD, support=Support.STRONG_DIFFERENT)
    judging.decide(case, Outcome.LEAD)
    assert case.history.has_lead(1)


def test_a_disagreement_stands_until_it_is_resolved_and_returns_with_a_new_opinion(case, views):
    judging = compared(case, views[:1], views[2], Outcome.LEAD)
    with pytest.raises(Refusal, match="nothing to resolve"):
        judging.resolve(case, "Cy", Outcome.EXCLUDED, "Why")
    review.begin_second_review(case, "Bo")
    judging.decide(case, Outcome.EXCLUDED)
    review.end_second_review(case)
    assert case.history.disputes and case.history.has_lead(1)
    judging.resolve(case, "Cy", Outcome.EXCLUDED, "The ears do differ")
    assert not (case.history.disputes or case.history.has_lead(1))
    judging.decide(case, Outcome.INCONCLUSIVE)
    assert case.history.disputes


def test_only_what_was_on_screen_before_the_opinion_counts_as_compared(case, views):
    judging = compared(case, views[:2], views[2])
    first, second = case.history.pairings[0].pictures
    plain = StoredAdjustments.of(views[0].adjustments)
    judging.analyse(case, {FacialComponent.EARS: False})
    judging.display(case, "probe", Look(second, plain, False))
    judging.decide(case, Outcome.LEAD, "A scar")
    judging.display(case, "probe", Look(first, plain, False))
    judging.analyse(case, {FacialComponent.EARS: True})
    history = case.history
    lines = sighting_lines(history, 1, history.findings[1])
    assert [(it.where[:9], it.compared) for it in lines] == [
        ("Exhibit 2", True),
        ("Exhibit 1", False),
    ]
    assert [each.first for each in history.casework.analyses(history.pairings[0])] == [True, False]
