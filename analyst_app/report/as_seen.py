"""A picture as a reviewer had it on screen: adjusted, turned, and perhaps mirrored."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from analyst_app.base.arrays import Pixels
from analyst_app.evidence.picture import Adjustments
from analyst_app.faces.face import Landmarks, Point
from analyst_app.report import text_layout as styles
from analyst_app.report.drawing import Labelled, draw, head_box
from analyst_app.report.text_layout import Style, TextLines
from analyst_app.storage.case.records import Look
from analyst_app.workflows.locate import Locator

_HEAD, _FACE, _FEATURES = (1.6, 2.25), (1.15, 1.5), (0.85, 1.2)
"""Half the width and height of an oval, in eye distances."""
_BLANK = tuple(bytes.fromhex(styles.TINT[1:]))


@dataclass(frozen=True, eq=False)
class AsSeen:
    """Every point is in the pixels of the untouched picture."""

    pixels: Pixels
    landmarks: Landmarks
    marks: Sequence[Labelled] = ()
    look: Look | None = None
    corners: Sequence[Point] = ()
    """Of the part to show. With none, the head."""
    alone: bool = False
    """Whether to blank out everything but this head."""


def draw_seen(painter: QPainter, area: QRectF, seen: AsSeen) -> None:
    adjustments = seen.look.adjustments.live() if seen.look else Adjustments()
    mirrored, size = bool(seen.look and seen.look.mirrored), seen.pixels.shape[1::-1]
    pixels = adjustments.apply(seen.pixels)

    def moved(point: Point) -> Point:
        x, y = adjustments.to_adjusted(Landmarks(point, point), size).left_eye
        return pixels.shape[1] - 1 - x if mirrored else x, y

    pixels = cv2.flip(pixels, 1) if mirrored else pixels
    at = Landmarks.ordered(*map(moved, seen.landmarks.points))
    marks = [(label, moved(point)) for label, point in seen.marks]
    part = head_box(at, marks)
    if seen.corners:
        outline = QPolygonF([QPointF(*moved(each)) for each in seen.corners])
        part = outline.boundingRect().toAlignedRect()
    if seen.alone:
        pixels, part = _alone(pixels, at)
    draw(painter, area, pixels, part, [it for it in marks if part.contains(*map(round, it[1]))])
    if mirrored:
        painter.fillRect(QRectF(area.x(), area.y(), area.width(), 14), QColor("#ffd60a"))
        words = TextLines("MIRRORED: left and right are swapped", Style(8, bold=True), area.width())
        words.draw(painter, area.x() + 4, area.y() + 1.5, range(1))


def _alone(pixels: Pixels, at: Landmarks) -> tuple[Pixels, QRect]:
    """Only an oval round the head is kept, less any other head that reaches into it."""
    keep = np.zeros(pixels.shape[:2], np.uint8)
    _oval(keep, at, _HEAD, 1)
    part = QRect(*cv2.boundingRect(keep))
    reach = round(4.5 * at.size)
    left, top = (max(0, round(each) - reach) for each in at.eye_centre)
    around = np.ascontiguousarray(pixels[top : top + 2 * reach, left : left + 2 * reach])
    found = Locator.load().find(around, smallest=at.size / 2)
    faces = (each.landmarks.moved(1, (left, top)) for each in found)
    others = [it for it in faces if math.dist(it.eye_centre, at.eye_centre) > 0.8 * at.size]
    # Where two heads overlap, the pixel goes to whoever's features are nearer.
    for theirs, own in ((_HEAD, _FACE), (_FACE, _FEATURES)):
        for other in others:
            _oval(keep, other, theirs, 0)
        _oval(keep, at, own, 1)
    alone: Pixels = np.where(keep[..., None], pixels, np.array(_BLANK, np.uint8))
    return alone, part


def _oval(mask: Pixels, at: Landmarks, radii: Point, value: int) -> None:
    eyes, mouth = np.array(at.eye_centre), np.array(at.mouth_or_typical)
    across, down = mouth - eyes
    angle = np.degrees(np.arctan2(-across, down))
    width, height = (2 * at.size * each for each in radii)
    cv2.ellipse(mask, (tuple(eyes + (mouth - eyes) / 4), (width, height), angle), value, -1)
