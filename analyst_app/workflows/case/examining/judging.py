"""What a reviewer notes and concludes. Every step goes into the case's log."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

from msgspec import UNSET
from msgspec.structs import replace

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.examinations import Examination, Topic
from analyst_app.storage.case.history import History
from analyst_app.storage.case.vocabulary import (
    CANDIDATE_OUTCOMES,
    SEARCH_OUTCOMES,
    SUPPORT_FOR,
    FacialComponent,
    Finding,
    Outcome,
    Support,
)
from analyst_app.storage.stored import StoredLandmarks, StoredProvenance
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.comparison import Shown
from analyst_app.workflows.case.examining.review import reviewer
from analyst_app.workflows.case.recording import keep_picture
from analyst_app.workflows.search.pair_scores import PairScores

Step = TypeVar("Step", bound=records.ReviewStep)


@dataclass(frozen=True)
class ReviewSession:
    """Who is being judged, and in which mode. Its methods write to the case."""

    search: int | None
    person_id: int | None
    """None for the search as a whole."""
    blind: bool
    pairing: int | None = None
    """The number of a one-to-one comparison, which has neither search nor person."""

    def review(self, history: History) -> Examination:
        return history.casework.examination(Topic(self.search, self.person_id, self.pairing))

    def step(self, case: Case, kind: type[Step], *values: Any) -> Step:
        """An entry of this kind, by whoever is at the screen."""
        who = reviewer(case.history, self.blind)
        return kind(self.search, self.person_id, who, *values, pairing=self.pairing or UNSET)

    def analyse(
        self,
        case: Case,
        visible: Mapping[FacialComponent, bool],
        note: str = "",
        looks: Iterable[records.Look] = (),
    ) -> None:
        """Note which components the probe shows at all."""
        if not visible:
            raise Refusal("Say of at least one component whether the probe shows it.")
        seen, unseen = (
            tuple(part for part in FacialComponent if visible.get(part) is wanted)
            for wanted in (True, False)
        )
        said = self.step(case, records.ProbeAnalysed, seen, unseen, note.strip(), tuple(looks))
        case.append(replace(said, person_id=None))

    def look_at(self, case: Case, photo: Shown) -> None:
        """Keep a known person's photo that was put before a reviewer."""
        if photo.original and photo.key not in self.review(case.history).photos:
            source = keep_picture(case, photo.original, "gallery photo")
            points = StoredLandmarks.of(photo.landmarks)
            case.append(self.step(case, records.PhotoReviewed, source, points))

    def display(self, case: Case, side: records.Side, look: records.Look) -> None:
        """Logs nothing if this reviewer last saw the picture so."""
        history = case.history
        last = self.review(history).looks.get(history.second_reviewer, {}).get((side, look.picture))
        # That a known photo was seen is logged when it is kept.
        if look != last and (last or side == "probe" or log_text.look(look)):
            case.append(self.step(case, records.Displayed, side, look))

    def note(self, case: Case, component: FacialComponent, **changes: Any) -> None:
        """Change the `finding`, `note` or `marks` of a component, and keep the rest."""
        before = self._observation(case, component)
        if (after := replace(before, **changes)) != before:
            case.append(after)

    def toggle_mark(self, case: Case, component: FacialComponent, mark: records.Mark) -> None:
        marks = self._observation(case, component).marks
        others = tuple(each for each in marks if each != mark)
        self.note(case, component, marks=others if mark in marks else (*marks, mark))

    def saw_scores(self, case: Case, found: PairScores) -> None:
        figure = found.stranger_chance, found.why_no_figure, found.strangers
        said = found.pictures, found.scores, *figure, found.warnings
        case.append(self.step(case, records.Scored, *said, StoredProvenance.of(found.provenance)))

    def needs_reasons(self, history: History, outcome: Outcome) -> bool:
        """A lead rests on a feature that this reviewer found similar, or on stated reasons."""
        noted = self.review(history).noted(history.second_reviewer).values()
        return outcome is Outcome.LEAD and all(it.finding is not Finding.SIMILAR for it in noted)

    def decide(
        self, case: Case, outcome: Outcome, reasons: str = "", support: Support | None = None
    ) -> None:
        self._check(case.history, outcome, support)
        if self.needs_reasons(case.history, outcome) and not reasons.strip():
            raise Refusal("A lead needs a feature that was found similar, or a reason.")
        case.append(self.step(case, records.Opinion, outcome, reasons.strip(), support or UNSET))

    def resolve(
        self, case: Case, by: str, outcome: Outcome, reasons: str, support: Support | None = None
    ) -> None:
        """Settle a disagreement. Each reviewer's own opinion stays as it was."""
        history = case.history
        self._check(history, outcome, support)
        if history.second_reviewer:
            raise Refusal("End the second review first.")
        if not self.review(history).reviewers_differ:
            raise Refusal("The reviewers do not disagree, so there is nothing to resolve.")
        if not (by.strip() and reasons.strip()):
            raise Refusal("A resolution says who made it, and why.")
        said = self.step(case, records.Resolution, outcome, reasons.strip(), support or UNSET)
        case.append(replace(said, reviewer=records.Reviewer(by.strip(), False, self.blind)))

    def _check(self, history: History, outcome: Outcome, support: Support | None) -> None:
        review = self.review(history)
        if outcome not in (CANDIDATE_OUTCOMES if review.person else SEARCH_OUTCOMES):
            raise Refusal(
                f"“{outcome}” is no outcome for a {'candidate' if review.person else 'search'}."
            )
        if support and not self.pairing:
            raise Refusal("Only a one-to-one comparison takes a graded opinion.")
        if support and support not in SUPPORT_FOR[outcome]:
            raise Refusal(f"“{support}” cannot go with “{outcome}”.")
        if why := log_text.set_aside(review.basis):
            raise Refusal(f"{log_text.inquiry_name(review.basis)} takes no opinion. {why}")

    def _observation(self, case: Case, component: FacialComponent) -> records.Observation:
        history = case.history
        earlier = self.review(history).noted(history.second_reviewer).get(component)
        kept = (earlier.finding, earlier.note, earlier.marks) if earlier else ()
        return self.step(case, records.Observation, component, *kept)
