"""The Haar cascade that OpenCV ships: weaker than YuNet, but there from the start."""

import threading
from pathlib import Path

import cv2
import cv2.data

from analyst_app.progress import Progress
from analyst_app.recognition.arrays import Pixels
from analyst_app.recognition.face import Landmarks
from analyst_app.recognition.locating.detection import Detection, Level, distinct

_WINDOW = 20
_SMALL_PICTURE = 96
_LARGEST_PICTURE = 1600
_IN_BOX = Landmarks((0.31, 0.39), (0.69, 0.39), (0.5, 0.78))
"""Where the points usually lie in the cascade's box, as shares of its side."""


class Cascade:
    name = "cascade"

    def __init__(self) -> None:
        self._per_thread = threading.local()

    def detect(self, pixels: Pixels, smallest: float, progress: Progress) -> list[Detection]:
        progress("Finding faces", 0, 0)
        longest = max(pixels.shape[:2])
        zoom = min(_WINDOW / max(smallest, _WINDOW), _LARGEST_PICTURE / longest)
        level = Level(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY))
        level = level.resized(max(zoom, _SMALL_PICTURE / longest))
        level = level.padded(min(level.pixels.shape) // 8, cv2.BORDER_REPLICATE)
        boxes, votes = self._classifier().detectMultiScale2(level.pixels, 1.1, 2)
        return distinct(
            Detection(
                _IN_BOX.moved(float(side), (float(x), float(y))).moved(level.scale, level.offset),
                float(count / (count + 4)),
            )
            for (x, y, side, _), count in zip(boxes, votes, strict=True)
        )

    def _classifier(self) -> cv2.CascadeClassifier:
        if not hasattr(self._per_thread, "classifier"):
            # Read by us, since OpenCV cannot open a path that is not ASCII on Windows.
            text = Path(cv2.data.haarcascades, "haarcascade_frontalface_alt2.xml").read_text()
            storage = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
            self._per_thread.classifier = cv2.CascadeClassifier()
            self._per_thread.classifier.read(storage.getFirstTopLevelNode())
        classifier: cv2.CascadeClassifier = self._per_thread.classifier
        return classifier
