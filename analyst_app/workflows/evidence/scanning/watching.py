"""Watch a stretch of video: detect faces a few times a second, and follow them in between."""

import math
from collections import defaultdict, deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from itertools import chain
from typing import TYPE_CHECKING

from analyst_app.base.parallel import map_ahead
from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Viewing
from analyst_app.faces.detection.detector import Detector
from analyst_app.faces.detection.dim_scenes import gain_for
from analyst_app.faces.face import Landmarks
from analyst_app.faces.tracking.motion import ChangeFinder, Window, apart
from analyst_app.faces.tracking.track import Sighting
from analyst_app.faces.tracking.tracker import Tracker
from analyst_app.faces.tracking.trail import Find, Trail
from analyst_app.workflows.evidence.scanning.looking import AROUND_A_FACE, Look

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video
    from analyst_app.evidence.video.sequence import PassingFrame

LOOKS_A_SECOND = 5
_FEWEST_LOOKS = 25
"""A short video is looked at more closely, down to every frame."""
_LOOKS_AHEAD = 4
"""Detected side by side. It is the same on any machine, since it decides what is searched."""
_MOST_BETWEEN = 12
"""Frames between two looks, which bounds the memory that slow motion takes."""
_STAGE = "Finding faces"

_Stretch = tuple[list["PassingFrame"], Look]
"""A look, after the frames that lead up to it."""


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
        self._interval = min(1 / LOOKS_A_SECOND, video.seconds(len(video) - 1) / _FEWEST_LOOKS) or 1
        self._known: dict[int | None, list[Landmarks]] = defaultdict(list)
        for seen in (seen for track in known for seen in track):
            if seen.frame is not None and seen.frame >= frames.start:
                self._known[seen.frame].append(seen.landmarks)
        self._tracker, self._changes = Tracker(), ChangeFinder()
        self._next, self._is_quiet = frames.start, False
        self._recent: deque[list[Window]] = deque(maxlen=_LOOKS_AHEAD)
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
        tracker, frames = self._tracker, self._frames

        def detect(stretch: _Stretch) -> tuple[_Stretch, list[Find]]:
            return stretch, stretch[1].finds(self._detector)

        with (
            closing(self._video.pass_through(frames, self._viewing, self._is_needed)) as passing,
            closing(map_ahead(detect, self._stretches(passing), _LOOKS_AHEAD)) as detected,
        ):
            for (between, look), finds in detected:
                progress(_STAGE, self._next - frames.start, len(frames))
                for frame in (*between, look.frame):
                    if tracker.is_following:
                        tracker.follow(frame.number, frame.seconds, frame.grey)
                new = [find for find in finds if not self._is_known(find)]
                over, self._next = tracker.update(look.frame.seconds, new), look.frame.number + 1
                yield over
        over, tracker.trails, self._next = tracker.trails, [], frames.stop
        yield over

    def _stretches(self, passing: Iterator["PassingFrame | int"]) -> Iterator[_Stretch]:
        between: list[PassingFrame] = []
        before: PassingFrame | None = None
        for frame in passing:
            if isinstance(frame, int):
                self._damaged.append(frame)
            elif (
                before
                and not self._is_due(frame.number, before.number)
                and len(between) < _MOST_BETWEEN
            ):
                between += [] if self._is_quiet else [frame]
            else:
                yield between, self._look(frame, before)
                between, before = [], frame

    def _look(self, frame: "PassingFrame", before: "PassingFrame | None") -> Look:
        is_thorough = (
            before is None
            or frame.number == before.number + 1  # Slow footage is hard to follow by.
            or int(frame.seconds) != int(before.seconds)
        )
        gain = gain_for(frame.grey)
        # The tracker is a few looks behind, and a face that it has yet to meet may stand still.
        self._recent.append(self._changes.changed(frame.grey, is_thorough, gain))
        expected = [trail.expected for trail in self._tracker.trails if trail.is_resting]
        around = (Window.around(landmarks, AROUND_A_FACE) for landmarks in expected)
        windows = apart(chain(around, *self._recent))
        self._is_quiet = not windows and not self._tracker.trails
        return Look(frame, windows, expected, is_thorough, gain)

    def _is_due(self, frame: int, after: int) -> bool:
        """The last frame is a look too, or what was followed up to it would stay unconfirmed."""
        now, then = (int(self._video.seconds(n) / self._interval + 1e-3) for n in (frame, after))
        return now != then or frame >= self._frames[-1]

    def _is_needed(self, frame: int) -> bool:
        return not self._is_quiet or self._is_due(frame, frame - 1)

    def _is_known(self, find: Find) -> bool:
        marks = find.landmarks
        return any(
            math.dist(marks.eye_centre, other.eye_centre) < max(marks.size, other.size)
            for other in self._known.get(find.frame, ())
        )
