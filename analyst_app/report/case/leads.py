"""The lead report: a page or two for each lead, which shows and names nobody else."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from analyst_app import __version__
from analyst_app.base.progress import silent
from analyst_app.base.wording import counted
from analyst_app.report import text_layout as styles
from analyst_app.report.case.faces import panels, write_panels
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Margins, Pages, StyledCell
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import Case
from analyst_app.storage.case.examinations import Examination, Seat, seat
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Reviewer
from analyst_app.storage.case.runs import Pairing, Run
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import NOT_STATED, moment
from analyst_app.workflows.findings import sightings, statements
from analyst_app.workflows.findings.discretion import without_others
from analyst_app.workflows.search.namesakes import particulars

_FACES, _SIGNATURE, _MOST_PAGES = 190.0, 36.0, 2
_LIMITS = ((8, 450), (4, 250), (2, 120))
"""Rows in a list, and characters in a text. A lead takes the first with which it fits."""
_BOLD = replace(styles.BODY, bold=True)
_NOT_AN_IDENTIFICATION = (
    "This is a lead to look into. It is not an identification, and by itself it is no ground to "
    "arrest, search or charge anyone."
)
_MEANING = (
    "Different people can look alike, most of all in small, dark or blurred pictures.",
    "A search always puts someone first, even when the right person is not in the gallery.",
    "No rank, score or opinion here gives the probability that this is the person.",
    "Confirm or rule out the lead with evidence that does not rest on the face. A witness who is "
    "shown this photo because of the lead is not independent of it.",
)


def write(pages: Pages, case: Case, history: History, made: str) -> None:
    leads = statements.leads(history)
    for place, review in enumerate(leads, 1):
        if place > 1:
            pages.turn()
        title = f"Lead {place} of {len(leads)}" if leads[1:] else "Lead"
        discreet = without_others(history, review.person)
        for limits in _LIMITS:
            trial = Pages(Margins("", "", ""), silent)
            _Sheet(trial, history, discreet, *limits).lead(case, review, title, made)
            if trial.number <= _MOST_PAGES:
                break
        _Sheet(pages, history, discreet, *limits).lead(case, review, title, made)
    if not leads:
        sheet = _Sheet(pages, history, without_others(history, None), *_LIMITS[0])
        sheet.open("No lead", made)
        pages.notice(
            "No lead stands in this case. That does not show that the people in the evidence are "
            "absent from the gallery."
        )
        pages.paragraph(statements.searches_statement(history))
        sheet.close(None)


@dataclass(frozen=True)
class _Sheet:
    pages: Pages
    history: History
    discreet: Callable[[str], str]
    most_rows: int
    longest: int

    def open(self, title: str, made: str) -> None:
        details = self.history.details
        self.pages.paragraph(title, styles.TITLE, after=0)
        self.pages.paragraph(
            f"Case: {details.number or NOT_STATED} · Examiner: {details.examiner or NOT_STATED} · "
            f"Made {moment(made)} UTC with Face Analyst {__version__}",
            styles.CAPTION,
            after=1,
        )
        reason = self._typed(details.reason) or NOT_STATED
        self.pages.paragraph(f"Reason or authority: {reason}", styles.CAPTION, after=2)

    def lead(self, case: Case, review: Examination, title: str, made: str) -> None:
        pages, history, figures = self.pages, self.history, Figures(case, self.pages)
        self.open(title, made)
        pages.notice(_NOT_AN_IDENTIFICATION, _BOLD)
        cautions = [log_text.dispute(review), *statements.cautions(history, review)]
        if told := "\n".join(filter(None, cautions)):
            pages.notice(told, replace(_BOLD, colour=styles.CAUTION))
        chair = next(iter(review.judged_looks))
        probes, known = panels(figures, history, review, chair, alone=True)
        shown = [(self.discreet(caption), draw) for caption, draw in (probes[0], known[0])]
        write_panels(pages, shown, _FACES)
        pages.facts(self._facts(review, chair))
        self._opinions(review)
        self._sightings(review)
        pages.subheading("What a lead does not mean", keep=75)
        for sentence in _MEANING:
            pages.paragraph(f"•  {sentence}", after=1)
        self.close(review)

    def close(self, review: Examination | None) -> None:
        pages, history = self.pages, self.history
        disputes = statements.disputes_statement(
            [it for it in history.disputes if it is not review]
        )
        if told := " ".join(filter(None, (disputes, statements.set_aside_statement(history)))):
            pages.subheading("Elsewhere in this case")
            pages.paragraph(self._cut(told), styles.NOTICE)
        if withdrawn := sightings.withdrawn_exhibits(history):
            pages.subheading("Withdrawn exhibits, on which no lead rests")
            for each in withdrawn[: self.most_rows]:
                reason = self._typed(each.withdrawn or "")
                pages.paragraph(f"Exhibit {each.number}: {reason}", styles.CELL, after=1)
            self._more(len(withdrawn), "exhibit")
        signers = (
            [log_text.signature(it.record.reviewer) for it in review.standing] if review else []
        )
        if review and review.reviewers_differ and review.resolution:
            signers.append(f"{review.resolution.record.reviewer.name}, for the resolution")
        about = f" for the lead {review.person.subject[:80]}" if review and review.person else ""
        self._signatures(
            f"Signatures{about}",
            signers or [log_text.signature(Reviewer(history.details.examiner, False, False))],
        )

    def _facts(self, review: Examination, chair: Seat) -> Iterator[tuple[str, StyledCell]]:
        history, basis, person = self.history, review.basis, review.person
        assert person
        yield "Person to look into", (self._cut(person.subject), _BOLD)
        record = " · ".join(particulars(person))
        yield "Their record", self._cut(without_others(history, person, in_part=False)(record))
        yield "Lead for", self._typed(log_text.unknown_name(history, basis))
        yield "Quality of the probe", " ".join(next(iter(review.compared(chair).values())).quality)
        if isinstance(basis, Pairing):
            yield "Quality of their photo", " ".join(basis.pair.known.quality)
        yield "How the lead arose", statements.provenance(review)
        yield "Did it stand out?", statements.by_chance(review)
        if isinstance(basis, Run):
            yield "Limits of the search", self._typed(" ".join(_limits(review, basis)))
        yield "Chance in this case", statements.searches_statement(history)

    def _opinions(self, review: Examination) -> None:
        rows: list[tuple[StyledCell, ...]] = []
        for entry in review.standing:
            said, chair = entry.record, seat(entry.record.reviewer)
            knew = statements.conditions(review, entry.number, said.reviewer)
            earlier = [it.record for it in review.opinions if seat(it.record.reviewer) == chair]
            changed = dict.fromkeys(
                log_text.conclusion(it) for it in earlier if it.verdict != said.verdict
            )
            grounds = (
                statements.features(review, chair),
                self._typed(said.note),
                f"Revised from: {'; '.join(changed)}." * bool(changed),
            )
            who = f"{log_text.signature(said.reviewer)}\n{moment(entry.time)[:10]}. {knew}."
            verdict = log_text.conclusion(said).capitalize(), styles.STRONG
            rows.append((who, verdict, "\n".join(filter(None, grounds))))
        if review.reviewers_differ and (last := review.resolution):
            who = f"Resolved by {last.record.reviewer.name}\n{moment(last.time)[:10]}"
            verdict = log_text.conclusion(last.record).capitalize(), styles.STRONG
            rows.append((who, verdict, self._typed(last.record.note)))
        self.pages.subheading("The reviewers' opinions", keep=70)
        self.pages.table(("Who", "Opinion", "Features and reasons"), (30, 23, 47), rows)
        if len(review.standing) < 2:
            self.pages.paragraph("No second reviewer has checked this lead.", styles.NOTICE)

    def _sightings(self, review: Examination) -> None:
        lines = sightings.sighting_lines(self.history, review.basis.unknown or 0, [review])
        self.pages.subheading(
            "Where the unknown person was seen", keep=45 + 20 * len(lines[: self.most_rows])
        )
        rows = (
            ((it.status, styles.STRONG if it.compared else styles.ASIDE), self.discreet(it.where))
            for it in lines[: self.most_rows]
        )
        self.pages.table(("Sighting", "Exhibit, camera and time"), (16, 84), rows)
        self._more(len(lines), "sighting")
        if not lines[-1].compared:
            self.pages.paragraph(sightings.ABOUT_GROUPING, styles.CAPTION)

    def _signatures(self, title: str, signers: list[str]) -> None:
        pages = self.pages
        pages.subheading(title, keep=_SIGNATURE * len(signers))
        for signer in signers:
            pages.need(_SIGNATURE)
            pages.y += _SIGNATURE - 13
            for x, width, words in ((0, 340, signer), (360, WIDTH - 360, "Date")):
                pages.fill(QRectF(LEFT + x, pages.y, width, 0.5), styles.INK)
                pages.put(TextLines(words, styles.CAPTION, width, 1), LEFT + x, pages.y + 1)
            pages.y += 13

    def _more(self, count: int, noun: str) -> None:
        if count > self.most_rows:
            more = counted(count - self.most_rows, f"more {noun}")
            self.pages.paragraph(f"The full report lists {more}.", styles.CAPTION, after=1)

    def _typed(self, text: str) -> str:
        """Text that somebody typed may name anyone, and be of any length."""
        return self._cut(" ".join(self.discreet(text).split()))

    def _cut(self, text: str) -> str:
        longest = self.longest
        return text if len(text) <= longest else f"{text[:longest]}… [continued in the full report]"


def _limits(review: Examination, run: Run) -> Iterator[str]:
    """The search's warnings, less those about quality or about another candidate."""
    notes = [note for view in run.search.quality for note in view]
    own = f"Candidate {review.candidate.rank}," if review.candidate else ""
    yield log_text.filtering(run.search)
    for warning in run.search.warnings:
        about_another = warning.startswith("Candidate ") and not warning.startswith(own)
        if not (about_another or any(note in warning for note in notes)):
            yield warning
