"""What a reader checks the findings against: evidence, methods, validation and the log."""

from collections.abc import Iterator

from PySide6.QtCore import QRectF

from analyst_app.base.wording import counted
from analyst_app.recognition import registry
from analyst_app.report import text_layout as styles
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Pages
from analyst_app.storage.case import records
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import moment
from analyst_app.workflows.findings.sightings import clock_note
from analyst_app.workflows.search.score_text import both_names

_CHART_HEIGHT = 250.0
_BY_EYE = (
    "Where a comparison lists features, its reviewer compared them by eye, under the facial "
    "components listed by FISWG, without overlays or measurements. "
)
_MOST_COLUMNS = 7
"""A wider table is continued below, with its first column repeated."""


def write_evidence(pages: Pages, history: History) -> None:
    pages.heading("Evidence")
    exhibits = history.every(records.Exhibit)
    if not exhibits:
        pages.paragraph("No evidence has been added.", styles.LABEL)
        return
    pages.paragraph("Each file was copied into the case unchanged.", styles.LABEL)
    rows = (
        (
            str(state.number) if (state := history.exhibits.get(each.record.sha256)) else "",
            f"{each.record.name}\n{each.record.role.capitalize()}, "
            f"{counted(each.record.size, 'byte')}",
            "\n".join(filter(None, _about(each.record, state))),
            moment(each.time),
        )
        for each in exhibits
    )
    header = ("No.", "File", "SHA-256, where it was copied from, camera and clock", "Added (UTC)")
    pages.table(header, (5, 22, 58, 15), rows, dense=True)
    for refused in history.every(records.Rejected):
        pages.paragraph(f"Not taken in: {refused.record.reason}", styles.SMALL, after=1)


def _about(file: records.Exhibit, exhibit: ExhibitState | None) -> Iterator[str]:
    yield file.sha256
    yield file.place or "The clipboard"
    if exhibit:
        told = (
            exhibit.camera and f"Camera: {exhibit.camera}",
            exhibit.clock_start and f"clock at the start {moment(exhibit.clock_start)}",
            clock_note(exhibit) if exhibit.clock_offset else "",
            "not scanned to its end" * exhibit.owes_a_scan,
        )
        yield " · ".join(filter(None, (*told, *exhibit.faults)))
        yield "" if exhibit.withdrawn is None else f"WITHDRAWN: {exhibit.withdrawn}"


def write_methods(pages: Pages, history: History) -> None:
    noted = (each.noted(chair) for each in history.reviews.values() for chair in each.observations)
    compared = any(said.finding for each in noted for said in each.values())
    pages.heading("Methods")
    pages.paragraph(
        "Each face is aligned on its marked points and compared with the gallery by the methods "
        "below. Scores of different methods, or of different searches, are not on one scale. "
        f"{_BY_EYE * compared}No conformity with any standard is claimed. "
        "Pictures are cropped and reduced for print; the disclosure bundle has the originals."
    )
    used = {name: words for run in history.runs for name, words in run.search.methods.items()}
    scored = (name for each in history.every(records.Scored) for name in each.record.scores)
    used = {name: registry.summary(name) for name in scored if name in registry.METHODS} | used
    if used:
        rows = (((both_names(name), styles.STRONG), words) for name, words in used.items())
        pages.table(("Method", "What it does"), (28, 72), rows)


def write_validation(pages: Pages, figures: Figures, history: History) -> None:
    attached = history.every(records.Validation)
    pages.heading("Validation", keep=130 if attached else 30)
    if not attached:
        pages.paragraph(
            "No validation results are attached, so this report does not say how often these "
            "methods are wrong on photos of this kind."
        )
    for entry in attached:
        results = entry.record
        pages.subheading(results.title, keep=90)
        pages.paragraph(f"Attached {moment(entry.time)} UTC.", styles.CAPTION)
        first, *rest = zip(results.header, *results.rows, strict=True)
        for start in range(0, max(len(rest), 1), _MOST_COLUMNS):
            columns = [first, *rest[start : start + _MOST_COLUMNS]]
            header, *rows = zip(*columns, strict=True)
            pages.table(header, [min(max(map(len, each)), 30) + 4 for each in columns], rows)
        for note in results.notes:
            pages.paragraph(note, styles.CELL, after=3)
        if results.chart:
            pages.need(_CHART_HEIGHT)
            figures.chart(QRectF(LEFT, pages.y, WIDTH, _CHART_HEIGHT), results.chart)
            pages.y += _CHART_HEIGHT


def write_log(pages: Pages, history: History) -> None:
    pages.heading("Audit log", keep=130)
    pages.paragraph(
        f"The log held {counted(len(history.entries), 'entry', 'entries')} when this report was "
        "made. Each entry's hash covers the one before it, so the head printed on every page "
        "stands for all of them: a log that is later cut short or rewritten no longer holds it. "
        "The chain does not prove who made an entry, or that the computer's clock was right. "
        "To check a case or a disclosure bundle against this report:"
    )
    pages.paragraph(f"analyst-app verify CASE --head {history.head.hash}", styles.HASH, after=8)
    rows = (log_text.log_row(history, entry) for entry in history.entries)
    pages.table(log_text.LOG_HEADER, (5.5, 15, 10, 14.5, 55), rows, dense=True)
