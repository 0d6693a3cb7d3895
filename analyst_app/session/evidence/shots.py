"""One picture of an exhibit, with the faces that the case knows in it."""

from dataclasses import dataclass

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import Picture
from analyst_app.faces.face import Landmarks
from analyst_app.session.case import OpenCase
from analyst_app.session.jobs import Jobs
from analyst_app.storage.case import Case
from analyst_app.storage.case.records import StoredTrack
from analyst_app.storage.case.tracks import same_grid, scene_of, sighting_at
from analyst_app.storage.stored import StoredOrigin
from analyst_app.workflows.evidence.pictures import ExhibitReader

_READING = "evidence-frame"


@dataclass(frozen=True, eq=False)
class Shot:
    track: int
    """The one that was followed here, though it may have left the picture."""
    picture: Picture
    frames: int
    """0 for a still."""
    faces: dict[int, Landmarks]
    """By track, in the picture as it was read."""
    caption: str


class ShotReader:
    changed = Signal()
    """`shot` or `problem`."""

    def __init__(self, jobs: Jobs, case: OpenCase) -> None:
        self._jobs, self._case = jobs, case
        self._reader: ExhibitReader | None = None
        self._wanted: tuple[int, int | None] | None = None
        self.shot: Shot | None = None
        self.problem = ""
        case.closing.connect(self._release)
        case.changed.connect(self.clear)

    @property
    def busy(self) -> bool:
        return self._jobs.running(_READING)

    def show(self, track: int, frame: int | None) -> None:
        """Steps along one track never supersede each other, or dragging would show nothing."""
        if self._wanted and self._wanted[0] != track:
            self.clear()
        self._wanted = track, frame
        if not self.busy:
            self._fetch()

    def outline_again(self) -> None:
        """For the same picture, since the case's tracks have changed."""
        if self._wanted:
            self.show(*self._wanted)

    def clear(self) -> None:
        self._jobs.cancel(_READING)
        self._wanted, self.shot, self.problem = None, None, ""
        self.changed.emit()

    def _fetch(self) -> None:
        case, wanted, shown = self._case.current, self._wanted, self.shot
        if not (case and wanted):
            return
        reader = self._reader = self._reader or ExhibitReader(case)

        def answered(shot: Shot | None, problem: str = "") -> None:
            self.shot, self.problem = shot, problem
            if wanted is not self._wanted:
                self._fetch()
            self.changed.emit()

        def read(progress: Progress) -> Shot:
            reader.progress = progress
            return _read(case, reader, *wanted, shown)

        self._jobs.start("", read, answered, lambda problem: answered(None, problem), key=_READING)

    def _release(self) -> None:
        if reader := self._reader:
            self._reader = None
            self._jobs.after_current(reader.__exit__)


def _read(
    case: Case, reader: ExhibitReader, number: int, frame: int | None, shown: Shot | None
) -> Shot:
    history = case.history
    track = history.sorting.tracks[number]
    same = shown and (shown.track, shown.picture.origin.frame) == (number, frame)
    picture = shown.picture if shown and same else reader.picture_of(track, frame)
    origin, exhibit = StoredOrigin.of(picture.origin), history.exhibits[track.origin.sha256]
    faces = {
        each: other.faces[0].view.adjustments.live().to_original(seen.landmarks, picture.size)
        for each in history.sorting.owners
        if (other := history.sorting.tracks[each]).origin.sha256 == origin.sha256
        and (seen := sighting_at(other, frame))
        and _lies_in(other, track, origin)
    }
    time = exhibit.true_time(origin)
    parts = exhibit.label, picture.origin.place, f"at {time:%Y-%m-%d %H:%M:%S}" if time else ""
    frames = 0 if frame is None else reader.frames(track.origin)
    return Shot(number, picture, frames, faces, ", ".join(filter(None, parts)))


def _lies_in(other: StoredTrack, followed: StoredTrack, picture: StoredOrigin) -> bool:
    """A face that was marked at another aspect has its points elsewhere."""
    same_shape = other.origin.aspect in (None, picture.aspect)
    alike = same_grid(other, followed.faces[0].view) or other is followed
    return same_shape and alike and scene_of(other.origin) == scene_of(followed.origin)
