"""Pages as a PDF."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QBuffer, QMarginsF
from PySide6.QtGui import QFontDatabase, QPageSize, QPainter, QPdfWriter

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.report.pages import Margins, Pages
from analyst_app.report.text_layout import FINE
from analyst_app.workflows.export.case import Report

Compose = Callable[[Pages, list[tuple[str, int]]], object]
"""Fills the pages. It is called twice, the second time with each heading's page number."""


def print_pdf(margins: Margins, compose: Compose, progress: Progress) -> Report:
    """Needs a Qt application (see `fonts_loaded`), but not its thread."""
    if not QFontDatabase.families():
        raise Refusal("A report needs a font, and none is installed. Install Noto Sans or DejaVu.")
    compose(measured := Pages(margins, progress), [])
    # In memory, because Qt does not report a file that it failed to write.
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = _writer(buffer, margins.title)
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
