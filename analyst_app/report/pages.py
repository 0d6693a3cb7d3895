"""A4 pages that fill from the top: headings, paragraphs and tables, in points."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter, QPdfWriter

from analyst_app.base.progress import Progress
from analyst_app.report import text_layout as styles
from analyst_app.report.text_layout import Style, TextLines

LEFT, WIDTH, TOP, BOTTOM = 48.0, 499.0, 68.0, 782.0
_GUTTER = 8.0
_LABEL_WIDTH = 108.0
_KEEP_WHOLE = 150.0
"""A row up to this tall moves to the next page; a taller one is split."""

StyledCell = str | tuple[str, Style]


@dataclass(frozen=True)
class Margins:
    """What is printed on every page."""

    title: str
    caution: str
    footer: str
    pages: int = 0


class Pages:
    """With no writer it only measures, which is how page numbers are known beforehand."""

    def __init__(
        self,
        margins: Margins,
        progress: Progress,
        output: tuple[QPdfWriter, QPainter] | None = None,
    ) -> None:
        self.number = 1
        self.y = TOP
        self.contents: list[tuple[str, int]] = []
        self.lacks_letters = False
        self._margins = margins
        self._progress = progress
        self._writer = output[0] if output else None
        self.painter = output[1] if output else None
        self._print_margins()

    def turn(self) -> None:
        stage = "Printing pages" if self._writer else "Laying out pages"
        self._progress(stage, self.number, self._margins.pages)
        if self._writer:
            self._writer.newPage()
        self.number += 1
        self.y = TOP
        self._print_margins()

    def need(self, height: float) -> bool:
        """Turn the page unless this much is left. True if it turned."""
        full = self.y + height > BOTTOM and self.y > TOP
        if full:
            self.turn()
        return full

    def skip(self, height: float) -> None:
        if self.y > TOP:
            self.y += height

    def heading(self, text: str, keep: float = 70) -> None:
        """A section's title, on one page with the `keep` points that follow it."""
        self.skip(18)
        self.need(keep + 28)
        self.contents.append((text, self.number))
        self.paragraph(text, styles.HEADING, after=2)
        self.rule(styles.ACCENT, 0.8)
        self.y += 7

    def subheading(self, text: str, keep: float = 45) -> None:
        self.skip(10)
        self.need(keep + 18)
        self.paragraph(text, styles.SUBHEADING, after=3)

    def paragraph(
        self, text: str, style: Style = styles.BODY, after: float = 5, left: float = LEFT
    ) -> None:
        self._flow([(left, TextLines(text, style, LEFT + WIDTH - left))])
        self.y += after

    def notice(self, text: str, style: Style = styles.BODY) -> None:
        """In a tinted box, which is hard to overlook."""
        lines = TextLines(text, style, WIDTH - 24, most=30)
        self.skip(4)
        self.need(lines.height + 12)
        self.fill(QRectF(LEFT, self.y, WIDTH, lines.height + 12), "#fdf4e3")
        self.fill(QRectF(LEFT, self.y, 2.5, lines.height + 12), styles.CAUTION)
        self.put(lines, LEFT + 13, self.y + 6)
        self.y += lines.height + 16

    @contextmanager
    def beside(self, width: float, height: float) -> Iterator[QRectF]:
        """Room for a picture at the left, while text is set to its right."""
        self.need(height + 4)
        page, area = self.number, QRectF(LEFT, self.y, width, height)
        yield area
        if self.number == page:
            self.y = max(self.y, area.bottom())

    def facts(self, facts: Iterable[tuple[str, StyledCell]], left: float = LEFT) -> None:
        """Labels with their values beside them. An empty value is left out."""
        widths = (_LABEL_WIDTH, LEFT + WIDTH - left - _LABEL_WIDTH + _GUTTER)
        for label, value in facts:
            if value:
                self._flow(_cells(((label, styles.LABEL), value), widths, styles.BODY, left))
                self.y += 2

    def table(
        self,
        header: Sequence[str],
        shares: Sequence[float],
        rows: Iterable[Sequence[StyledCell]],
        dense: bool = False,
    ) -> None:
        """Columns as wide as their `shares`. The header is repeated on each page."""
        widths = [WIDTH * share / sum(shares) for share in shares]
        style, padding = (styles.SMALL, 1) if dense else (styles.CELL, 3)
        titles = _cells(header, widths, styles.COLUMN, LEFT + 4)
        self.need(_height(titles) + 30)
        self._table_header(titles)
        for row in rows:
            cells = _cells(row, widths, style, LEFT + 4)
            if self.need(min(_height(cells), _KEEP_WHOLE) + 6):
                self._table_header(titles)
            self.y += padding
            self._flow(cells)
            self.y += padding
            self.rule()
        self.y += 6

    def rule(self, colour: str = styles.RULE, weight: float = 0.4) -> None:
        self.fill(QRectF(LEFT, self.y, WIDTH, weight), colour)

    def fill(self, area: QRectF, colour: str) -> None:
        if self.painter:
            self.painter.fillRect(area, QColor(colour))

    def put(self, lines: TextLines, x: float, y: float) -> None:
        self.lacks_letters |= lines.lacks_letters
        if self.painter:
            lines.draw(self.painter, x, y, range(lines.count))

    def _table_header(self, titles: list[tuple[float, TextLines]]) -> None:
        self.fill(QRectF(LEFT, self.y, WIDTH, _height(titles) + 6), styles.TINT)
        self.y += 3
        self._flow(titles)
        self.y += 3

    def _flow(self, cells: list[tuple[float, TextLines]]) -> None:
        """Set texts side by side, running on to further pages if they are long."""
        self.need(min(_height(cells), _KEEP_WHOLE))
        self.lacks_letters |= any(lines.lacks_letters for _, lines in cells)
        # Smaller type drops a little, to share the first baseline.
        largest = max(lines.style.size for _, lines in cells)
        printed = [0] * len(cells)
        while True:
            height = 0.0
            for index, (x, lines) in enumerate(cells):
                room = max(0, int((BOTTOM - self.y + 0.01) / lines.style.leading))
                part = range(printed[index], min(lines.count, printed[index] + room))
                if self.painter:
                    lines.draw(self.painter, x, self.y + largest - lines.style.size, part)
                printed[index] = part.stop
                height = max(height, len(part) * lines.style.leading)
            self.y += height
            if printed == [lines.count for _, lines in cells]:
                return
            self.turn()

    def _print_margins(self) -> None:
        if not self.painter:
            return
        margins = self._margins
        caution = Style(8.5, styles.CAUTION, bold=True, right=True)
        self.put(TextLines(margins.title, Style(8.5, styles.MUTED), WIDTH - 200, most=1), LEFT, 34)
        self.put(TextLines(margins.caution, caution, WIDTH), LEFT, 34)
        for y in (50, BOTTOM + 14):
            self.fill(QRectF(LEFT, y, WIDTH, 0.4), styles.RULE)
        self.put(TextLines(margins.footer, Style(6.5, styles.MUTED, mono=True), WIDTH), LEFT, 802)
        page = f"Page {self.number} of {margins.pages}"
        self.put(TextLines(page, replace(styles.CAPTION, right=True), WIDTH), LEFT, 801)


def _cells(
    row: Sequence[StyledCell], widths: Sequence[float], default: Style, left: float
) -> list[tuple[float, TextLines]]:
    cells = []
    for cell, width in zip(row, widths, strict=True):
        text, style = (cell, default) if isinstance(cell, str) else cell
        cells.append((left, TextLines(text, style, width - _GUTTER)))
        left += width
    return cells


def _height(cells: list[tuple[float, TextLines]]) -> float:
    return max(lines.height for _, lines in cells)
