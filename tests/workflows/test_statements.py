"""What the reports say of an examination must be what the log shows."""

from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.review import begin_second_review, lineups
from analyst_app.workflows.case.restore import restore
from analyst_app.workflows.findings import statements
from analyst_app.workflows.findings.discretion import without_others
from tests.support.cases import build_case, probe_view, search
from tests.support.drawn import build_gallery


@pytest.fixture
def case(tmp_path):
    """One search by the first release, whose leader stands out and has the id 2027."""
    with build_gallery(tmp_path, people=3) as gallery:
        found = search(gallery, probe_view(tmp_path))
        first, *others = found.candidates
        listed = replace(first, subject="Al McKay", identifier="2027"), *others
        found = replace(found, candidates=listed, chances={first.person_id: 0.002})
        found = replace(found, provenance=replace(found.provenance, software="0.1.0"))
        with closing(Case.create(tmp_path / "case", "7", "Ann", "Warrant")) as case:
            recording.record_search(case, found, gallery)
            yield case


def judging(case, rank, blind=False):
    return ReviewSession(1, case.history.run(1).search.candidates[rank - 1].person_id, blind)


def test_a_lead_says_that_somebody_else_stood_out(case):
    def cautions(rank):
        return " ".join(statements.cautions(case.history, judging(case, rank).review(case.history)))

    judging(case, 2).decide(case, Outcome.LEAD, "A scar")
    assert "stood out in this search, at rank 1. No opinion" in cautions(2)
    judging(case, 1).decide(case, Outcome.LEAD, "A mole")
    assert "on them is: investigative lead" in cautions(2) and "stood out" not in cautions(1)


def test_a_figure_of_the_first_release_comes_with_its_weakness(case):
    assert "Search again" in statements.by_chance(judging(case, 1).review(case.history))


def test_turning_blind_on_just_before_an_opinion_does_not_make_it_blind(case):
    def conditions(rank):
        judging(case, rank, blind=True).decide(case, Outcome.EXCLUDED)
        review = judging(case, rank).review(case.history)
        (said,) = review.standing
        return statements.conditions(review, said.number, said.record.reviewer)

    judging(case, 1).note(case, FacialComponent.EARS, finding=Finding.DIFFERENT)
    assert conditions(1) == "Blind, but had seen the name earlier"
    assert conditions(2) == "Blind to names and scores"


def test_a_name_is_caught_however_it_is_capitalised_and_a_date_is_no_id(case):
    judging(case, 1).decide(case, Outcome.EXCLUDED)
    told = without_others(case.history, None)("McKay, MCKAY, id 2027, on 2027-01-02")
    assert told == "[another person], [another person], id [another person], on 2027-01-02"


def test_a_picture_from_the_case_goes_by_its_exhibits_name(case):
    origin = restore(case, 1).query.views[0].picture.origin
    (exhibit,) = case.history.exhibits.values()
    assert origin.name == exhibit.file.name != origin.path.name


def test_a_second_reviewer_finds_each_judged_candidate_among_fillers(tmp_path):
    with build_gallery(tmp_path, people=9) as gallery:
        found = search(gallery, probe_view(tmp_path))
        case = build_case(tmp_path, gallery, found)
    with closing(case):
        begin_second_review(case, "Bo")
        asked = lineups(case.history)
        assert len(asked) == 4 and found.candidates[0].person_id in {it.person_id for it in asked}
        for topic in asked:
            ReviewSession(1, topic.person_id, True).decide(case, Outcome.EXCLUDED)
            assert lineups(case.history) == asked
