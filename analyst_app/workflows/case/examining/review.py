"""Blind and second review: who is judging, and what they may see."""

import hashlib
from functools import partial

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import letters
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.examinations import Analysis, Examination, Topic, seat
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Logged, Run
from analyst_app.workflows.search.query import Candidate, SearchResult

_SMALLEST_LINEUP = 4


def blind_order(result: SearchResult) -> list[Candidate]:
    """Shuffled with no regard to score. People keep their order when a marker is nudged."""
    probe = result.query.views[0].picture.origin.sha256
    return sorted(result.candidates, key=lambda each: _lot(probe, each.person_id))


def blind_name(run: Run, person_id: int) -> str:
    """What the grid calls a person of a recorded search while it is blind."""
    probe = run.search.views[0].source.origin.sha256
    return blind_label(sorted(run.listed, key=partial(_lot, probe)).index(person_id))


def _lot(probe: str, person_id: int) -> bytes:
    return hashlib.sha256(f"{probe}:{person_id}".encode()).digest()


def blind_label(position: int) -> str:
    """Lettered, since a number would read as a rank."""
    return f"Candidate {letters(position)}"


def reviewer(history: History, blind: bool) -> records.Reviewer:
    """Whoever is at the screen now."""
    second = history.second_reviewer
    return records.Reviewer(second or history.details.examiner, second is not None, blind)


def visible_opinions(history: History, review: Examination) -> list[Logged[records.Opinion]]:
    """The standing opinions; for a second reviewer, only their own."""
    second = history.second_reviewer
    return [each for each in review.standing if second in (None, seat(each.record.reviewer))]


def lineups(history: History) -> list[Topic]:
    """What the second reviewer is asked to judge, with whatever else they have judged.

    Each candidate whom somebody else judged stands among fillers from the same list, so that the
    reviewer cannot tell who was picked out.
    """
    topics: set[Topic] = set()
    picked: dict[int, set[int]] = {}
    for review in history.reviews.values():
        if review.candidate and review.judged:
            topics.add(review.topic)
            if set(review.judged_looks) - {history.second_reviewer}:
                picked.setdefault(review.basis.number, set()).add(review.candidate.person_id)
    for number, people in picked.items():
        # Another lot than the grid's, or the fillers would be its first letters.
        others = sorted(history.run(number).listed.keys() - people, key=partial(_lot, str(number)))
        fillers = others[: max(_SMALLEST_LINEUP - len(people), len(people))]
        topics.update(Topic(number, each) for each in fillers)

    def place(topic: Topic) -> tuple[int, bytes]:
        run = history.run(topic.search or 0)
        return run.number, _lot(run.search.views[0].source.origin.sha256, topic.person_id or 0)

    return sorted(topics, key=place)


def own_analysis(history: History, review: Examination) -> Analysis | None:
    """The last that whoever is at the screen made of this probe."""
    made = reversed(history.casework.analyses(review.basis))
    own = (it for it in made if seat(it.entry.record.reviewer) == history.second_reviewer)
    return next(own, None)


def check_second_reviewer(history: History, name: str) -> None:
    if not name.strip():
        raise Refusal("A second review needs the reviewer's name.")
    examiners = {each.examiner.casefold() for each in history.backwards(records.Details)}
    if name.strip().casefold() in examiners:
        raise Refusal(f"{name} is the case's examiner. A second review needs someone else.")


def begin_second_review(case: Case, name: str, blind: bool = False) -> None:
    """Until it ends, even after a restart, the window shows no other reviewer's findings."""
    check_second_reviewer(case.history, name)
    case.append(records.SecondReview(name.strip(), begun=True, blind=blind))


def end_second_review(case: Case) -> None:
    if name := case.history.second_reviewer:
        case.append(records.SecondReview(name, begun=False))
