"""A search's candidates as cards: a face, a rank, a name and each method's score."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QRectF

from analyst_app.recognition.open_set import STANDS_OUT, in_words
from analyst_app.report import text_layout as styles
from analyst_app.report.figures import PORTRAIT, Figures
from analyst_app.report.pages import BOTTOM, LEFT, TOP, WIDTH, Pages
from analyst_app.report.text_layout import Style, TextLines
from analyst_app.storage.case import records
from analyst_app.workflows.search.namesakes import told_apart
from analyst_app.workflows.search.score_text import (
    STRANGERS_SCORE,
    bar_length,
    plain_name,
    rank_mark,
    score_text,
)

_LEGEND_HEIGHT = 45.0
_GAP = 9.0
_IN_A_STRIP = 21
_LEGEND = (
    "Each line gives a method, its score (higher is closer) and its rank. A bar runs from the "
    "gallery's typical score to the best in this search; it is not a probability."
)
_BY_CHANCE = (
    " Below them is how often a search for someone who is not in the gallery would give so strong "
    "a candidate."
)


@dataclass(frozen=True)
class CardSize:
    columns: int
    photo: float
    type: float
    name_lines: int
    detailed: bool

    @property
    def width(self) -> float:
        return (WIDTH + _GAP) / self.columns - _GAP

    @property
    def photo_height(self) -> float:
        return self.photo * PORTRAIT[1] / PORTRAIT[0]

    @property
    def line(self) -> float:
        return 1.3 * self.type + 1.5 * self.detailed


FULL = CardSize(columns=4, photo=46, type=7, name_lines=4, detailed=True)
COMPACT = CardSize(columns=5, photo=26, type=6, name_lines=2, detailed=False)


def room(search: records.Search, size: CardSize) -> float:
    """What keeps a grid on one page, or its first row with the legend if no page holds it."""
    row = _row_height(search, size)
    whole = _LEGEND_HEIGHT + row * math.ceil(len(search.candidates) / size.columns)
    return whole if whole < BOTTOM - TOP else _LEGEND_HEIGHT + row


def write(pages: Pages, figures: Figures, search: records.Search, size: CardSize) -> None:
    if search.outlook:
        pages.paragraph(search.outlook, replace(styles.NOTICE, size=size.type + 1.5), after=3)
    if not search.candidates:
        pages.paragraph("The search gave no candidates.", styles.LABEL)
        return
    by_chance = size.detailed and search.strangers is not None
    if size.detailed:
        pages.paragraph(_LEGEND + _BY_CHANCE * by_chance, styles.CAPTION, after=6)
    height = _row_height(search, size)
    name_style = Style(size.type + 0.5, bold=size.detailed)
    cut = []
    for start in range(0, len(search.candidates), size.columns):
        pages.need(height)
        for column, listed in enumerate(search.candidates[start : start + size.columns]):
            label = told_apart(listed, search.candidates)
            name = TextLines(label, name_style, size.width - size.photo - 5, size.name_lines)
            x = LEFT + column * (size.width + _GAP)
            _card(pages, figures, search, listed, name, size, x)
            if name.cut:
                cut.append(f"Rank {listed.rank} in full: {label}")
        pages.y += height
    for line in cut:
        pages.paragraph(line, styles.CAPTION, after=1)


def write_strip(pages: Pages, figures: Figures, search: records.Search) -> None:
    """The probe and every candidate in a few lines, with only the score that ranked them."""
    step = WIDTH / _IN_A_STRIP
    size = step - 1.5, (step - 1.5) * PORTRAIT[1] / PORTRAIT[0]
    faces = [("Probe", search.faces[search.pooled[0]])]
    faces += [(str(each.rank), each.face) for each in search.candidates]
    for start in range(0, len(faces), _IN_A_STRIP):
        pages.need(size[1] + 40)
        for place, (label, crop) in enumerate(faces[start : start + _IN_A_STRIP]):
            figures.portrait(QRectF(LEFT + place * step, pages.y, *size), crop, small=True)
            pages.put(TextLines(label, styles.SMALL, step), LEFT + place * step, pages.y + size[1])
        pages.y += size[1] + 11
    listed = (
        f"{each.rank}. {told_apart(each, search.candidates)} {score_text(each.score)}"
        + (f" (stands out: {in_words(it)})" if (it := each.chance or 1) < STANDS_OUT else "")
        for each in search.candidates
    )
    pages.paragraph(f"{' · '.join(listed)}. {search.outlook or ''}", styles.SMALL, after=0)


def _row_height(search: records.Search, size: CardSize) -> float:
    return size.photo_height + size.line * len(search.methods) + (25 if size.detailed else 7)


def _card(
    pages: Pages,
    figures: Figures,
    search: records.Search,
    listed: records.ListedCandidate,
    name: TextLines,
    size: CardSize,
    x: float,
) -> None:
    y, beside = pages.y, x + size.photo + 5
    figures.portrait(QRectF(x, y, size.photo, size.photo_height), listed.face)
    rank = TextLines(
        str(listed.rank), Style(size.type + 1 + 3 * size.detailed, styles.ACCENT, True), 50
    )
    pages.put(rank, beside, y - 2)
    pages.put(name, beside, y + rank.height - 1)
    y += size.photo_height + 3
    for method in search.methods:
        _score(pages, search, listed, method, size, x, y)
        y += size.line
    if size.detailed and listed.chance is not None:
        chance = f"{STRANGERS_SCORE}\nin {in_words(listed.chance)}"
        pages.put(TextLines(chance, Style(6.3, styles.MUTED), size.width + _GAP, 2), x, y + 1)


def _score(
    pages: Pages,
    search: records.Search,
    listed: records.ListedCandidate,
    method: str,
    size: CardSize,
    x: float,
    y: float,
) -> None:
    style = Style(size.type, bold=method == search.ranked_by)
    score, rank = listed.scores.get(method), listed.ranks.get(method)
    place = "–" if rank is None else rank_mark(rank, search.exact_ranks)
    rank_room = 0.62 * size.type * max(len(place) + 1, 4)
    figure = "–" if score is None else score_text(score)
    pages.put(TextLines(plain_name(method), style, size.width, 1), x, y)
    pages.put(TextLines(figure, replace(style, right=True), size.width - rank_room, 1), x, y)
    pages.put(TextLines(place, Style(size.type, styles.MUTED, right=True), size.width, 1), x, y)
    if size.detailed:
        bar = QRectF(x, y + size.line - 1.3, size.width, 1.2)
        pages.fill(bar, styles.TINT)
        if score is not None and method in search.score_ranges:
            bar.setWidth(size.width * bar_length(score, search.score_ranges[method]))
            pages.fill(bar, styles.ACCENT if style.bold else "#8fa6bd")
