"""The aligned face, live, beside its quality notes and the adjustments."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QTabWidget, QWidget

from analyst_app.evidence.picture import Adjustments
from analyst_app.recognition.alignment import MASK, aligned
from analyst_app.recognition.arrays import Pixels
from analyst_app.recognition.notes import Note, quality_notes
from analyst_app.ui import theme
from analyst_app.ui.draft import Draft
from analyst_app.ui.jobs import Jobs
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, holder, row, scrolling
from analyst_app.ui.widgets.text import label, restyle, tooltip
from analyst_app.workflows.locate import cut_face

_PREVIEW = "aligned-face"
_RANGES = {"brightness": (-60, 60), "contrast": (30, 300), "gamma": (30, 300)}
"""In hundredths."""
_TOPICS = 4
_BLANK = np.where(MASK, 51, 38).astype(np.uint8)
"""The mask’s outline, standing in for a face."""


class _Slider(QSlider):
    """Tells when a change is finished, so that a held key makes one edit, not fifty."""

    settled = Signal()

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self._key_held = False
        self.setSingleStep(5)
        self.sliderReleased.connect(self.settled)
        self.valueChanged.connect(self._settle)

    def _settle(self) -> None:
        if not self.isSliderDown() and not self._key_held:
            self.settled.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        self._key_held = event.isAutoRepeat()
        super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if self._key_held and not event.isAutoRepeat():
            self._key_held = False
            self.settled.emit()


class AdjustPanel(QWidget):
    moving = Signal(object)
    settled = Signal(object)
    """Both carry `Adjustments`."""

    def __init__(self) -> None:
        super().__init__()
        self._base = Adjustments()
        self.sliders = {name: _Slider() for name in _RANGES}
        self._values = {name: label(role="caption") for name in _RANGES}
        grid = QGridLayout()
        grid.setColumnMinimumWidth(2, 32)
        for line, (name, slider) in enumerate(self.sliders.items()):
            slider.setRange(*_RANGES[name])
            slider.setAccessibleName(name.capitalize())
            slider.valueChanged.connect(self._moved)
            slider.settled.connect(self._settle)
            grid.addWidget(label(name.capitalize(), "caption"), line, 0)
            grid.addWidget(slider, line, 1)
            grid.addWidget(self._values[name], line, 2, Qt.AlignmentFlag.AlignRight)
        reset = button("Reset", self._reset, role="link")
        note = label("The original is never changed.", "caption")
        self.setLayout(column(grid, row(note, None, reset), None, gap=4))
        self.setContentsMargins(0, theme.GAP, 0, 0)
        self.show_adjustments(self._base)

    def show_adjustments(self, adjustments: Adjustments) -> None:
        self._base = adjustments
        for name, slider in self.sliders.items():
            slider.blockSignals(True)
            slider.setValue(round(100 * getattr(adjustments, name)))
            slider.blockSignals(False)
            self._values[name].setText(f"{getattr(adjustments, name):.2f}")

    def _chosen(self) -> Adjustments:
        brightness, contrast, gamma = (slider.value() / 100 for slider in self.sliders.values())
        return Adjustments(brightness, contrast, gamma, self._base.quarter_turns)

    def _moved(self) -> None:
        self.show_adjustments(self._chosen())
        self.moving.emit(self._base)

    def _settle(self) -> None:
        self.settled.emit(self._chosen())

    def _reset(self) -> None:
        self.settled.emit(Adjustments(quarter_turns=self._base.quarter_turns))


class FaceCard(Card):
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
        quality = holder(column(self._unmarked, grid, None, gap=0))
        quality.setContentsMargins(0, theme.GAP, 0, 0)
        self.tabs = QTabWidget()
        self.tabs.tabBar().setAccessibleName("Quality or adjustments")
        self.tabs.addTab(scrolling(quality), "Quality")
        self.tabs.addTab(self.adjust, "Adjust")
        self.body.addLayout(row(self.face, self.tabs, grow=self.tabs, gap=theme.MARGIN))
        self.body.setContentsMargins(theme.MARGIN, 4, theme.MARGIN, 6)
        self.setFixedHeight(152)
        self._show((None, []))

    def show_draft(self, draft: Draft | None) -> None:
        """Follow a drag as fast as faces can be cut, always ending on the latest."""
        earlier, self._wanted = self._wanted, draft
        if not (draft and draft.view and earlier and earlier.picture is draft.picture):
            self._jobs.cancel(_PREVIEW)
            self._begun = None
            self._show((None, []))
        self._catch_up()

    def _catch_up(self) -> None:
        draft = self._wanted
        if draft and draft is not self._begun and not self._jobs.running(_PREVIEW):
            self._begun = draft
            self._jobs.start(
                "", lambda progress: _inspect(draft), self._show, key=_PREVIEW, ended=self._catch_up
            )

    def _show(self, inspected: tuple[Pixels | None, list[Note]]) -> None:
        pixels, notes = inspected
        self.face.set_pixels(_BLANK if pixels is None else pixels)
        self._unmarked.setVisible(not notes)
        for (topic, text), note in zip(
            self.notes, notes or [Note("", "", False)] * _TOPICS, strict=True
        ):
            topic.setText(note.topic)
            text.setText(f"▲ {note.text}" if note.poor else note.text)
            restyle(text, "role", "warning" if note.poor else "")


def _inspect(draft: Draft) -> tuple[Pixels | None, list[Note]]:
    """Only the cut is adjusted: a whole 24-megapixel photo could not follow a slider."""
    if draft.landmarks is None:
        return None, []
    face = cut_face(draft.picture.pixels, draft.landmarks)
    size = face.pixels.shape[1], face.pixels.shape[0]
    face = replace(
        face,
        pixels=draft.adjustments.apply(face.pixels),
        landmarks=draft.adjustments.to_adjusted(face.landmarks, size),
    )
    return aligned(face), quality_notes(face)
