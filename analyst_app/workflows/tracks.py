"""Find the faces in a stretch of video, group them into tracks, and keep each one's best frames."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.picture import Adjustments, DamagedFrame, Field, Picture
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Face
from analyst_app.faces.quality import resolution
from analyst_app.faces.tracking import TrackState, has_changed, match, outline
from analyst_app.workflows.locate import Locator, Proposal, cut_face

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

BEST_FRAMES = 5
MAX_TRACKS = 500
"""A scan stops here and says where, so that its memory has a bound."""
LOOKS_A_SECOND = 5
THUMBNAIL = (84, 98)

_FEWEST_LOOKS = 25
"""A short range is looked at more closely, down to every frame."""
_PATIENCE = 1.2
"""Seconds that a face may be hidden and still continue its track."""
_STAGE = "Finding faces"


@dataclass(frozen=True)
class Viewing:
    """The scan sees what the analyst sees: a sideways camera turned, a dark one brightened."""

    field: Field | None = None
    aspect: float | None = None
    adjustments: Adjustments = Adjustments()  # noqa: RUF009  It is frozen.


@dataclass(frozen=True)
class Sighting:
    frame: int
    proposal: Proposal
    """In the adjusted picture."""
    quality: float


@dataclass(frozen=True, eq=False)
class Track:
    """One face, followed through time."""

    first: int
    last: int
    sightings: int
    best: tuple[Sighting, ...]
    """Best first."""
    thumbnail: Pixels


@dataclass(frozen=True)
class Scan:
    tracks: list[Track]
    """In order of appearance."""
    viewing: Viewing
    stopped_at: int | None = None
    """The frame where `MAX_TRACKS` was reached."""
    damaged: int = 0
    """Frames that could not be decoded."""


def open_video(path: Path, progress: Progress = silent) -> "Video":
    from analyst_app.evidence.video import Video

    return Video(path, progress)


def find_tracks(
    path: Path,
    frames: range | None = None,
    viewing: Viewing | None = None,
    progress: Progress = silent,
) -> Scan:
    """Scan `frames`, or the whole video. It has its own reader, so the viewer stays free."""
    locator, tracker, damaged = Locator.load(), _Tracker(), 0
    empty_scene = None
    with open_video(path, progress) as video:
        frames = range(len(video)) if frames is None else frames
        viewing = viewing or Viewing(video.default_field)
        for frame in _looks(video, frames):

            def report(*_: object, done: int = frame - frames.start) -> None:
                progress(_STAGE, done, len(frames))

            report()
            if len(tracker.tracks) >= MAX_TRACKS:
                return Scan(tracker.tracks, viewing, frame, damaged)
            try:
                picture = video.picture(frame, viewing.field, viewing.aspect, report)
            except DamagedFrame:
                damaged += 1
                continue
            pixels = viewing.adjustments.apply(picture.pixels)
            # Most surveillance is an empty scene, and detection is nearly all of the cost.
            view = outline(pixels)
            if empty_scene is None or has_changed(empty_scene, view):
                proposals = locator.find(pixels, report)
                tracker.add(frame, video.seconds(frame), pixels, proposals)
                empty_scene = None if tracker.following else view
    return Scan(tracker.tracks, viewing, None, damaged)


def best_views(
    video: "Video", scan: Scan, track: Track, count: int = BEST_FRAMES, progress: Progress = silent
) -> list[tuple[Picture, Proposal]]:
    """A track's best frames, best first, with their points in the unadjusted pictures."""
    best, viewing = track.best[:count], scan.viewing
    pictures = {
        frame: video.picture(frame, viewing.field, viewing.aspect)
        for frame in tracked(sorted(sighting.frame for sighting in best), "", progress)
    }
    views = []
    for sighting in best:
        picture, proposal = pictures[sighting.frame], sighting.proposal
        landmarks = viewing.adjustments.to_original(proposal.landmarks, picture.size)
        views.append((picture, replace(proposal, landmarks=landmarks)))
    return views


def _looks(video: "Video", frames: range) -> Iterator[int]:
    """Frames evenly spaced in time, which holds for recorders whose rate varies."""
    span = video.seconds(frames[-1]) - video.seconds(frames[0])
    interval = min(1 / LOOKS_A_SECOND, span / _FEWEST_LOOKS)
    frame = frames.start
    while frame < frames.stop:
        yield frame
        frame = max(frame + 1, video.frame_at(video.seconds(frame) + interval))


@dataclass
class _Tracker:
    tracks: list[Track] = field(default_factory=list)
    _in_view: dict[int, TrackState] = field(default_factory=dict)
    """The latest state of each track that may yet continue, by the track's index."""

    @property
    def following(self) -> bool:
        return bool(self._in_view)

    def add(self, frame: int, seconds: float, pixels: Pixels, proposals: list[Proposal]) -> None:
        faces = [cut_face(pixels, proposal.landmarks) for proposal in proposals]
        states = [TrackState.of(face, seconds) for face in faces]
        self._in_view = {
            index: state
            for index, state in self._in_view.items()
            if seconds - state.seconds <= _PATIENCE
        }
        in_view = list(self._in_view)
        pairs = match(list(self._in_view.values()), states)
        for at, (proposal, face, state) in enumerate(zip(proposals, faces, states, strict=True)):
            sighting = Sighting(frame, proposal, _quality(face, proposal))
            if at in pairs:
                index = in_view[pairs[at]]
                self.tracks[index] = _extended(self.tracks[index], sighting, face)
                self._in_view[index] = state.after(self._in_view[index])
            else:
                self._in_view[len(self.tracks)] = state
                self.tracks.append(Track(frame, frame, 1, (sighting,), portrait(face, *THUMBNAIL)))


def _extended(track: Track, sighting: Sighting, face: Face) -> Track:
    best = sorted((*track.best, sighting), key=lambda seen: -seen.quality)[:BEST_FRAMES]
    thumbnail = portrait(face, *THUMBNAIL) if best[0] is sighting else track.thumbnail
    return Track(track.first, sighting.frame, track.sightings + 1, tuple(best), thumbnail)


def _quality(face: Face, proposal: Proposal) -> float:
    """Real detail counts most, then facing the camera, then the detector's confidence."""
    frontal = face.landmarks.eye_distance / face.landmarks.size
    trust = math.sqrt(proposal.confidence) * (0.5 if proposal.doubt else 1)
    return resolution(face) * frontal * frontal * trust
