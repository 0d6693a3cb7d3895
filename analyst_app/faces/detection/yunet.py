"""Shiqi Yu's YuNet, run over a pyramid because it sees only faces of about 10 to 300 pixels."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.detection.detector import Detection, ScaledPicture, distinct
from analyst_app.faces.face import Landmarks
from analyst_app.faces.placers import YUNET

_THRESHOLD, _OVERLAP = 0.6, 0.3
_STRIDES = (8, 16, 32)
_SURE_WIDTH = 24
"""The narrowest face that the network finds reliably."""
_STEP = 4
_WIDEST = 128
"""A wider face is left to the next level, so tiles need overlap only by this much."""
_TILE = 1024
_SMALL_PICTURE = 96
_LAST_LEVEL = 192
_MARGIN = 16


class YuNet:
    """Wu, Peng and Yu, 2023: "YuNet: a tiny millisecond-level face detector"."""

    name = YUNET

    def __init__(self, network: Callable[[Array], Arrays]) -> None:
        """`network` takes (1, 3, height, width) BGR to its outputs by name, from any thread."""
        self._network = network

    def detect(self, pixels: Pixels, smallest: float, progress: Progress) -> list[Detection]:
        found = []
        windows = list(_windows(pixels, smallest))
        for window, widest in tracked(windows, "Finding faces", progress):
            for row in self._run(window.pixels):
                if max(row[2:4]) <= widest:
                    marks = _landmarks(row).moved(window.scale, window.offset)
                    found.append(Detection(marks, float(row[14])))
        return distinct(found)

    def _run(self, pixels: Pixels) -> Array:
        """A row for each face: box, eyes, nose, mouth corners and score."""
        height, width = pixels.shape[:2]
        padded = (side + -side % _STRIDES[-1] for side in (height, width))
        planes = np.zeros((1, 3, *padded), np.float32)
        for plane, colour in zip(planes[0, ::-1], cv2.split(pixels), strict=True):
            plane[:height, :width] = colour
        outputs = self._network(planes)
        rows = np.concatenate([_rows(outputs, stride, planes.shape[3]) for stride in _STRIDES])
        boxes = rows[:, :4].astype(int).tolist()
        return rows[list(cv2.dnn.NMSBoxes(boxes, rows[:, 14].tolist(), _THRESHOLD, _OVERLAP))]


def _rows(outputs: Arrays, stride: int, width: int) -> Array:
    """Each cell of a grid proposes one face, measured in cells from its own corner."""
    classes, objects, boxes, points = (
        outputs[f"{name}_{stride}"][0] for name in ("cls", "obj", "bbox", "kps")
    )
    scores = np.sqrt(classes.clip(0, 1) * objects.clip(0, 1))
    cells = np.flatnonzero(scores >= _THRESHOLD)
    if not len(cells):
        return np.empty((0, 15))
    corners = np.column_stack(np.divmod(cells, width // stride)[::-1])
    sides = np.exp(boxes[cells, 2:])
    measures = [corners + boxes[cells, :2] - sides / 2, sides, points[cells] + np.tile(corners, 5)]
    return np.hstack([stride * np.hstack(measures), scores[cells]])


def _windows(pixels: Pixels, smallest: float) -> Iterator[tuple[ScaledPicture, float]]:
    """The pictures to run the network on, each with the widest face to accept from it."""
    zoom = max(_SURE_WIDTH / max(smallest, _SURE_WIDTH), _SMALL_PICTURE / max(pixels.shape[:2]))
    level = ScaledPicture(pixels).resized(zoom)
    while min(level.pixels.shape[:2]) > _LAST_LEVEL:
        yield from ((tile, _WIDEST) for tile in _tiles(level))
        level = level.resized(1 / _STEP)
    # The margin lets the network see a face that fills the frame.
    yield from ((tile, np.inf) for tile in _tiles(level.padded(_MARGIN, cv2.BORDER_CONSTANT)))


def _tiles(level: ScaledPicture) -> Iterator[ScaledPicture]:
    height, width = level.pixels.shape[:2]
    for top in range(0, max(1, height - _WIDEST), _TILE - _WIDEST):
        for left in range(0, max(1, width - _WIDEST), _TILE - _WIDEST):
            yield level.window(left, top, _TILE)


def _landmarks(row: Array) -> Landmarks:
    right_eye, left_eye, _, corner, other_corner = row[4:14].reshape(5, 2).astype(float)
    points = (right_eye, left_eye, (corner + other_corner) / 2)
    return Landmarks(*((float(x), float(y)) for x, y in points))
