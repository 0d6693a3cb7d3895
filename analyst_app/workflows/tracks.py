"""The faces in a stretch of video, for the analyst to pick a probe from."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from analyst_app.base.arrays import Pixels
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.picture import Picture, Viewing
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Landmarks
from analyst_app.faces.tracking.track import BEST_FRAMES, Sighting, Track
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.locate import Locator

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

THUMBNAIL = (84, 98)


@dataclass(frozen=True, eq=False)
class ListedTrack:
    """A track without its faces' pixels, so that a long scan stays small."""

    first: int
    last: int
    sightings: int
    best: tuple[Sighting, ...]
    """Best first, in the adjusted pictures."""
    placed_by: str
    thumbnail: Pixels

    @classmethod
    def of(cls, track: Track) -> "ListedTrack":
        first, last = (track.sightings[at].frame or 0 for at in (0, -1))
        best, top = tuple(kept.sighting for kept in track.best), track.best[0]
        thumbnail = portrait(top.face, *THUMBNAIL)
        return cls(first, last, len(track.sightings), best, top.placed_by, thumbnail)


@dataclass(frozen=True)
class Scan:
    tracks: list[ListedTrack]
    """In order of appearance."""
    viewing: Viewing
    damaged: int = 0
    """Frames that could not be decoded."""


@dataclass(frozen=True, eq=False)
class ChosenFrame:
    picture: Picture
    landmarks: Landmarks
    """In the unadjusted picture."""
    placed_by: str


def open_video(path: Path, progress: Progress = silent, stream: int | None = None) -> "Video":
    from analyst_app.evidence.video import Video

    return Video(path, progress, stream)


def find_tracks(
    path: Path,
    frames: range | None = None,
    viewing: Viewing | None = None,
    progress: Progress = silent,
    stream: int | None = None,
) -> Scan:
    """Scan `frames`, or the whole video. It has its own reader, so the viewer stays free."""
    scanner = Scanner(Locator.load(), network=None)
    tracks, damaged = [], 0
    with open_video(path, progress, stream) as video:
        frames = range(len(video)) if frames is None else frames
        viewing = viewing or Viewing()
        for found in scanner.video(
            video, frames.start, (), progress, stop=frames.stop, viewing=viewing
        ):
            tracks += [ListedTrack.of(track) for track in found.tracks]
            damaged += found.damaged
    tracks.sort(key=lambda track: (track.first, track.best[0].landmarks.eye_centre))
    return Scan(tracks, viewing, damaged)


def best_views(
    video: "Video",
    scan: Scan,
    track: ListedTrack,
    count: int = BEST_FRAMES,
    progress: Progress = silent,
) -> list[ChosenFrame]:
    """A track's best frames, best first."""
    best, viewing, chosen = track.best[:count], scan.viewing, {}
    for seen in tracked(sorted(best, key=lambda seen: seen.frame or 0), "", progress):
        picture = video.picture(seen.frame or 0, viewing.field, viewing.aspect)
        landmarks = viewing.adjustments.to_original(seen.landmarks, picture.size)
        chosen[seen] = ChosenFrame(picture, landmarks, track.placed_by)
    return [chosen[seen] for seen in best]
