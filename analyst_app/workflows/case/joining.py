"""What may not be taken for one person, whoever proposes it."""

from analyst_app.base.errors import Refusal
from analyst_app.storage.case.history import History, seat
from analyst_app.storage.case.records import Record, Reinstated
from analyst_app.storage.case.tracks import seen_together
from analyst_app.workflows.case.log_text import picture_name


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
        for opinion in review.standing:
            said = opinion.record
            now = after.review(said.search, said.person_id).opinion(seat(said.reviewer))
            if now and now.record.outcome != said.outcome:
                raise CannotJoin(
                    f"Searches {said.search} and {now.record.search} end in different opinions "
                    "about one candidate. Revise one of them before taking their faces for one "
                    "person's."
                )
