"""The Haar cascades that OpenCV ships: weaker than YuNet, but there from the start."""

import threading
from collections.abc import Iterator
from pathlib import Path

import cv2
import cv2.data
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.detection.detector import Detection, ScaledPicture, distinct
from analyst_app.faces.face import Landmarks
from analyst_app.faces.placers import CASCADE

_FRONTAL, _PROFILE = "frontalface_alt2", "profileface"
_IN_BOX = {
    _FRONTAL: np.array([(0.32, 0.39), (0.68, 0.39), (0.5, 0.77)]),
    _PROFILE: np.array([(0.2, 0.42), (0.48, 0.42), (0.35, 0.79)]),
}
"""Where the eyes and mouth usually lie in each cascade's box, as shares of its side."""
_WINDOW = 20
_SMALL_PICTURE, _LARGEST_PICTURE, _SECOND_LOOK = 96, 1600, 96
_QUICK_STEP, _FINE_STEP = 0.18, 0.1
"""How much larger each window size is than the last."""
_HALF_SURE = 0.42
"""Votes times the step, since finer steps give a face more votes."""


class Cascade:
    """Boosted Haar features (Viola and Jones, 2001)."""

    name = CASCADE

    def __init__(self) -> None:
        self._per_thread = threading.local()

    def detect(self, pixels: Pixels, smallest: float, progress: Progress) -> list[Detection]:
        progress("Finding faces", 0, 0)
        longest = max(pixels.shape[:2])
        zoom = min(_WINDOW / max(smallest, _WINDOW), _LARGEST_PICTURE / longest)
        level = ScaledPicture(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
        level = level.resized(max(zoom, _SMALL_PICTURE / longest))
        padded = level.padded(min(*level.pixels.shape, 160) // 8, cv2.BORDER_REPLICATE)
        found = list(self._look(padded, _FRONTAL, np.eye(2, 3), _QUICK_STEP))
        if not any(each.confidence > 0.6 for each in found):
            found += self._second_look(level, progress)
        return distinct(found)

    def _second_look(self, level: ScaledPicture, progress: Progress) -> Iterator[Detection]:
        """For a large face that fills the frame, is tilted or is turned."""
        level = level.resized(_SECOND_LOOK / max(level.pixels.shape))
        level = level.padded(_SECOND_LOOK // 4, cv2.BORDER_REPLICATE)
        height, width = level.pixels.shape
        centre = (width / 2, height / 2)
        looks = [(_FRONTAL, cv2.getRotationMatrix2D(centre, tilt, 1)) for tilt in (0, -22, 22)]
        looks += [(_PROFILE, np.eye(2, 3)), (_PROFILE, np.array([[-1.0, 0, width - 1], [0, 1, 0]]))]
        for cascade, matrix in tracked(looks, "Finding faces", progress):
            yield from self._look(level, cascade, matrix, _FINE_STEP)

    def _look(
        self, level: ScaledPicture, cascade: str, matrix: Array, step: float
    ) -> Iterator[Detection]:
        """`matrix` takes the points of the picture that is searched to those of `level`."""
        grey = cv2.warpAffine(
            level.pixels,
            matrix,
            level.pixels.shape[::-1],
            flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP,
            borderMode=cv2.BORDER_REPLICATE,
        )
        boxes, votes = self._classifier(cascade).detectMultiScale2(grey, 1 + step, 1)
        for (x, y, side, _), count in zip(boxes, votes, strict=True):
            points = ((x, y) + side * _IN_BOX[cascade]) @ matrix[:, :2].T + matrix[:, 2]
            marks = Landmarks.ordered(*map(tuple, points.tolist()))
            confidence = float(count / (count + _HALF_SURE / step))
            yield Detection(marks.moved(level.scale, level.offset), confidence)

    def _classifier(self, cascade: str) -> cv2.CascadeClassifier:
        loaded: dict[str, cv2.CascadeClassifier] = vars(self._per_thread)
        if cascade not in loaded:
            # Read by us, since OpenCV cannot open a path that is not ASCII on Windows.
            text = Path(cv2.data.haarcascades, f"haarcascade_{cascade}.xml").read_text("utf-8")
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            loaded[cascade] = cv2.CascadeClassifier()
            loaded[cascade].read(storage.getFirstTopLevelNode())
        return loaded[cascade]
