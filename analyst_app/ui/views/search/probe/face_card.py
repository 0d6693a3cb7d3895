"""The aligned face, live, beside its quality notes and the adjustments."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QTabWidget

from analyst_app.base.arrays import Pixels
from analyst_app.faces.alignment import MASK, aligned
from analyst_app.faces.face import Point
from analyst_app.faces.quality_checks import QualityCheck, quality_checks
from analyst_app.session.draft import Draft
from analyst_app.session.jobs import Jobs
from analyst_app.ui import theme
from analyst_app.ui.views.search.probe.adjust import AdjustPanel
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, holder, row, scrolling
from analyst_app.ui.widgets.text import label, restyle, tooltip
from analyst_app.workflows.locate import cut_face
from analyst_app.workflows.search.cautions import MASK_NOTE

_PREVIEW = "aligned-face"
_TOPICS = 4
_BLANK = np.where(MASK, 51, 38).astype(np.uint8)
"""The mask’s outline, standing in for a face."""


class _Inspection(NamedTuple):
    pixels: Pixels | None = None
    notes: Sequence[QualityCheck] = ()
    proposed_mouth: Point | None = None


class FaceCard(Card):
    mouth_proposed = Signal(object)
    """Where the search will take an unmarked mouth to be, or None."""

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self._wanted: Draft | None = None
        self._begun: Draft | None = None
        self.face = ImageBox("Aligned face", 91, 105)
        self.face.setToolTip(tooltip("The face as the papers’ methods see it: level and scaled."))
        self.adjust = AdjustPanel()
        self.notes = [(label(role="caption"), label(wrap=True)) for _ in range(_TOPICS)]
        self._unmarked = label("Mark the eyes to see the face’s quality.", "caption", wrap=True)
        grid = QGridLayout()
        grid.setVerticalSpacing(3)
        grid.setHorizontalSpacing(theme.GAP)
        grid.setColumnStretch(1, 1)
        for line, (topic, text) in enumerate(self.notes):
            grid.addWidget(topic, line, 0, Qt.AlignmentFlag.AlignTop)
            grid.addWidget(text, line, 1)
            text.setFont(theme.font(12))
        self.mask_note = label(f"▲ {MASK_NOTE.topic}: {MASK_NOTE.text}", "warning", wrap=True)
        self.mask_note.setFont(theme.font(12))
        self.mask_note.hide()
        quality = holder(column(self._unmarked, self.mask_note, grid, None, gap=0))
        quality.setContentsMargins(0, theme.GAP, 0, 0)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Quality or adjustments")
        self.tabs.addTab(scrolling(quality), "Quality")
        self.tabs.addTab(self.adjust, "Adjust")
        self.body.addLayout(row(self.face, self.tabs, grow=self.tabs, gap=theme.MARGIN))
        self.body.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 6)
        self.setFixedHeight(152)
        self._show(_Inspection())

    def show_draft(self, draft: Draft | None) -> None:
        """Follow a drag as fast as faces can be cut, always ending on the latest."""
        earlier, self._wanted = self._wanted, draft
        if not (draft and draft.view and earlier and earlier.picture is draft.picture):
            self._jobs.cancel(_PREVIEW)
            self._begun = None
            self._show(_Inspection())
        self._catch_up()

    def _catch_up(self) -> None:
        draft = self._wanted
        if draft and draft is not self._begun and not self._jobs.running(_PREVIEW):
            self._begun = draft
            self._jobs.start(
                "", lambda progress: _inspect(draft), self._show, key=_PREVIEW, ended=self._catch_up
            )

    def _show(self, inspected: _Inspection) -> None:
        pixels, notes, mouth = inspected
        self.mouth_proposed.emit(mouth)
        self.face.set_pixels(_BLANK if pixels is None else pixels)
        self._unmarked.setVisible(not notes)
        for (topic, text), note in zip(
            self.notes, notes or [QualityCheck("", "", False)] * _TOPICS, strict=True
        ):
            topic.setText(note.topic)
            text.setText(f"▲ {note.text}" if note.poor else note.text)
            restyle(text, "role", "warning" if note.poor else "")


def _inspect(draft: Draft) -> _Inspection:
    """Only the cut is adjusted: a whole 24-megapixel photo could not follow a slider."""
    if draft.landmarks is None:
        return _Inspection()
    face = cut_face(draft.picture.pixels, draft.landmarks)
    mouth = None if draft.landmarks.mouth else face.photo_landmarks.mouth
    size = face.pixels.shape[1], face.pixels.shape[0]
    face = replace(
        face,
        pixels=draft.adjustments.apply(face.pixels),
        landmarks=draft.adjustments.to_adjusted(face.landmarks, size),
    )
    return _Inspection(aligned(face), quality_checks(face), mouth)
