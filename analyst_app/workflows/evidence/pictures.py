"""The whole pictures in which a case's faces were found, from the case's own copies."""

from pathlib import Path
from typing import TYPE_CHECKING, Self

from msgspec.structs import replace

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.picture import Picture
from analyst_app.evidence.reading import reread
from analyst_app.faces.placers import all_placed_by
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.files import changed
from analyst_app.storage.case.records import StoredSighting, StoredTrack
from analyst_app.storage.case.tracks import origin_of
from analyst_app.storage.stored import StoredOrigin
from analyst_app.workflows.case.restore import named_as_kept, restore_picture
from analyst_app.workflows.search.query import ProbeView

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

_FIRST_TO_SCAN = 2
"""The revision that first chose a frame's field and aspect by itself."""


class ExhibitReader:
    """For one thread. It keeps the last video open, since its next frame is often wanted."""

    def __init__(self, case: Case, progress: Progress = silent) -> None:
        self._case, self.progress = case, progress
        self._video: Video | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._video:
            self._video.close()
        self._video = None

    def view(self, kept: records.KeptFace) -> ProbeView:
        view = kept.view
        source = view.source
        picture = (
            restore_picture(self._case, source) if source.still else self.picture(source.origin)
        )
        landmarks, adjustments = view.landmarks.live(), view.adjustments.live()
        return ProbeView(picture, landmarks, view.placed_by, adjustments, view.painted_out)

    def view_at(self, track: StoredTrack, sighting: StoredSighting) -> ProbeView:
        """Any sighting, with its best points if it was kept."""
        for kept in track.faces:
            if kept.view.source.origin.frame == sighting.frame:
                return self.view(kept)
        picture, placer = self.picture(origin_of(track, sighting)), track.faces[0].view.placed_by
        return ProbeView(picture, sighting.eyes, all_placed_by(placer["right_eye"], sighting.eyes))

    def picture_of(self, track: StoredTrack, frame: int | None) -> Picture:
        """Any frame of a track's footage, or its still."""
        for kept in track.faces:
            if kept.view.source.origin.frame == frame:
                return self.view(kept).picture
        return self.picture(replace(track.origin, frame=frame))

    def frames(self, origin: StoredOrigin) -> int:
        return len(self._footage(origin))

    def picture(self, origin: StoredOrigin) -> Picture:
        """A frame comes as the scan saw it: with its own field and aspect."""
        if origin.frame is None:
            return named_as_kept(self._case, reread(origin.live(), self._path(origin)))
        return named_as_kept(self._case, self._footage(origin).picture(origin.frame))

    def _path(self, origin: StoredOrigin) -> Path:
        return self._case.files.path(self._case.history.kept_files[origin.sha256].file)

    def _footage(self, origin: StoredOrigin) -> "Video":
        path, video = self._path(origin), self._video
        if video is None or (video.path, video.stream) != (path, origin.stream):
            from analyst_app.evidence.video import Video

            self.__exit__()
            revision = max(origin.revision, _FIRST_TO_SCAN)
            video = self._video = Video(path, self.progress, origin.stream, revision)
        if video.sha256 != origin.sha256:
            raise Refusal(changed(path))
        return video
