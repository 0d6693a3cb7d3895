"""Watch a stretch of video: detect faces a few times a second, and follow them in between."""

import math
from collections import defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Viewing
from analyst_app.faces.detection.detector import Detection, Detector
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.tracking.motion import ChangeFinder, Window, apart
from analyst_app.faces.tracking.texture import Looks, place_of, texture
from analyst_app.faces.tracking.track import Sighting, quality_of
from analyst_app.faces.tracking.tracker import Tracker
from analyst_app.faces.tracking.trail import Find, Trail

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video
    from analyst_app.evidence.video.sequence import PassingFrame

LOOKS_A_SECOND = 5
_FEWEST_LOOKS = 25
"""A short video is looked at more closely, down to every frame."""
_GLANCE_WIDTH, _GLANCE_SIZE = 48, 16
"""A glance shrinks the picture for faces this wide, and believes those of this size and up."""
_AROUND_A_FACE = 3.2
"""In face sizes from the eyes: what is searched again, and what is kept."""
_STAGE = "Finding faces"


class Watch:
    """One pass. A look is a frame in which the detector runs."""

    def __init__(
        self,
        video: "Video",
        frames: range,
        viewing: Viewing | None,
        detector: Detector,
        known: Sequence[Sequence[Sighting]],
    ) -> None:
        self._video, self._frames, self._detector = video, frames, detector
        self._viewing = viewing or Viewing()
        # Not from `frames`, so that a scan that resumes looks at the same frames.
        self._interval = min(1 / LOOKS_A_SECOND, video.seconds(len(video) - 1) / _FEWEST_LOOKS)
        self._known: dict[int | None, list[Landmarks]] = defaultdict(list)
        for seen in (seen for track in known for seen in track):
            if seen.frame is not None and seen.frame >= frames.start:
                self._known[seen.frame].append(seen.landmarks)
        self._tracker, self._changes = Tracker(), ChangeFinder()
        self._next, self._is_quiet = frames.start, False
        self._damaged: deque[int] = deque()

    @property
    def settled_before(self) -> int:
        """The first frame of any trail that is not yet over."""
        return min([self._next, *(trail.first for trail in self._tracker.trails)])

    def take_damaged(self, before: int) -> int:
        """How many frames before this one were damaged, leaving out those already counted."""
        count = sum(frame < before for frame in self._damaged)
        for _ in range(count):
            self._damaged.popleft()
        return count

    def trails(self, progress: Progress) -> Generator[list[Trail], None, None]:
        """After each look, the trails that are over."""
        tracker, frames, looked, glance = self._tracker, self._frames, None, False

        def report(*_: object) -> None:
            progress(_STAGE, self._next - frames.start, len(frames))

        with closing(self._video.pass_through(frames, self._viewing, self._is_needed)) as passing:
            for frame in passing:
                if isinstance(frame, int):
                    self._damaged.append(frame)
                    continue
                if tracker.is_following:
                    tracker.follow(frame.number, frame.seconds, frame.grey)
                tick = self._tick(frame.number)
                # The last frame too, or what was followed up to it would stay unconfirmed.
                if tick != looked or frame.number == frames[-1]:
                    report()
                    # Every second look is a glance, if frames are close enough to follow by.
                    glance = not glance and self._next < frame.number < frames[-1] and tick % 2 == 1
                    over = tracker.update(frame.seconds, self._look(frame, glance, report))
                    looked, self._next = tick, frame.number + 1
                    yield over
        over, tracker.trails, self._next = tracker.trails, [], frames.stop
        yield over

    def _tick(self, frame: int) -> int:
        return int(self._video.seconds(frame) / max(self._interval, 1e-3) + 1e-3)

    def _is_needed(self, frame: int) -> bool:
        if not self._is_quiet or frame >= self._frames[-1]:
            return True
        return self._tick(frame) != self._tick(frame - 1)

    def _look(self, frame: "PassingFrame", glance: bool, progress: Progress) -> list[Find]:
        around = [Window.around(trail.expected, _AROUND_A_FACE) for trail in self._tracker.trails]
        windows = apart([*self._changes.changed(frame.grey, not glance), *around])
        self._is_quiet = not windows
        finds = []
        for detection in self._detections(frame, windows, glance * _GLANCE_WIDTH, progress):
            if glance and detection.landmarks.size < _GLANCE_SIZE:
                continue
            if not self._is_known(frame.number, detection.landmarks):
                with suppress(Refusal):  # Its eyes are outside the picture.
                    finds.append(_find(frame, detection))
        return sorted(finds, key=lambda find: find.landmarks.eye_centre)

    def _detections(
        self, frame: "PassingFrame", windows: Sequence[Window], smallest: int, progress: Progress
    ) -> Iterator[Detection]:
        for window in windows:
            if (pixels := frame.part(window)).size:
                for found in self._detector.detect(
                    np.ascontiguousarray(pixels), smallest, progress
                ):
                    yield replace(found, landmarks=found.landmarks.moved(1, window[:2]))

    def _is_known(self, frame: int, landmarks: Landmarks) -> bool:
        return any(
            math.dist(landmarks.eye_centre, other.eye_centre) < max(landmarks.size, other.size)
            for other in self._known.get(frame, ())
        )


def _find(frame: "PassingFrame", detection: Detection) -> Find:
    marks = detection.landmarks
    window = Window.around(marks, _AROUND_A_FACE)
    pixels = frame.part(window).copy()
    inside = marks.moved(1, (-window.left, -window.top))
    replace(inside, mouth=None).check(pixels.shape[1], pixels.shape[0])
    looks = Looks.of(texture(frame.grey, place_of(marks), marks.size), pixels, inside)
    quality = quality_of(Face(pixels, inside).trimmed(), detection.confidence)
    return Find(frame.number, frame.seconds, detection, looks, quality, pixels, window[:2])
