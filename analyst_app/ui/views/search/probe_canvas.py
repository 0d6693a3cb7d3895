"""The probe's photo, with the detector's proposals to pick from."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QPen

from analyst_app.faces.face import Landmarks, Point
from analyst_app.faces.placers import ANALYST
from analyst_app.session.draft import Draft
from analyst_app.ui import theme
from analyst_app.ui.widgets.marking import MarkingCanvas, draw_marker
from analyst_app.workflows.locate import Proposal

_REACH = 1.2
"""From a face's middle to its outline, in eye distances."""


def _middle(landmarks: Landmarks) -> Point:
    (x, y), (mouth_x, mouth_y) = landmarks.eye_centre, landmarks.mouth_or_typical
    return x + (mouth_x - x) / 3, y + (mouth_y - y) / 3


def _covers(landmarks: Landmarks, point: Point) -> bool:
    return math.dist(_middle(landmarks), point) <= _REACH * landmarks.size


class ProbeCanvas(MarkingCanvas):
    picked = Signal(object)
    """The `Proposal` that was clicked, or whose number was typed."""

    def __init__(self) -> None:
        super().__init__("Probe photo")
        self._draft: Draft | None = None
        self._proposals: list[Proposal] = []
        self._mouth: Point | None = None

    def show_proposed_mouth(self, mouth: Point | None) -> None:
        self._mouth = mouth
        self.update()

    def show_draft(self, draft: Draft | None, proposals: list[Proposal]) -> None:
        earlier, self._draft, self._proposals = self._draft, draft, proposals
        if draft is None:
            self.set_photo(None)
        elif draft is not earlier:  # Or a late proposal would snatch a marker in mid-drag.
            if earlier is None or earlier.picture is not draft.picture:
                self.set_photo(draft.picture.pixels, keep_viewport=_same_scene(earlier, draft))
            self.set_adjustments(draft.adjustments)
            self.set_points(draft.points)
        self.update()

    def _offered(self) -> list[tuple[int, Proposal]]:
        """The numbered proposals, apart from the face that is being marked."""
        return [
            (number, proposal)
            for number, proposal in enumerate(self._proposals, 1)
            if len(self.points) != 1
            and not any(_covers(proposal.landmarks, point) for point in self.points[:2])
        ]

    def click(self, point: Point) -> None:
        if self._marker_near(point) is None:
            hit = [face for _, face in self._offered() if _covers(face.landmarks, point)]
            if hit:
                self.picked.emit(min(hit, key=lambda f: math.dist(_middle(f.landmarks), point)))
                return
            if self._draft and self._draft.proposed:
                self.points = ()  # The detector chose the wrong thing: start again by hand.
        super().click(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        held = None if self._hold is None else self.active
        if held is not None and self._draft and self._draft.placed_by[held] != ANALYST:
            # A click on a proposed point says where it should have been.
            self._hold = QPointF()
            self._move(held, self.to_photo(event.position()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        typed = [face for number, face in self._offered() if event.text() == str(number)]
        if typed:
            self.picked.emit(typed[0])
        else:
            super().keyPressEvent(event)

    def paint_over(self, painter: QPainter) -> None:
        painter.setFont(theme.font(12, bold=True))
        for number, proposal in self._offered():
            half = max(_REACH * proposal.landmarks.size * self.viewport.zoom, 6)
            box = QRectF(0, 0, 2 * half, 2.4 * half)
            box.moveCenter(self.to_widget(_middle(proposal.landmarks)))
            shade = theme.colour(theme.WARNING if proposal.doubt else theme.ACCENT)
            outline = QPainterPath()
            outline.addRoundedRect(box, 4, 4)
            painter.strokePath(outline, QPen(theme.colour("black", 0.5), 3.5))
            painter.strokePath(outline, QPen(shade, 1.5))
            tab = QRectF(box.left() - 1, max(box.top() - 17, 0), 22, 18)
            painter.fillRect(tab, shade)
            painter.setPen(theme.colour(theme.WELL))
            painter.drawText(tab, Qt.AlignmentFlag.AlignCenter, str(number))
        if self._mouth and len(self.points) == 2:
            draw_marker(painter, self.to_widget(self._mouth), theme.MUTED, square=True)
        super().paint_over(painter)


def _same_scene(earlier: Draft | None, draft: Draft) -> bool:
    """Frames of one video keep the zoom, so that a face can be followed."""
    return (
        earlier is not None
        and earlier.picture.origin.sha256 == draft.picture.origin.sha256
        and earlier.picture.size == draft.picture.size
    )
