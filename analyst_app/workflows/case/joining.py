"""What may not be taken for one person, whoever proposes it."""

from analyst_app.base.errors import Refusal
from analyst_app.storage.case.examinations import seat
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Record, Reinstated
from analyst_app.storage.case.tracks import seen_together
from analyst_app.workflows.case.log_text import picture_name, step_name


class CannotJoin(Refusal):
    """The step would make one person of two, or lose an opinion."""


def checked(before: History, *said: Record) -> tuple[Record, ...]:
    """These entries, unless they would join what must stay apart."""
    after = before.after(*said)
    was, now = before.sorting, after.sorting
    for number, unknown in now.unknowns.items():
        were_together = was.owner_of(unknown.tracks) is not None
        if not were_together and (clash := seen_together(now.tracks_of(number))):
            where = picture_name(after, clash)
            raise CannotJoin(
                f"Two of these faces are in one picture ({where}), so they are not one person."
            )
    _check_opinions(before, after)
    return said


def as_if_reinstated(history: History) -> History:
    """What is done while an exhibit is withdrawn must still be right when it returns."""
    withdrawn = history.withdrawn
    return history.after(*map(Reinstated, withdrawn)) if withdrawn else history


def _check_opinions(before: History, after: History) -> None:
    """One examination keeps one opinion a reviewer, so joining two could silently drop a lead."""
    for review in before.reviews.values():
        joined = after.casework.examination(review.topic)
        pairs = [(each, joined.opinion(seat(each.record.reviewer))) for each in review.standing]
        for was, now in (*pairs, (review.resolution, joined.resolution)):
            if was and now and was.record.verdict != now.record.verdict:
                raise CannotJoin(
                    f"{step_name(was.record)} and {step_name(now.record).lower()} end in "
                    "different opinions about one candidate. Revise one of them before taking "
                    "their faces for one person's."
                )
