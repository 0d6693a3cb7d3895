"""Scan one video stream of an exhibit, as entries for the case's log."""

import time
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_ahead
from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import REVISION, DamagedFrame, Origin
from analyst_app.faces.tracking.track import Sighting
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.files import changed
from analyst_app.storage.case.records import Scanned
from analyst_app.storage.case.tracks import Size
from analyst_app.workflows.evidence.scanning import Checkpoint, Scanner
from analyst_app.workflows.evidence.stored_tracks import live_sighting, store_track

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

_QUIET_SECONDS = 30
"""Empty footage is logged only this often, which is the most work that a crash can lose."""


@dataclass(frozen=True)
class FootageScan:
    case: Case
    scanner: Scanner
    exhibit: records.Exhibit
    stream: int | None
    part: int
    """The stream's place among the file's contents."""

    def entries(self, start: int, progress: Progress) -> Generator[Scanned, None, None]:
        """From frame `start`. The last one moves on to the file's next part."""
        sha256, seconds, damaged = self.exhibit.sha256, 0.0, 0
        problems: tuple[str, ...] = ()
        formats: dict[int, tuple[Origin, Size]] = {}
        due = time.monotonic() + _QUIET_SECONDS
        with closing(self._checkpoints(start, progress)) as steps:
            for step in steps:
                if isinstance(step, Refusal):
                    problems = (str(step),)
                    break
                video, reached = step
                seconds = video.seconds(max(reached.resume_at - 1, 0))
                damaged += reached.damaged
                if reached.tracks or time.monotonic() >= due:
                    picture_of = partial(_picture_of, video, formats)
                    store = partial(
                        store_track, self.case, picture_of=picture_of, scanner=self.scanner
                    )
                    found = map_ahead(store, reached.tracks)
                    resume_at = self.part, reached.resume_at
                    yield Scanned(sha256, tuple(found), (), resume_at, seconds, damaged)
                    damaged, due = 0, time.monotonic() + _QUIET_SECONDS
        yield Scanned(sha256, (), problems, (self.part + 1, 0), seconds, damaged)

    def _checkpoints(
        self, start: int, progress: Progress
    ) -> Generator[tuple["Video", Checkpoint] | Refusal, None, None]:
        """A fault of the footage is given, not raised, to tell it from one of the case's disk."""
        from analyst_app.evidence.video import Video

        def named(stage: str, done: int, total: int) -> None:
            progress(f"Scanning {self.exhibit.name}", done, total)

        path = self.case.files.path(self.exhibit.file)
        try:
            with Video(path, named, self.stream) as video:
                if video.sha256 != self.exhibit.sha256:
                    raise Refusal(changed(path))
                known = list(self._delivered(start)) if start < len(video) else None
                for checkpoint in (
                    () if known is None else self.scanner.video(video, start, known, named)
                ):
                    yield video, checkpoint
        except Refusal as refusal:
            yield refusal

    def _delivered(self, start: int) -> Iterator[list[Sighting]]:
        """The tracks that an interrupted scan logged, and that reach beyond where it goes on."""
        for entry in self.case.history.every(Scanned):
            for track in entry.record.tracks if entry.record.exhibit == self.exhibit.sha256 else ():
                last = track.sightings[-1].frame
                if track.origin.stream == self.stream and last is not None and last >= start:
                    yield [live_sighting(each) for each in track.sightings]


def _picture_of(
    video: "Video", formats: dict[int, tuple[Origin, Size]], frame: int | None
) -> tuple[Origin, Size | None]:
    """One frame of each format is decoded, and speaks for the rest."""
    assert frame is not None
    start = video.format_start(frame)
    for sample in (start, frame):
        if start not in formats:
            with suppress(DamagedFrame):
                picture = video.picture(sample)
                formats[start] = picture.origin, picture.size
    unread = Origin(None, video.sha256, stream=video.stream, revision=REVISION)
    origin, size = formats.get(start, (unread, None))
    seconds, clock = video.seconds(frame), video.recorded_at(frame)
    return replace(origin, frame=frame, seconds=seconds, recorded_at=clock), size
