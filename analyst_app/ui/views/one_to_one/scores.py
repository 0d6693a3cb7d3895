"""Each method's score for the two pictures on screen, and what the methods looked at."""

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.recognition.registry import FUSED, summary
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import label, tooltip
from analyst_app.workflows.case.examining.comparison import Shown
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.examining.one_to_one import face_of
from analyst_app.workflows.explain.pair_figures import FigureRow, pair_figures
from analyst_app.workflows.locate import cut_face
from analyst_app.workflows.search.pair_scores import (
    NO_VERDICT,
    PairScores,
    score_pair,
    strangers_sentence,
)
from analyst_app.workflows.search.query import ProbeView
from analyst_app.workflows.search.score_text import both_names, score_text

_SCORING = "pair-scores"


class ScoresDialog(QDialog):
    """The open gallery is the reference. That scores were seen is logged in the case."""

    def __init__(
        self,
        session: Session,
        parent: QWidget,
        view: ProbeView,
        photo: Shown,
        judging: ReviewSession | None,
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("What the methods make of the two faces")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._judging, self._case = session, judging, session.case.current
        self.found: PairScores | None = None
        self.figure = label("Working it out…", wrap=True)
        self.warnings, self._table, self._pictures = Banner(), QGridLayout(), column()
        self._strangers = Card("Among strangers", self.figure)
        left = column(Card("Scores", self._table), self._strangers, self.warnings, None)
        both = row(left, self._pictures)
        both.setStretch(0, 2)
        both.setStretch(1, 3)
        caution = label(NO_VERDICT, "muted", wrap=True)
        below = row(caution, button("Close", self.reject), grow=caution)
        self.setLayout(column(both, below, grow=both, margin=theme.MARGIN))
        self.resize(1120, 660)
        searcher = session.gallery.searcher

        def work(progress: Progress) -> tuple[PairScores, list[FigureRow]]:
            if photo.original is None:
                raise Refusal(photo.problem)
            known = cut_face(photo.pixels, photo.landmarks)
            found = score_pair(view, known, photo.original.origin, searcher, progress)
            return found, pair_figures(face_of(view), known)

        session.jobs.start("Scoring the two faces", work, self._show, self._fail, key=_SCORING)
        self.finished.connect(lambda: session.jobs.cancel(_SCORING))

    def _fail(self, problem: str) -> None:
        self.figure.setText(problem)

    def _show(self, made: tuple[PairScores, list[FigureRow]]) -> None:
        found, figures = made
        self.found, judging, case = found, self._judging, self._session.case.current
        if judging and case and case is self._case and case.writable:
            self._session.case.record(lambda case: judging.saw_scores(case, found))
        for line, (method, score) in enumerate(found.scores.items()):
            name = label(both_names(method))
            name.setToolTip(tooltip(summary(method)))
            self._table.addWidget(name, line, 0)
            self._table.addWidget(label(score_text(score)), line, 1, Qt.AlignmentFlag.AlignRight)
        gallery = found.provenance.gallery
        sentence = strangers_sentence(found.stranger_chance, found.strangers, gallery)
        advice = "" if gallery else " Open a gallery to use as one."
        self.figure.setText(sentence or found.why_no_figure + advice)
        if sentence:
            self._strangers.body.addWidget(_Histogram(found.others, found.scores[FUSED]))
        self.warnings.say("\n".join(found.warnings), "warning")
        for each in figures:
            self._pictures.addWidget(_figure_card(each), 1)


def _figure_card(figures: FigureRow) -> Card:
    pictures = row()
    for caption, pixels in figures.pictures.items():
        box, words = ImageBox(caption), label(caption, "caption")
        box.set_pixels(pixels)
        words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        pictures.addLayout(column(box, words, grow=box, gap=2), 1)
    return Card(figures.title, pictures, label(figures.about, "caption", wrap=True), grow=pictures)


class _Histogram(QWidget):
    def __init__(self, others: tuple[float, ...], own: float) -> None:
        super().__init__()
        self.setAccessibleName("The strangers’ combined scores, and the known face’s")
        self.setFixedHeight(130)
        low, high = min(*others, own) - 0.5, max(*others, own) + 0.5
        self._counts = np.histogram(others, 48, (low, high))[0]
        self._own = (own - low) / (high - low)

    def paintEvent(self, event: QPaintEvent) -> None:
        area, counts = QRectF(self.rect()).adjusted(0, 18, 0, -18), self._counts
        step, x = area.width() / len(counts), area.width() * self._own
        with QPainter(self) as painter:
            for place in np.flatnonzero(counts).tolist():
                height = max(3.0, area.height() * counts[place] / counts.max())
                bar = QRectF(place * step, area.bottom() - height, step - 1, height)
                painter.fillRect(bar, theme.colour(theme.FAINT))
            painter.fillRect(
                QRectF(x - 1, area.top(), 2, area.height()), theme.colour(theme.ACCENT)
            )
            painter.setFont(theme.font(11))
            painter.setPen(theme.colour(theme.ACCENT))
            tag = QRectF(min(max(x - 40, 0), area.width() - 80), 0, 80, 16)
            painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, "Known face")
            painter.setPen(theme.colour(theme.MUTED))
            below = QRectF(0, area.bottom() + 2, area.width(), 16)
            painter.drawText(below, "The strangers’ combined scores, rising to the right")
