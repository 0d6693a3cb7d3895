"""The report's first page: the case, what was found, and where the rest is."""

from dataclasses import replace

from PySide6.QtCore import QRectF

from analyst_app import __version__
from analyst_app.base.wording import counted
from analyst_app.report import text_layout as styles
from analyst_app.report.pages import LEFT, WIDTH, Pages
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.history import History
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import NOT_STATED, moment

_LIMITS = (
    "A face search sorts a gallery by resemblance. It always puts someone first, even when the "
    "person in the probe is not in the gallery. No score, rank or opinion in this report "
    "identifies anyone: a lead must be confirmed or ruled out by independent evidence."
)
_REFILED = "A photo that was judged has since been filed under someone else, or erased."
_MOST_SECTIONS = 8


def write(pages: Pages, history: History, made: str, contents: list[tuple[str, int]]) -> None:
    details, runs = history.details, history.runs
    pages.y += 6
    pages.paragraph("Face search report", styles.TITLE, after=10)
    people = counted(
        len({run.unknown for run in runs} - {None}), "unknown person", "unknown people"
    )
    pages.facts(
        [
            ("Case number", (details.number or NOT_STATED, replace(styles.BODY, bold=True))),
            ("Examiner", details.examiner or NOT_STATED),
            ("Reason or authority", details.reason or NOT_STATED),
            ("Case opened", f"{moment(history.entries[0].time)} UTC"),
            ("Report made", f"{moment(made)} UTC, with Face Analyst {__version__}"),
            ("Work recorded", f"{counted(len(runs), 'search', 'searches')} for {people}"),
            ("Head of the log", (history.head.hash, styles.HASH)),
        ]
    )
    _limits(pages)
    _opinions(pages, history)
    _notes(pages, history)
    _contents(pages, contents)
    pages.turn()


def _limits(pages: Pages) -> None:
    lines = TextLines(_LIMITS, styles.BODY, WIDTH - 24)
    pages.skip(8)
    pages.need(lines.height + 16)
    pages.fill(QRectF(LEFT, pages.y, WIDTH, lines.height + 16), "#fdf4e3")
    pages.fill(QRectF(LEFT, pages.y, 2.5, lines.height + 16), styles.CAUTION)
    pages.put(lines, LEFT + 13, pages.y + 8)
    pages.y += lines.height + 22


def _opinions(pages: Pages, history: History) -> None:
    pages.subheading("Opinions")
    rows = [
        (
            f"{log_text.unknown_name(history, review.run)}, search {opinion.record.search}",
            _who(review.candidate, history.was_refiled(review))
            if review.candidate
            else ("The whole search", styles.ASIDE),
            (opinion.record.outcome.capitalize(), styles.STRONG),
            log_text.signature(opinion.record.reviewer),
            log_text.mode(opinion.record.reviewer).capitalize(),
        )
        for reviews in history.findings.values()
        for review in reviews
        for opinion in review.standing
    ]
    if rows:
        pages.table(("Search", "Candidate", "Outcome", "By", "Mode"), (18, 28, 19, 24, 11), rows)
    else:
        pages.paragraph("No opinion has been recorded.", styles.LABEL)


def _who(candidate: records.ListedCandidate, refiled: bool) -> str:
    """This page may be read alone, and a namesake need not be on the list."""
    return "\n".join(filter(None, (candidate.subject, candidate.identifier, _REFILED * refiled)))


def _notes(pages: Pages, history: History) -> None:
    if notes := history.every(records.CaseNote):
        pages.subheading("Notes")
        rows = ((moment(note.time), note.record.author, note.record.text) for note in notes)
        pages.table(("Time (UTC)", "By", "Note"), (18, 18, 64), rows)


def _contents(pages: Pages, contents: list[tuple[str, int]]) -> None:
    """It ends the page, so its length, which the first pass does not know, moves nothing."""
    pages.subheading("Contents", keep=_MOST_SECTIONS * 18)
    for title, page in contents:
        pages.put(TextLines(str(page), replace(styles.BODY, right=True), WIDTH), LEFT, pages.y + 2)
        pages.put(TextLines(title, styles.BODY, WIDTH), LEFT, pages.y + 2)
        pages.y += 17
        pages.rule()
