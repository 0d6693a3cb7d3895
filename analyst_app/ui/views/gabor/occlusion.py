"""The occlusion map: which regions of the probe drive the chosen candidate's score."""

from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage

from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.views.explain import shading
from analyst_app.ui.views.explain.figure import Figure, colour_key
from analyst_app.ui.views.gabor.scene import occlusion_map
from analyst_app.ui.widgets.layout import Card, holder, row
from analyst_app.ui.widgets.text import label

_JOB = "occlusion"
_ABOUT = (
    "Each region of the probe is blurred in turn and the candidate is scored again. Orange regions "
    "raise the score; blue ones lower it. The colours are scaled to this pair, so every candidate "
    "has some of them: they show where the score comes from, not that it is high."
)


class OcclusionPanel(Card):
    def __init__(self, session: Session) -> None:
        super().__init__("What drives the score")
        self._session = session
        self._answered = True
        self.figure = Figure("Occlusion map", _ABOUT)
        self.note = label(role="muted", wrap=True)
        self.note.setAlignment(Qt.AlignmentFlag.AlignCenter)
        ramp = shading.tinted(np.full((1, 64), 160, np.uint8), np.linspace(-1, 1, 64)[None])
        self._key = holder(row(None, colour_key("lowers", to_image(ramp), "raises"), None))
        self.title.setMinimumHeight(34)
        self.body.addWidget(self.figure, 1)
        self.body.addWidget(self.note, 1)
        self.body.addWidget(self._key)
        self.body.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, theme.GAP)

    def refresh(self) -> None:
        session = self._session
        searcher, result = session.gallery.searcher, session.candidates.result
        candidate = session.candidates.selected and session.candidates.selected.known
        self.stop()
        if not session.review.allows_scores:
            self._say("The occlusion map is hidden in blind review.")
        elif not (searcher and result and candidate):
            self._say("The occlusion map needs the gallery that was searched.")
        else:
            self._say("Hiding each region in turn…")
            self._answered = False
            work = partial(occlusion_map, searcher, result, candidate)
            session.jobs.start(
                "Mapping the score", work, self._show, self._say, key=_JOB, ended=self._ended
            )

    def stop(self) -> None:
        self._session.jobs.cancel(_JOB)

    def _ended(self) -> None:
        if not (self._answered or self._session.jobs.running(_JOB)):
            self._say("The occlusion map was cancelled.")

    def _say(self, words: str) -> None:
        self._answered = True
        self.note.setText(words)
        self.figure.display(None)
        self._arrange(mapped=False)

    def _show(self, found: tuple[str, QImage]) -> None:
        self._answered = True
        method, image = found
        self.figure.display(image, f"Occlusion map, by {method}")
        self._arrange(mapped=True)

    def _arrange(self, mapped: bool) -> None:
        self.figure.setVisible(mapped)
        self._key.setVisible(mapped)
        self.note.setVisible(not mapped)
