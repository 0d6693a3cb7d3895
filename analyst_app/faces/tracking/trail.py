"""One face while it is being followed."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.detection.detector import Detection
from analyst_app.faces.face import Landmarks
from analyst_app.faces.tracking.texture import place_of, resemblance, seek, texture
from analyst_app.faces.tracking.track import BEST_FRAMES, Sighting

_STEP_REACH, _STEP_SPEED, _LONGEST_STEP = 0.6, 10.0, 3.0
"""How far the next frame is searched: face sizes, plus so many a second, up to a limit."""
_REACH, _SPEED = 1.0, 8.0
"""The same for a face that was lost and is detected again."""
_ON_COURSE = 0.8
_GROWTH = 1.6
_LEAST_FIT, _LARGEST_DROP = 0.6, 0.2
"""One face fits about 0.95 from frame to frame. A sudden drop is a cut, or someone in front."""
_STILL_ITSELF, _ITSELF_AGAIN = 0.35, 0.7
"""The least resemblance to the last detection, of a face that was followed and of a lost one."""
_SAME_MOMENT = 0.4
"""Seconds within which two frames tell little more than one."""


@dataclass(frozen=True, eq=False)
class Find:
    """A face that the detector found in a frame."""

    frame: int
    seconds: float
    detection: Detection
    texture: Array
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

    def __init__(self, find: Find) -> None:
        self.sightings: list[Sighting] = []
        self.best: list[Find] = []
        self.began, self.finds, self.goes_on = find.seconds, 0, False
        self._velocity, self._steadiness = 0j, 0.9
        self._restart(find)

    @property
    def first(self) -> int:
        return self.sightings[0].frame or 0

    @property
    def is_followed(self) -> bool:
        return not self._lost

    @property
    def expected(self) -> Landmarks:
        """Where following last had it."""
        return _shifted(self.last.landmarks, self._place - place_of(self.last.landmarks))

    def follow(self, frame: int, seconds: float, grey: Pixels) -> None:
        if self._lost:
            return
        elapsed = max(seconds - self._seconds, 1e-3)
        reach = min(_STEP_REACH + _STEP_SPEED * elapsed, _LONGEST_STEP)
        place, fit = seek(self._texture, grey, self._heading(seconds), self._size, reach)
        inside = 0 <= place.real < grey.shape[1] and 0 <= place.imag < grey.shape[0]
        if not inside or fit < max(_LEAST_FIT, self._steadiness - _LARGEST_DROP):
            self._lost = True
            return
        self._velocity = (self._velocity + (place - self._place) / elapsed) / 2
        self._steadiness = (self._steadiness + fit) / 2
        self._place, self._seconds, self._texture = place, seconds, texture(grey, place, self._size)
        self._path.append((frame, place))

    def cost(self, find: Find) -> float:
        """Lower for a likelier continuation, and infinite for what may be someone else."""
        if not 1 / _GROWTH < find.landmarks.size / self._size < _GROWTH:
            return math.inf
        off = abs(self._heading(find.seconds) - place_of(find.landmarks)) / self._size
        if self._lost:
            reach = _REACH + _SPEED * min(find.seconds - self._seconds, 0.4)
            needed = max(_ITSELF_AGAIN, self._steadiness - _LARGEST_DROP)
        else:
            reach, needed = _ON_COURSE, _STILL_ITSELF
        if off > reach or (alike := resemblance(self.last.texture, find.texture)) < needed:
            return math.inf
        return 0.3 * off / reach - alike + 0.3 * self._lost

    def extend(self, find: Find) -> None:
        self._confirm(find)
        if self._lost:
            moved = place_of(find.landmarks) - place_of(self.last.landmarks)
            self._velocity = moved / max(find.seconds - self.last.seconds, 1e-3)
        self._restart(find)

    def hand_over(self, find: Find) -> "Trail":
        """End just before `find`, and give the trail that goes on from it."""
        self._confirm(find)
        self.goes_on = self.sightings[-1].frame == find.frame - 1
        rest = Trail(find)
        rest._velocity, rest._steadiness = self._velocity, self._steadiness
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
        self._seconds, self._texture, self._lost = find.seconds, find.texture, False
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
