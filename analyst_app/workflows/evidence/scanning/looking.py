"""One look: run the detector on some windows of a frame."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.faces.detection.detector import Detection, Detector, distinct
from analyst_app.faces.detection.dim_scenes import detect_in_any_light
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.tracking.motion import Window, apart
from analyst_app.faces.tracking.texture import Looks, place_of, texture
from analyst_app.faces.tracking.track import quality_of
from analyst_app.faces.tracking.trail import Find

if TYPE_CHECKING:
    from analyst_app.evidence.video.sequence import PassingFrame

AROUND_A_FACE = 3.2
"""In face sizes from the eyes: what is searched again, and what is kept."""
_WIDE, _GLANCE_WIDTH, _SMALL_SIZE = 60_000, 48, 16
"""Unless a look is thorough, a window of more pixels is shrunk to suit faces of this width. Those
that then turn up below this size are checked unshrunk."""


@dataclass(frozen=True, eq=False)
class Look:
    frame: "PassingFrame"
    windows: Sequence[Window]
    expected: Sequence[Landmarks]
    """Where faces were resting a moment ago."""
    is_thorough: bool
    gain: float
    """What the whole frame needs, if it is dim."""

    def finds(self, detector: Detector) -> list[Find]:
        """From left to right."""
        finds = []
        for detection in sorted(self._detections(detector), key=lambda d: d.landmarks.eye_centre):
            with suppress(Refusal):  # Its eyes are outside the picture.
                finds.append(self._find(detection))
        return finds

    def _detections(self, detector: Detector) -> list[Detection]:
        wide = [it for it in self.windows if it.area > _WIDE and not self.is_thorough]
        glimpsed = list(self._detected(detector, wide, _GLANCE_WIDTH))
        hints = (*(each.landmarks for each in glimpsed), *self.expected)
        near = [
            Window.around(hint, AROUND_A_FACE) for hint in hints if wide and hint.size < _SMALL_SIZE
        ]
        narrow = apart([*near, *(it for it in self.windows if it not in wide)])
        large = [each for each in glimpsed if each.landmarks.size >= _SMALL_SIZE]
        return distinct([*large, *self._detected(detector, narrow, 0)])

    def _detected(
        self, detector: Detector, windows: Sequence[Window], smallest: int
    ) -> Iterator[Detection]:
        for window in windows:
            if (pixels := np.ascontiguousarray(self.frame.part(window))).size:
                for found in detect_in_any_light(detector, pixels, self.gain, smallest, silent):
                    yield replace(found, landmarks=found.landmarks.moved(1, window[:2]))

    def _find(self, detection: Detection) -> Find:
        frame, marks = self.frame, detection.landmarks
        window = Window.around(marks, AROUND_A_FACE)
        pixels = frame.part(window).copy()
        inside = marks.moved(1, (-window.left, -window.top))
        replace(inside, mouth=None).check(pixels.shape[1], pixels.shape[0])
        looks = Looks.of(texture(frame.grey, place_of(marks), marks.size), pixels, inside)
        quality = quality_of(Face(pixels, inside).trimmed(), detection.confidence)
        return Find(frame.number, frame.seconds, detection, looks, quality, pixels, window[:2])
