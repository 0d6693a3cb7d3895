"""Two maps of the score: how alike each patch is, and which regions of the probe drive it."""

import numpy as np
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage, QResizeEvent
from PySide6.QtWidgets import QBoxLayout

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress
from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.explain.figure import Figure, colour_key
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.explain import shading
from analyst_app.workflows.explain.gabor_pictures import ABOUT_SIMILARITY
from analyst_app.workflows.explain.occlusion import ABOUT_OCCLUSION
from analyst_app.workflows.search.score_text import plain_name

_JOB = "occlusion"
_WORDS = QSize(215, 125)
"""The room that the words need beside the picture, and below it."""


class _MapCard(Card):
    """A picture with a title, a sentence and a colour key: beside it, or in a tall card below."""

    def __init__(self, title: str, figure: Figure, key: tuple[str, Pixels, str]) -> None:
        super().__init__()
        self.figure, self.note = figure, label(role="caption", wrap=True)
        self._key = holder(row(colour_key(key[0], to_image(key[1]), key[2]), None))
        words = column(label(title, "heading", wrap=True), self.note, None, self._key, gap=4)
        self._parts = row(figure, words, grow=figure, gap=theme.MARGIN)
        self.body.addLayout(self._parts)
        self.body.setContentsMargins(theme.GAP, theme.GAP, theme.GAP, theme.GAP)
        self.setAccessibleName(title)

    def say(self, words: str, mapped: bool = False) -> None:
        self.note.setText(words)
        self.figure.setVisible(mapped)
        self._key.setVisible(mapped)

    def resizeEvent(self, event: QResizeEvent) -> None:
        beside = min(self.height() - 2 * theme.GAP, self.width() - _WORDS.width())
        above = min(self.height() - _WORDS.height(), self.width() - 2 * theme.GAP)
        tall, ways = above > beside, QBoxLayout.Direction
        self._parts.setDirection(ways.TopToBottom if tall else ways.LeftToRight)
        self.figure.setMinimumWidth(60 if tall else max(60, beside))
        self.figure.setMaximumWidth(self.width() if tall else max(60, beside))


class SimilarityPanel(_MapCard):
    def __init__(self, figure: Figure) -> None:
        ramp = shading.heat(np.linspace(0, 1, 64)[None], 0, 1)
        super().__init__("Local similarity", figure, ("unlike", ramp, "alike"))

    def allow(self, allowed: bool) -> None:
        self.say(ABOUT_SIMILARITY if allowed else "This map is hidden in blind review.", allowed)


class OcclusionPanel(_MapCard):
    def __init__(self, session: Session) -> None:
        ramp = shading.tinted(np.full((1, 64), 160, np.uint8), np.linspace(-1, 1, 64)[None])
        super().__init__("What drives the score", Figure(""), ("lowers", ramp, "raises"))
        self.figure.setAccessibleName("Occlusion map")
        self._session = session
        self._answered = True

    def refresh(self) -> None:
        session = self._session
        searcher, result = session.gallery.searcher, session.candidates.result
        candidate = session.candidates.selected and session.candidates.selected.known
        self.stop()
        if not session.review.allows_scores:
            self._refuse("This map is hidden in blind review.")
        elif not (searcher and result and candidate):
            self._refuse("This map needs the gallery that was searched.")
        else:
            self._refuse("Hiding each region in turn…")
            self._answered = False

            def work(progress: Progress) -> tuple[str, QImage]:
                found = searcher.occlusion(result, candidate, progress)
                return found.method, to_image(found.stained())

            session.jobs.start(
                "Mapping the score", work, self._show, self._refuse, key=_JOB, ended=self._ended
            )

    def stop(self) -> None:
        self._session.jobs.cancel(_JOB)

    def _ended(self) -> None:
        if not (self._answered or self._session.jobs.running(_JOB)):
            self._refuse("The map was cancelled.")

    def _refuse(self, words: str) -> None:
        self._answered = True
        self.figure.display(None)
        self.say(words)

    def _show(self, found: tuple[str, QImage]) -> None:
        self._answered = True
        method, image = found
        self.figure.display(image)
        self.say(f"{ABOUT_OCCLUSION} Method: {plain_name(method)}.", mapped=True)
