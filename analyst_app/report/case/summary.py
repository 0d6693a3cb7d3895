"""The report's first page: the case, what was found, and where the rest is."""

from dataclasses import replace

from PySide6.QtCore import QRectF

from analyst_app import __version__
from analyst_app.report import text_layout as styles
from analyst_app.report.case.faces import known_crop
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Pages
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.examinations import Examination
from analyst_app.storage.case.history import History
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import NOT_STATED, moment
from analyst_app.workflows.evidence.search_all import Standing, standings
from analyst_app.workflows.findings import statements
from analyst_app.workflows.findings.sightings import withdrawn_exhibits

_LIMITS = (
    "A face search sorts a gallery by resemblance. It always puts someone first, even when the "
    "person in the probe is not in the gallery. No score, rank or opinion in this report "
    "identifies anyone: a lead must be confirmed or ruled out by independent evidence."
)
_CONTENTS_ROWS, _CONTENTS_LINE = 3, 14
_PORTRAIT = (45.0, 54.0)


def write(
    pages: Pages, figures: Figures, history: History, made: str, contents: list[tuple[str, int]]
) -> None:
    details = history.details
    pages.y += 6
    pages.paragraph("Face search report", styles.TITLE, after=10)
    pages.facts(
        [
            ("Case number", (details.number or NOT_STATED, replace(styles.BODY, bold=True))),
            ("Examiner", details.examiner or NOT_STATED),
            ("Reason or authority", details.reason or NOT_STATED),
            ("Case opened", f"{moment(history.entries[0].time)} UTC"),
            ("Report made", f"{moment(made)} UTC, with Face Analyst {__version__}"),
            ("Work recorded", statements.searches_statement(history)),
            ("Head of the log", (history.head.hash, styles.HASH)),
        ]
    )
    pages.notice(_LIMITS)
    if disputes := statements.disputes_statement(history.disputes):
        pages.notice(disputes, replace(styles.NOTICE, bold=True))
    _findings(pages, figures, history)
    _the_rest(pages, history)
    _notes(pages, history)
    _contents(pages, contents)
    if pages.number == 1:
        pages.turn()


def _findings(pages: Pages, figures: Figures, history: History) -> None:
    """Unknowns with a lead come first, and each lead has its two faces."""
    if not history.findings:
        pages.paragraph("No opinion has been recorded.", styles.LABEL)
    for number in sorted(history.findings, key=lambda it: (not history.has_lead(it), it)):
        reviews = history.findings[number]
        pages.subheading(history.sorting.unknowns[number].label, keep=_PORTRAIT[1] + 8)
        for review in sorted(reviews, key=lambda each: Outcome.LEAD not in each.outcomes):
            if Outcome.LEAD in review.outcomes:
                _lead(pages, figures, history, review)
            else:
                told = " ".join(filter(None, _opinions(history, review)))
                pages.paragraph(f"{_who(review)}. {told}", styles.CELL, after=2)


def _lead(pages: Pages, figures: Figures, history: History, review: Examination) -> None:
    probe, (width, height) = next(iter(review.compared().values())), _PORTRAIT
    with pages.beside(2 * width + 3, height) as area:
        for x, crop in ((0, probe.crop), (width + 3, known_crop(review))):
            figures.portrait(QRectF(area.x() + x, area.y(), width, height), crop)
        left = area.right() + 8
        pages.paragraph(f"Lead: {_who(review)}", replace(styles.BODY, bold=True), 1, left)
        for told in (
            f"{statements.provenance(review)} {statements.by_chance(review)}",
            f"The probe. {' '.join(probe.quality)}",
            " ".join(filter(None, _opinions(history, review))),
        ):
            pages.paragraph(told, styles.CELL, 1, left)
    pages.skip(5)


def _who(review: Examination) -> str:
    """This page may be read alone, and a namesake need not be on the list."""
    if (person := review.person) is None:
        return f"Search {review.basis.number} as a whole"
    return f"{person.subject} ({person.identifier})" if person.identifier else person.subject


def _opinions(history: History, review: Examination) -> list[str]:
    said = [
        f"{log_text.signature(it.reviewer)}: {log_text.conclusion(it)} "
        f"({statements.conditions(review, number, it.reviewer).lower()})."
        for number, it in ((each.number, each.record) for each in review.standing)
    ]
    cautions = statements.cautions(history, review)
    return [*(said or ["No opinion yet."]), log_text.dispute(review), *cautions]


def _the_rest(pages: Pages, history: History) -> None:
    groups: dict[str, list[str]] = {}
    for each in standings(history):
        if each.unknown.number not in history.findings:
            groups.setdefault(_outlook(each), []).append(each.unknown.letters)
    groups["Dismissed"] = [it.letters for it in history.sorting.unknowns.values() if it.dismissed]
    facts = [
        (title, f"Unknown {', '.join(sorted(own, key=lambda it: (len(it), it)))}")
        for title, own in groups.items()
        if own
    ]
    aside = [
        log_text.inquiry_name(it) for it in (*history.runs, *history.pairings) if not it.unknown
    ]
    if aside:
        facts.append(("Set aside", f"{', '.join(aside)}. No finding rests on these."))
        facts.append(("Former leads", statements.set_aside_statement(history)))
    facts += [("Withdrawn", f"{it.label}: {it.withdrawn}") for it in withdrawn_exhibits(history)]
    if facts:
        pages.subheading("Not examined, or set aside")
        pages.facts(facts)


def _outlook(standing: Standing) -> str:
    if standing.is_filtered and not standing.candidate:
        return "Searched with a filter"
    if standing.chance is None:
        return "Searched, no figure" if standing.run else "Not searched"
    return "Someone stands out" if standing.candidate else "Nobody stands out"


def _notes(pages: Pages, history: History) -> None:
    if notes := history.every(records.CaseNote):
        pages.subheading("Notes")
        rows = ((moment(note.time), note.record.author, note.record.text) for note in notes)
        pages.table(("Time (UTC)", "By", "Note"), (18, 18, 64), rows)


def _contents(pages: Pages, contents: list[tuple[str, int]]) -> None:
    """Its room is fixed, since the first pass does not know its length."""
    pages.subheading("Contents", keep=_CONTENTS_ROWS * _CONTENTS_LINE)
    for place, (title, page) in enumerate(contents):
        column, line = divmod(place, _CONTENTS_ROWS)
        x, y = LEFT + column * WIDTH / 3, pages.y + line * _CONTENTS_LINE
        pages.put(TextLines(f"{title}, page {page}", styles.BODY, WIDTH / 3, 1), x, y)
    pages.y += _CONTENTS_ROWS * _CONTENTS_LINE
