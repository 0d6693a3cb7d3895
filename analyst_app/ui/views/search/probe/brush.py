"""The brush that paints out what is not face, and its controls."""

import math

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QSlider, QWidget

from analyst_app.faces.face import Disc, Point
from analyst_app.ui.widgets.controls import action, action_button, button
from analyst_app.ui.widgets.layout import row
from analyst_app.ui.widgets.text import label

_SMALLEST, _USUAL, _LARGEST, _STEP = 4, 18, 60, 4
"""Radii in screen pixels, so that zooming in makes the brush finer."""
_SPACING = 0.4
"""Between a stroke's discs, in radii."""


def stroked(discs: tuple[Disc, ...], start: Point, end: Point, radius: float) -> tuple[Disc, ...]:
    """With a line of discs more. Going over the same place again adds nothing."""
    gap, painted = _SPACING * radius, list(discs)
    steps = max(1, math.ceil(2 * math.dist(start, end) / gap))
    for step in range(steps + 1):
        x, y = (a + (b - a) * step / steps for a, b in zip(start, end, strict=True))
        if not any(math.hypot(x - u, y - v) + radius < r + gap for u, v, r in reversed(painted)):
            painted.append((round(x, 2), round(y, 2), max(round(radius, 2), 0.01)))
    return tuple(painted)


class BrushBar(QWidget):
    """In sight only while painting."""

    changed = Signal(int)
    """The brush's radius on the screen; 0 once it is put down."""
    cleared = Signal()

    def __init__(self) -> None:
        super().__init__()
        tip = "Paint out what is not face, such as a mask, a hand or a caption"
        self.use = action(self, "Paint out what is not face", self._announce, "B", "brush", tip)
        self.use.setCheckable(True)
        self.clear = action(self, "Clear the paint", self.cleared.emit, "Shift+B")
        self.width_slider = QSlider(Qt.Orientation.Horizontal)
        self.width_slider.setRange(_SMALLEST, _LARGEST)
        self.width_slider.setValue(_USUAL)
        self.width_slider.setAccessibleName("Brush size")
        self.width_slider.valueChanged.connect(self._announce)
        self.menu_actions = [
            self.use,
            action(self, "Smaller brush", lambda: self._widen(-_STEP), "Ctrl+["),
            action(self, "Larger brush", lambda: self._widen(_STEP), "Ctrl+]"),
            self.clear,
        ]
        buttons = action_button(self.clear, text="Clear paint"), button("Done", self.put_down)
        size = label("Brush", "muted"), self.width_slider
        self.setLayout(row(*size, *buttons, grow=self.width_slider))

    def put_down(self) -> None:
        if self.use.isChecked():
            self.use.setChecked(False)
            self._announce()

    def _widen(self, by: int) -> None:
        self.width_slider.setValue(self.width_slider.value() + by)

    def _announce(self) -> None:
        self.changed.emit(self.width_slider.value() if self.use.isChecked() else 0)
