"""Night and haze leave so few grey levels that a detector, or a search for change, sees nothing."""

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress
from analyst_app.faces.detection.detector import Detection, Detector, distinct

_SAMPLES = 48
"""Along the shorter side."""
_BULK = (5, 95)
"""Percentiles, so that a lamp or a burnt-in clock does not pass for a well-lit scene."""
_DIM_RANGE, _GOOD_RANGE, _GOOD_SHADOWS = 80, 160, 30
_MOST_GAIN = 8


def gain_for(scene: Pixels) -> float:
    """What gives a grey or RGB scene an ordinary contrast: 1 unless it is dim."""
    shadows, highlights = _levels(scene)
    spread = max(highlights - shadows, 1)
    return 1 if spread >= _DIM_RANGE else min(_GOOD_RANGE / spread, _MOST_GAIN)


def detect_in_any_light(
    detector: Detector, pixels: Pixels, gain: float, smallest: float, progress: Progress
) -> list[Detection]:
    """Also with no gain, since a lit face in a dark scene, or a photo on a page, would burn out."""
    found = detector.detect(pixels, smallest, progress)
    if gain == 1:
        return found
    stretched = cv2.addWeighted(pixels, gain, pixels, 0, _GOOD_SHADOWS - gain * _levels(pixels)[0])
    return distinct([*found, *detector.detect(stretched, smallest, progress)])


def _levels(pixels: Pixels) -> tuple[float, float]:
    step = max(1, min(pixels.shape[:2]) // _SAMPLES)
    shadows, highlights = np.percentile(np.atleast_3d(pixels[::step, ::step]).mean(2), _BULK)
    return float(shadows), float(highlights)
