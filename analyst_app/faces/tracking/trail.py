"""One face while it is being followed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.detection.detector import Detection
from analyst_app.faces.face import Landmarks
from analyst_app.faces.tracking.texture import Looks, place_of, seek
from analyst_app.faces.tracking.track import BEST_FRAMES, Sighting

_STEP_REACH, _STEP_SPEED, _LONGEST_STEP = 0.6, 10.0, 3.0
"""How far the next frame is searched: face sizes, plus so many a second, up to a limit."""
_REACH, _SPEED = 1.3, 6.0
"""The same for a face that was lost and is detected again."""
_RESTING = 3.0
"""Face sizes a second."""
_ON_COURSE = 0.8
_GROWTH = 1.6
_LEAST_FIT, _SURE_FIT, _SUDDEN_DROP = 0.4, 0.5, 0.3
"""One face fits about 0.9 from frame to frame. A drop may be blur, or someone in front."""
_CUT_MISFIT, _CUT_JUMP = 0.1, 4
"""A misfit of this much, plus so many times the usual one, may be a cut to someone else."""
_STILL_ITSELF, _ITSELF_AGAIN, _AFTER_A_CUT = (0.2, 0.65), (0.55, 0.8), 0.85
"""The least resemblance to the last detection: if surely followed, if not, and across a cut."""
_UNSEEN = (0.3, 1.0)
"""Seconds over which that rises, since the next in a queue soon stands on the same spot."""
_USUAL_GAP = 0.3
"""Unless surely followed, a face must also come this near to what is usual in its own trail."""
_SAME_MOMENT = 0.4
"""Seconds within which two frames tell little more than one."""


@dataclass(frozen=True, eq=False)
class Find:
    """A face that the detector found in a frame."""

    frame: int
    seconds: float
    detection: Detection
    looks: Looks
    quality: float
    surroundings: Pixels
    """RGB, with room to place the points better and then cut the head."""
    corner: tuple[int, int]
    """Of `surroundings`, in the frame."""

    @property
    def landmarks(self) -> Landmarks:
        return self.detection.landmarks


class Trail:
    """Frames between two detections count only if following led from one to the other."""

    last: Find
    _place: complex
    _size: float
    _seconds: float
    _texture: Array
    _lost: bool
    _sure: bool
    _cut: bool

    def __init__(self, find: Find) -> None:
        self.sightings: list[Sighting] = []
        self.best: list[Find] = []
        self.began, self.finds, self.goes_on = find.seconds, 0, False
        self._velocity, self._usual_fit, self._usual_resemblance = 0j, 0.92, np.full(2, 0.92)
        self._restart(find)

    @property
    def first(self) -> int:
        return self.sightings[0].frame or 0

    @property
    def is_followed(self) -> bool:
        return not self._lost

    @property
    def is_resting(self) -> bool:
        """Whether it may move too little to change the picture."""
        return abs(self._velocity) < _RESTING * self._size

    @property
    def expected(self) -> Landmarks:
        """Where following last had it."""
        return _shifted(self.last.landmarks, self._place - place_of(self.last.landmarks))

    def follow(self, frame: int, seconds: float, grey: Pixels) -> None:
        if self._lost:
            return
        elapsed = max(seconds - self._seconds, 1e-3)
        reach = min(_STEP_REACH + _STEP_SPEED * elapsed, _LONGEST_STEP)
        place, fit, texture = seek(self._texture, grey, self._heading(seconds), self._size, reach)
        inside = 0 <= place.real < grey.shape[1] and 0 <= place.imag < grey.shape[0]
        self._cut |= 1 - fit > _CUT_MISFIT + _CUT_JUMP * (1 - self._usual_fit)
        self._sure &= not self._cut
        if not inside or fit < _LEAST_FIT:
            self._lost, self._sure = True, False
            return
        self._velocity = (self._velocity + (place - self._place) / elapsed) / 2
        self._sure &= fit >= max(_SURE_FIT, self._usual_fit - _SUDDEN_DROP)
        self._usual_fit = (self._usual_fit + fit) / 2
        self._place, self._seconds, self._texture = place, seconds, texture
        self._path.append((frame, place))

    def cost(self, find: Find) -> float:
        """Lower for a likelier continuation, and infinite for what may be someone else."""
        if not 1 / _GROWTH < find.landmarks.size / self._size < _GROWTH:
            return math.inf
        off = abs(self._heading(find.seconds) - place_of(find.landmarks)) / self._size
        if off > _REACH + _SPEED * min(find.seconds - self._seconds, 0.4):
            return math.inf
        parts = self.last.looks.resemblance(find.looks)
        alike = float(parts.mean())
        unseen = find.seconds - self.last.seconds
        if self._sure and off <= _ON_COURSE:
            is_itself = bool(alike >= np.interp(unseen, _UNSEEN, _STILL_ITSELF))
        else:
            needed = _AFTER_A_CUT if self._cut else np.interp(unseen, _UNSEEN, _ITSELF_AGAIN)
            is_itself = bool(alike >= needed and all(parts >= self._usual_resemblance - _USUAL_GAP))
        return 0.2 * off - alike if is_itself else math.inf

    def extend(self, find: Find) -> None:
        self._confirm(find)
        alike = self.last.looks.resemblance(find.looks)
        self._usual_resemblance = (self._usual_resemblance + alike) / 2
        if self._lost:
            moved = place_of(find.landmarks) - place_of(self.last.landmarks)
            self._velocity = moved / max(find.seconds - self.last.seconds, 1e-3)
        self._restart(find)

    def hand_over(self, find: Find) -> "Trail":
        """End just before `find`, and give the trail that goes on from it."""
        self._confirm(find)
        self.goes_on = self.sightings[-1].frame == find.frame - 1
        rest = Trail(find)
        rest._velocity = self._velocity
        return rest

    def _heading(self, seconds: float) -> complex:
        return self._place + self._velocity * min(seconds - self._seconds, 0.4)

    def _confirm(self, find: Find) -> None:
        """List the frames that were followed, with their drift spread between the detections."""
        if self._lost:
            return
        start, end = self.last, find
        before = _shifted(start.landmarks, -place_of(start.landmarks))
        after = _shifted(end.landmarks, -self._place)
        for frame, place in self._path[:-1]:
            share = (frame - start.frame) / (end.frame - start.frame)
            self.sightings.append(Sighting(frame, _shifted(_between(before, after, share), place)))

    def _restart(self, find: Find) -> None:
        self.last, self.finds = find, self.finds + 1
        self.sightings.append(Sighting(find.frame, find.landmarks))
        self.best = _spread([*self.best, find])
        self._place, self._size = place_of(find.landmarks), find.landmarks.size
        self._seconds, self._texture, self._lost = find.seconds, find.looks.texture, False
        self._sure, self._cut = True, False
        self._path: list[tuple[int, complex]] = []


def _spread(finds: Sequence[Find]) -> list[Find]:
    """The best few, where one that is close in time to a better one counts for less."""
    chosen: list[Find] = []

    def worth(find: Find) -> float:
        gap = min((abs(find.seconds - other.seconds) for other in chosen), default=math.inf)
        return find.quality * (1 - 0.5 * math.exp(-gap / _SAME_MOMENT))

    for _ in finds[:BEST_FRAMES]:
        chosen.append(max((find for find in finds if find not in chosen), key=worth))
    return chosen


def _shifted(landmarks: Landmarks, by: complex) -> Landmarks:
    return landmarks.moved(1, (by.real, by.imag))


def _between(one: Landmarks, other: Landmarks, share: float) -> Landmarks:
    right, left, mouth = (
        (x1 + share * (x2 - x1), y1 + share * (y2 - y1))
        for (x1, y1), (x2, y2) in zip(one.points, other.points, strict=True)
    )
    return replace(one, right_eye=right, left_eye=left, mouth=mouth)
