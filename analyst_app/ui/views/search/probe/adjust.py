"""Brightness, contrast and gamma."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QGridLayout, QSlider, QWidget

from analyst_app.evidence.picture import Adjustments
from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import label

_RANGES = {"brightness": (-60, 60), "contrast": (30, 300), "gamma": (30, 300)}
"""In hundredths."""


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
