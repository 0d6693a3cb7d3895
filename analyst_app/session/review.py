"""Blind review. This is the one place that decides what it hides."""

from dataclasses import dataclass
from typing import TypeVar

from psygnal import Signal

from analyst_app.storage.case import Case, records
from analyst_app.storage.case.examinations import Examination, Topic
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Inquiry, Logged, Run
from analyst_app.storage.case.unknowns import Unknown, unknown_label
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.review import (
    blind_label,
    blind_name,
    blind_order,
    lineups,
)
from analyst_app.workflows.evidence.search_all import Standing, standings
from analyst_app.workflows.search.namesakes import told_apart
from analyst_app.workflows.search.query import Candidate, SearchResult

T = TypeVar("T")
KNOWN_PERSON = "Known person"
"""What blind review calls the known side of a one-to-one comparison."""


class ReviewMode:
    changed = Signal()

    def __init__(self) -> None:
        self.blind = False
        """For the switch that shows the mode. Views ask for what they may show instead."""

    def set_blind(self, blind: bool) -> None:
        if blind != self.blind:
            self.blind = blind
            self.changed.emit()

    @property
    def allows_names(self) -> bool:
        return not self.blind

    @property
    def allows_scores(self) -> bool:
        return not self.blind

    @property
    def allows_reranking(self) -> bool:
        """Who stays on a list that is cut or ranked anew would tell the ranks."""
        return not self.blind

    def allows_findings(self, case: Case | None) -> bool:
        """Alerts, leads and who stands out, of whichever case."""
        return self.present(case.history).is_whole if case else not self.blind

    def disclose(self, telling: T) -> T | None:
        """Something that tells a name, a score or a rank: absent while blind."""
        return None if self.blind else telling

    def arrange(self, result: SearchResult) -> list[tuple[str, Candidate]]:
        """Each candidate with what to call them: by rank, or shuffled and lettered."""
        if self.blind:
            return [(blind_label(place), each) for place, each in enumerate(blind_order(result))]
        return [(told_apart(each, result.candidates), each) for each in result.candidates]

    def judging(
        self, search: int | None, person_id: int | None, pairing: int | None = None
    ) -> ReviewSession:
        """Findings are logged with the mode that they were made in."""
        return ReviewSession(search, person_id, self.blind, pairing)

    def present(self, history: History) -> "PresentedCase":
        return PresentedCase(history, self.blind)


@dataclass(frozen=True)
class PresentedCase:
    """The parts of a case that can tell a name or another reviewer's opinion."""

    history: History
    _blind: bool

    @property
    def is_whole(self) -> bool:
        """Whether nothing is held back, as a report or a bundle needs."""
        return not self._blind and self.history.second_reviewer is None

    @property
    def log(self) -> tuple[Logged[records.Record], ...]:
        return self.history.entries if self.is_whole else ()

    @property
    def notes(self) -> list[Logged[records.CaseNote]]:
        second, notes = self.history.second_reviewer, self.history.every(records.CaseNote)
        return [note for note in notes if self.is_whole or note.record.author == second]

    def outcomes(self, search: int, person_id: int) -> frozenset[Outcome]:
        """What the reviewers now say of a candidate; several if they disagree."""
        return frozenset(self.history.review(search, person_id).outcomes if self.is_whole else ())

    def dispute(self, examination: Examination) -> str:
        """That the reviewers disagree, or how that was resolved. Never for a second reviewer."""
        return "" if self.history.second_reviewer else log_text.dispute(examination)

    @property
    def disputes(self) -> list[Examination]:
        return [] if self.history.second_reviewer else self.history.disputes

    @property
    def comparisons(self) -> list[Topic]:
        """A search as a whole is listed only for a disagreement: its outcome is the search's."""
        reviews = self.history.reviews.values()
        if self.history.second_reviewer:
            return [*lineups(self.history), *(it.topic for it in reviews if it.topic.pairing)]
        return [
            each.topic
            for each in reviews
            if each.topic.pairing or (each.judged if each.person else self.dispute(each))
        ]

    @property
    def files(self) -> list[Logged[records.Exhibit]]:
        """A gallery photo is copied in when it is opened, so it tells who was looked at."""
        kept, second = self.history.every(records.Exhibit), self.history.second_reviewer
        return [each for each in kept if not (second and each.record.role == "gallery photo")]

    def standings(self) -> list[Standing]:
        """What stands out first; during a review by letter, with no search."""
        if self.is_whole:
            return standings(self.history)
        return [Standing(each, None) for each in self.history.sorting.active]

    def name_of(self, unknown: Unknown) -> str:
        """The examiner's words for them may be a suspect's name."""
        return unknown.name if self.is_whole else ""

    def unknown_label(self, run: Inquiry) -> str:
        """Whom a search was for."""
        if run.unknown and not self.is_whole:
            return unknown_label(run.unknown)
        return log_text.unknown_name(self.history, run)

    def reason_withdrawn(self, exhibit: ExhibitState) -> str:
        """Empty if it stands."""
        if exhibit.withdrawn is None:
            return ""
        return f"Withdrawn: {exhibit.withdrawn}" if self.is_whole else "Withdrawn"

    def candidate_label(self, examination: Examination) -> str:
        basis, person = examination.basis, examination.candidate
        if not (self._blind and examination.person):
            return log_text.person_name(examination)
        return (
            blind_name(basis, person.person_id)
            if person and isinstance(basis, Run)
            else KNOWN_PERSON
        )

    def exhibit_label(self, exhibit: records.Exhibit) -> str:
        """A gallery photo's file is often named after its person."""
        is_evidence = exhibit.sha256 in self.history.exhibits and exhibit.role != "known photo"
        return "Hidden while blind" if self._blind and not is_evidence else exhibit.name
