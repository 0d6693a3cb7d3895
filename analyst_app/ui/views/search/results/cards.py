"""How one candidate is drawn in the grid."""

from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPen

from analyst_app.recognition.open_set import in_words
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.ui import theme
from analyst_app.workflows.search.namesakes import namesakes, particulars
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.score_text import (
    STRANGERS_SCORE,
    bar_length,
    both_names,
    chance_sentence,
    plain_name,
    rank_figure,
    rank_mark,
    score_text,
)

PHOTO_SHAPE = 1.16
"""Height over width."""
_PAD, _NAME, _NOTE, _METHOD = 7, 23, 15, 20
_MOST_FACTS = 12
_LONGEST_BAR = 0.8
"""The best score stops short of the edge and has no track: a bar is not a share of anything."""
# Plain numbers: combining Qt's flags for each of a grid's 300 texts is slow.
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter.value | Qt.TextFlag.TextSingleLine.value
_LEFT = _ONE_LINE | Qt.AlignmentFlag.AlignLeft.value
_RIGHT = _ONE_LINE | Qt.AlignmentFlag.AlignRight.value
_CENTRE = _ONE_LINE | Qt.AlignmentFlag.AlignHCenter.value
_BADGES = {Outcome.LEAD: ("Lead", theme.ACCENT), Outcome.EXCLUDED: ("Excluded", theme.DANGER)}


def badge(outcomes: frozenset[Outcome]) -> tuple[str, str]:
    """(text, colour). The text is empty until a reviewer has decided."""
    if len(outcomes) > 1:
        return "Disputed", theme.WARNING
    for outcome in outcomes:
        return _BADGES.get(outcome, (outcome.capitalize(), theme.MUTED))
    return "", theme.MUTED


def rank_text(result: SearchResult, candidate: Candidate, method: str) -> str:
    """An asterisk marks a rank that counts only the method's shortlist."""
    if method not in candidate.ranks:
        return "…" if result.checking else "–"
    mark = rank_mark(candidate.ranks[method], result.exact_ranks)
    return mark + "*" * (method in result.shortlisted)


def describe(result: SearchResult, candidate: Candidate, outcomes: frozenset[Outcome]) -> str:
    """The whole card in words, for its tooltip and for screen readers."""
    lines = [f"{candidate.rank}. {candidate.subject}", *particulars(candidate)[:_MOST_FACTS]]
    if (chance := result.chance(candidate)) is not None:
        lines.append(chance_sentence(chance))
    if outcomes:
        lines.append(f"Reviewers’ decision: {', '.join(sorted(outcomes))}")
    for method in result.methods:
        if method in candidate.scores:
            within = " within its shortlist" if method in result.shortlisted else ""
            line = f"{both_names(method)}: {score_text(candidate.scores[method])}"
            if rank := candidate.ranks.get(method):
                line += f", rank {rank_figure(rank, result.exact_ranks)}{within}"
            lines.append(line)
        elif not result.checking:
            lines.append(f"{both_names(method)}: not on its shortlist")
    return "\n".join(lines)


def text_height(result: SearchResult | None, details: int) -> int:
    """What a card needs below its photo. Blind cards have no result."""
    if result is None:
        return _NAME + _PAD
    notes = _has_namesakes(result) + details + 2 * result.has_room_for_chance
    return _NAME + _NOTE * notes + _METHOD * len(result.methods) + _PAD + 2


def _has_namesakes(result: SearchResult) -> bool:
    return len({each.subject.casefold() for each in result.candidates}) < len(result.candidates)


def _which_one(result: SearchResult, candidate: Candidate) -> str:
    """The id, and the details that no namesake on the list shares."""
    others = namesakes(candidate, result.candidates)
    own = (
        value
        for title, value in candidate.details.items()
        if others and all(other.details.get(title) != value for other in others)
    )
    return " · ".join((candidate.identifier, *own))


def chance_lines(result: SearchResult, candidate: Candidate) -> tuple[str, str]:
    if (chance := result.chance(candidate)) is not None:
        return STRANGERS_SCORE, f"in {in_words(chance)}"
    return "Checking how unusual", "this score is"


@dataclass(frozen=True)
class CardPainter:
    painter: QPainter
    area: QRectF
    photo_height: int

    def frame(self, photo: QImage, selected: bool, focused: bool, hovered: bool) -> None:
        shape = QPainterPath()
        shape.addRoundedRect(self.area, theme.RADIUS, theme.RADIUS)
        self.painter.fillPath(shape, theme.colour(theme.RAISED if hovered else theme.PANEL))
        self.painter.save()
        self.painter.setClipPath(shape, Qt.ClipOperation.IntersectClip)
        self.painter.drawImage(self._photo, photo)
        self.painter.restore()
        if selected:
            ring = theme.colour(theme.ACCENT, 1.0 if focused else 0.7)
            self.painter.strokePath(shape, QPen(ring, 2))

    def name(self, name: str, rank: int | None) -> None:
        self.painter.setFont(theme.font(13, bold=True))
        self._write(self._line(2, _NAME), name, theme.TEXT)
        if rank is not None:
            self._tag(str(rank), theme.TEXT, theme.WELL, at_right=False)

    def decision(self, outcomes: frozenset[Outcome]) -> None:
        text, shade = badge(outcomes)
        if text:
            self.painter.setFont(theme.font(12, bold=True))
            self._tag(text, theme.WELL, shade, at_right=True)

    def _tag(self, text: str, shade: str, ground: str, at_right: bool) -> None:
        tag = QRectF(self.area.topLeft(), QSizeF(max(22, self._width(text) + 12), 22))
        tag.translate(self.area.width() - tag.width() - 5 if at_right else 5, 5)
        shape = QPainterPath()
        shape.addRoundedRect(tag, 4, 4)
        self.painter.fillPath(shape, theme.colour(ground, 0.9))
        self._write(tag, text, shade, _CENTRE)

    def scores(self, result: SearchResult, candidate: Candidate, details: Sequence[str]) -> None:
        top = _NAME
        self.painter.setFont(theme.font(11))
        if _has_namesakes(result):
            shade = theme.WARNING if namesakes(candidate, result.candidates) else theme.MUTED
            self._write(self._line(top, _NOTE), _which_one(result, candidate), shade)
            top += _NOTE
        for title in details:
            self._detail(self._line(top, _NOTE), title, candidate.details.get(title) or "–")
            top += _NOTE
        if result.has_room_for_chance:
            shade = theme.ACCENT if result.stands_out(candidate) else theme.MUTED
            for words in chance_lines(result, candidate):
                self._write(self._line(top, _NOTE), words, shade)
                top += _NOTE
        top += 2
        for index, method in enumerate(result.methods):
            self._method(self._line(top + index * _METHOD, _METHOD - 5), result, candidate, method)

    def _detail(self, line: QRectF, title: str, value: str) -> None:
        """A long value takes up to two thirds of the line from its title."""
        room = max(line.width() - self._width(title) - 6, line.width() * 2 / 3)
        taken = min(self._width(value) + 1, room)
        self._write(line.adjusted(line.width() - taken, 0, 0, 0), value, theme.TEXT, _RIGHT)
        self._write(line.adjusted(0, 0, -taken - 4, 0), title, theme.MUTED)

    def _method(self, line: QRectF, result: SearchResult, who: Candidate, method: str) -> None:
        score, rank = who.scores.get(method), rank_text(result, who, method)
        if score is not None:
            share = _LONGEST_BAR * bar_length(score, result.score_ranges[method])
            length = max(2.0, share * line.width())
            bar = QRectF(line.bottomLeft(), QPointF(line.left() + length, line.bottom() + 3))
            self.painter.fillRect(bar, theme.colour(theme.method_colour(method), 0.85))
        name, number = plain_name(method), "" if score is None else score_text(score)
        for pixels in (11, 10, 9):  # The largest at which the method's name stays whole.
            self.painter.setFont(theme.font(pixels))
            place = max(self._width(rank), self._width("#00")) + 3
            if self._width(name) + self._width(number) + place + 4 <= line.width():
                break
        self._write(line, rank, theme.MUTED, _RIGHT)
        line.adjust(0, 0, -place, 0)
        self._write(line, number, theme.TEXT, _RIGHT)
        line.adjust(0, 0, -self._width(number) - 3, 0)
        self._write(line, name, theme.TEXT if method == result.ranked_by else theme.MUTED)

    @property
    def _photo(self) -> QRectF:
        width = self.photo_height / PHOTO_SHAPE
        return QRectF(self.area.center().x() - width / 2, self.area.top(), width, self.photo_height)

    def _line(self, below_photo: float, height: float) -> QRectF:
        top = self._photo.bottom() + below_photo
        return QRectF(self.area.left() + _PAD, top, self.area.width() - 2 * _PAD, height)

    def _width(self, text: str) -> int:
        return self.painter.fontMetrics().horizontalAdvance(text)

    def _write(self, line: QRectF, text: str, shade: str, align: int = _LEFT) -> None:
        shown = self.painter.fontMetrics().elidedText(
            text, Qt.TextElideMode.ElideRight, int(line.width())
        )
        self.painter.setPen(theme.colour(shade))
        self.painter.drawText(line, align, shown)
