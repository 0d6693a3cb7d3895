"""A frame with the case's faces outlined, on which a missed face can be marked."""

from dataclasses import dataclass

from PySide6.QtCore import QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter

from analyst_app.faces.face import Landmarks, Point
from analyst_app.ui import theme
from analyst_app.ui.widgets.canvas import PhotoCanvas
from analyst_app.ui.widgets.marking import MarkingCanvas
from analyst_app.ui.widgets.outlines import draw_outline, outline_of


@dataclass(frozen=True)
class OutlinedFace:
    track: int
    landmarks: Landmarks
    tag: str
    followed: bool


class FrameCanvas(MarkingCanvas):
    picked = Signal(int)
    """The track whose outline was clicked."""

    def __init__(self) -> None:
        super().__init__("The frame")
        self.faces: list[OutlinedFace] = []
        self.marking = False
        self.set_marking(False)

    def set_marking(self, marking: bool) -> None:
        self.marking = marking
        self.setCursor(Qt.CursorShape.CrossCursor if marking else Qt.CursorShape.ArrowCursor)
        self.set_points(())

    def box_of(self, face: OutlinedFace) -> QRectF:
        return outline_of(self, face.landmarks)

    def click(self, point: Point) -> None:
        if self.marking:
            super().click(point)
            return
        under = (each for each in self.faces if self.box_of(each).contains(self.to_widget(point)))
        if face := min(under, key=lambda each: each.landmarks.size, default=None):
            self.picked.emit(face.track)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        (MarkingCanvas if self.marking else PhotoCanvas).keyPressEvent(self, event)

    def paint_over(self, painter: QPainter) -> None:
        for face in sorted(self.faces, key=lambda each: each.followed):
            shade = theme.ACCENT if face.followed else theme.MUTED
            draw_outline(painter, self.box_of(face), face.tag, shade)
        if self.marking:
            super().paint_over(painter)
