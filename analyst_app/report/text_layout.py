"""Text set in lines. It is never read as markup, and any script is shaped by Qt."""

import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

from PySide6.QtCore import QLoggingCategory, QPointF, Qt
from PySide6.QtGui import QColor, QFont, QGuiApplication, QPainter, QTextLayout, QTextOption

FINE = 10
"""Device units to a point. Fonts have whole-pixel sizes, so text is laid out this much larger."""

INK, MUTED, ACCENT, CAUTION = "#1b1f24", "#5a626c", "#1f4e79", "#8a4b00"
RULE, TINT = "#c9ced4", "#f0f2f5"
_LONGEST = 40_000
"""Characters in one text. Qt's layout slows down with the square of the length."""
_SANS = ["Noto Sans", "Segoe UI", "Helvetica Neue", "DejaVu Sans"]
_MONO = ["DejaVu Sans Mono", "Consolas", "Menlo", "monospace"]


@dataclass(frozen=True)
class Style:
    size: float
    colour: str = INK
    bold: bool = False
    mono: bool = False
    right: bool = False

    @property
    def leading(self) -> float:
        return 1.4 * self.size


TITLE = Style(22, bold=True)
HEADING = Style(14, ACCENT, bold=True)
SUBHEADING = Style(10.5, bold=True)
BODY = Style(9)
LABEL = Style(9, MUTED)
NOTICE = Style(9, CAUTION)
CELL = Style(8)
STRONG = Style(8, bold=True)
ASIDE = Style(8, MUTED)
COLUMN = Style(8, MUTED, bold=True)
CAPTION = Style(7.5, MUTED)
SMALL = Style(6.5)
HASH = Style(7.5, mono=True)


@contextmanager
def fonts_loaded() -> Iterator[None]:
    """Qt sets text only inside an application, which the command line must make for itself."""
    if QGuiApplication.instance():
        yield
        return
    # Windows and macOS need no display, and find their fonts only through their own platform.
    app = QGuiApplication(["report", *(["-platform", "offscreen"] * (sys.platform == "linux"))])
    QLoggingCategory.setFilterRules("qt.text.font.db.warning=false")  # It tells of each fallback.
    try:
        yield
    finally:
        _font.cache_clear()
        app.shutdown()


@cache
def _font(style: Style) -> QFont:
    font = QFont(_MONO if style.mono else _SANS)
    font.setPixelSize(round(style.size * FINE))
    font.setBold(style.bold)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    font.setFeature(QFont.Tag("liga"), 0)  # A ligature would hide its word from a text search.
    return font


class TextLines:
    """A text wrapped to a width in points; beyond `most` lines it ends in an ellipsis."""

    def __init__(self, text: str, style: Style, width: float, most: float = math.inf) -> None:
        self.style = style
        if len(text) > _LONGEST:
            text = text[:_LONGEST] + " [The rest is in the log.]"
        text = text.encode(errors="backslashreplace").decode()  # A file name may not be text.
        text = "\u2028".join(text.expandtabs(4).splitlines())
        self._layout = _wrapped(text, style, width)
        self.lacks_letters = not text.isascii() and _lacks_letters(self._layout)
        self.cut = self._layout.lineCount() > most
        while self._layout.lineCount() > most:
            # Qt counts UTF-16 units, so this may keep too much; the next round then cuts again.
            fits = self._layout.lineAt(int(most)).textStart()
            text = text[: max(0, min(fits, len(text)) - 2)] + "…"
            self._layout = _wrapped(text, style, width)
        self.count = self._layout.lineCount()
        self.height = self.count * style.leading

    @property
    def width(self) -> float:
        """Of the first line."""
        return self._layout.lineAt(0).naturalTextWidth() / FINE

    def draw(self, painter: QPainter, x: float, y: float, lines: range) -> None:
        """Baselines are evenly spaced, however tall a fallback font's letters are."""
        painter.save()
        painter.scale(1 / FINE, 1 / FINE)
        painter.setPen(QColor(self.style.colour))
        for place, index in enumerate(lines):
            line = self._layout.lineAt(index)
            baseline = y + place * self.style.leading + 1.05 * self.style.size
            line.draw(painter, QPointF(x * FINE, baseline * FINE - line.ascent()))
        painter.restore()


def _wrapped(text: str, style: Style, width: float) -> QTextLayout:
    side = Qt.AlignmentFlag.AlignRight if style.right else Qt.AlignmentFlag.AlignLeft
    option = QTextOption(side | Qt.AlignmentFlag.AlignAbsolute)
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    layout = QTextLayout(text, _font(style))
    layout.setTextOption(option)
    layout.setCacheEnabled(True)
    layout.beginLayout()
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width * FINE)
    layout.endLayout()
    return layout


def _lacks_letters(layout: QTextLayout) -> bool:
    """Glyph 0 is the empty box that stands for a letter which no installed font has."""
    return any(0 in run.glyphIndexes() for run in layout.glyphRuns())
