"""Lays out the whole report."""

from dataclasses import replace
from datetime import UTC, datetime

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QFontDatabase, QPageSize, QPainter, QPdfWriter

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.report import comparisons, reference, searches, summary
from analyst_app.report.figures import Figures
from analyst_app.report.pages import Margins, Pages
from analyst_app.report.text_layout import FINE
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.vocabulary import CAUTION
from analyst_app.workflows.export.case import Report


def render_report(case: Case, history: History, progress: Progress = silent) -> Report:
    """Needs a Qt application (see `fonts_loaded`), but not its thread."""
    if not QFontDatabase.families():
        raise Refusal("A report needs a font, and none is installed. Install Noto Sans or DejaVu.")
    number = history.details.number
    title = f"Face search report · Case {number}" if number else "Face search report"
    margins = Margins(title, CAUTION, f"Log head (entry {history.head.number}) {history.head.hash}")
    made = datetime.now(UTC).isoformat()

    def compose(pages: Pages, contents: list[tuple[str, int]]) -> Pages:
        figures = Figures(case, pages)
        summary.write(pages, history, made, contents)
        reference.write_evidence(pages, history)
        searches.write_probes(pages, figures, history)
        comparisons.write(pages, figures, history)
        reference.write_methods(pages, history)
        reference.write_validation(pages, figures, history)
        searches.write_earlier_runs(pages, figures, history)
        reference.write_log(pages, history)
        return pages

    measured = compose(Pages(margins, progress), [])
    # In memory, because Qt does not report a file that it failed to write.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, title)
    with QPainter(writer) as painter:
        painter.scale(FINE, FINE)
        numbered = replace(margins, pages=measured.number)
        compose(Pages(numbered, progress, (writer, painter)), measured.contents)
    boxes = "Some letters are printed as empty boxes, because no installed font has them."
    return Report(bytes(buffer.data().data()), (boxes,) if measured.lacks_letters else ())


def _writer(buffer: QBuffer, title: str) -> QPdfWriter:
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF())
    writer.setResolution(72 * FINE)
    writer.setTitle(title)
    writer.setCreator(f"Face Analyst {__version__}")
    return writer
