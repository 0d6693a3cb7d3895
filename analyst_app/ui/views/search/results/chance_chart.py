"""A candidate's score against the best scores that strangers get."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from analyst_app.recognition.open_set import NonMatedModel
from analyst_app.ui import theme
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.search.query import Candidate, SearchResult

_LABEL = 15
_MEANING = (
    "The grey curve is the top score that searches for people who are not in this gallery would "
    "get with a photo like this one. Ticks are the candidates, each placed where their score "
    "stands after two checks: whether made-up strangers with this photo's pose and quality score "
    "high against them too, and whether they resemble many others in the gallery. A rare score is "
    "a reason to look closely. It is not the probability that this is the person."
)


class ChanceChart(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("The score against strangers’ scores")
        self.setAccessibleDescription(_MEANING)
        self.setToolTip(tooltip(_MEANING))
        self._strangers: NonMatedModel | None = None
        self._scores: list[float] = []
        self._chosen: float | None = None

    def show_candidate(self, result: SearchResult, candidate: Candidate) -> None:
        """Empty until the result has its figures."""
        strangers = self._strangers = result.non_mated
        self._scores, self._chosen = [], None
        if strangers and (chance := result.chance(candidate)) is not None:
            self._scores = [strangers.score_at(each) for each in set(result.chances.values())]
            self._chosen = strangers.score_at(chance)
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(230, 76)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._strangers is None or self._chosen is None:
            return
        ends = (*self._strangers.span(), *self._scores)
        scores = np.linspace(min(ends), max(ends), 200)
        area = QRectF(self.rect()).adjusted(4, _LABEL, -4, -_LABEL - 6)
        places = np.linspace(area.left(), area.right(), len(scores))
        density = self._strangers.density(scores)
        heights = area.bottom() - area.height() * density / max(density.max(), 1e-12)
        curve = [QPointF(x, y) for x, y in zip(places, heights, strict=True)]
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setFont(theme.font(11))
            painter.setPen(QPen(theme.colour(theme.MUTED), 1))
            painter.setBrush(theme.colour(theme.MUTED, 0.25))
            painter.drawPolygon(QPolygonF([area.bottomLeft(), *curve, area.bottomRight()]))
            for tick in np.interp(self._scores, scores, places):
                painter.drawLine(QPointF(tick, area.bottom()), QPointF(tick, area.bottom() + 4))
            self._caption(painter, "strangers’ top scores", places[density.argmax()], below=True)
            x = float(np.interp(self._chosen, scores, places))
            painter.setPen(QPen(theme.colour(theme.ACCENT), 2))
            painter.drawLine(QPointF(x, area.top()), QPointF(x, area.bottom() + 4))
            self._caption(painter, "this candidate", x, below=False)

    def _caption(self, painter: QPainter, text: str, centre: float, below: bool) -> None:
        width = painter.fontMetrics().horizontalAdvance(text) + 2
        left = min(max(centre - width / 2, 0), self.width() - width)
        line = QRectF(left, self.height() - _LABEL if below else 0, width, _LABEL)
        painter.drawText(line, Qt.AlignmentFlag.AlignCenter, text)
