"""Which frame of which video is wanted, and fetching it in the background."""

import time
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer, Signal

from analyst_app.evidence.picture import FieldChoice, Origin, Picture
from analyst_app.session.jobs import Jobs
from analyst_app.workflows.tracks import open_video

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

_OPENING, _READING = "video", "video-frame"
_TICK_MS = 15
_LONGEST_PAUSE = 1.0
"""Seconds. Playing skips the gaps of a recorder that saves only when something moves."""


class Player(QObject):
    opened = Signal()
    """Another video, or none."""
    changed = Signal()
    """The frame, the field, the aspect or playing changed."""
    picture_ready = Signal(object)
    failed = Signal(str)

    def __init__(self, jobs: Jobs, parent: QObject) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self.video: Video | None = None
        self.frame = 0
        self.field: FieldChoice = "auto"
        self.aspect: float | None = None
        self._shown_aspect: float | None = None
        self._shown: Origin | None = None
        self._began = 0.0
        self._timer = QTimer(self, interval=_TICK_MS)
        self._timer.timeout.connect(self._tick)

    @property
    def playing(self) -> bool:
        return self._timer.isActive()

    def open(self, path: Path | None, at: Origin | None = None) -> None:
        self._jobs.cancel(_OPENING)
        self._adopt(None)
        if path:
            self._load(path, at.stream if at else None, lambda video: self._adopt(video, at))

    def set_camera(self, number: int) -> None:
        """Another of the file's cameras, counted from 1, at the same moment."""
        if (video := self.video) and number != (video.stream or 1):
            seconds = video.seconds(self.frame)
            self._load(video.path, number, lambda other: self._adopt(other, seconds=seconds))

    def _load(self, path: Path, stream: int | None, done: Callable[["Video"], None]) -> None:
        self._jobs.start(
            "Opening the video",
            lambda progress: open_video(path, progress, stream),
            done,
            self._fail,
            key=_OPENING,
        )

    def go_to(self, frame: int) -> None:
        self._timer.stop()
        self._want(frame)

    def step(self, frames: int) -> None:
        self.go_to(self.frame + frames)

    def skip(self, seconds: int) -> None:
        if self.video:
            frame = self.video.frame_at(self.video.seconds(self.frame) + seconds)
            self.go_to(frame if frame != self.frame else frame + (1 if seconds > 0 else -1))

    def set_display(self, field: FieldChoice, aspect: float | None) -> None:
        self.field, self.aspect = field, aspect
        self._want(self.frame)

    def follow(self, origin: Origin) -> None:
        """Stand where a picture that is already on screen came from."""
        if not self.video or origin.sha256 != self.video.sha256 or origin.frame is None:
            return
        if origin.stream != self.video.stream:
            self._load(self.video.path, origin.stream, lambda video: self._adopt(video, origin))
        # While a frame is on its way, the screen is what lags behind.
        elif not self.playing and not self._jobs.running(_READING):
            self.frame = origin.frame
            if origin != self._shown:
                usual = origin.field == self.video.usual_field(origin.frame)
                self.field = "auto" if usual else origin.field
                self.aspect = None if origin.aspect_assumed else origin.aspect
            self.changed.emit()

    def stop(self) -> None:
        """Stop playing, and drop any frame that is on its way."""
        self._timer.stop()
        self._jobs.cancel(_READING)
        self.changed.emit()

    def toggle_playing(self) -> None:
        if self.playing:
            self._timer.stop()
        elif self.video:
            if self.frame == len(self.video) - 1:
                self._want(0)
            self._began = time.monotonic() - self.video.seconds(self.frame)
            self._timer.start()
        self.changed.emit()

    def _adopt(self, video: "Video | None", at: Origin | None = None, seconds: float = 0) -> None:
        self.stop()
        if self.video:
            self._jobs.after_current(self.video.close)
        self.video, self.frame, self.aspect, self._shown_aspect = video, 0, None, None
        self.field, self._shown = "auto", None
        self.opened.emit()
        if at:
            self.follow(at)
        else:
            self._want(video.frame_at(seconds) if video else 0)

    def _want(self, frame: int) -> None:
        if self.video:
            self.frame = max(0, min(frame, len(self.video) - 1))
            # Never superseded, or dragging the timeline would show nothing until it stopped.
            if not self._jobs.running(_READING):
                self._fetch(self.video)
        self.changed.emit()

    def _fetch(self, video: "Video") -> None:
        wanted = (self.frame, self.field, self.aspect)

        def show(picture: Picture) -> None:
            self._shown, self._shown_aspect = picture.origin, wanted[2]
            if wanted != (self.frame, self.field, self.aspect):
                self._fetch(video)
            self.picture_ready.emit(picture)

        def fail(message: str) -> None:
            if wanted[2] == self.aspect:  # An impossible shape would fail every later frame too.
                self.aspect = self._shown_aspect
            if wanted[:2] != (self.frame, self.field):
                self._fetch(video)
            self._fail(message)

        self._jobs.start(
            "", lambda progress: video.picture(*wanted, progress), show, fail, key=_READING
        )

    def _tick(self) -> None:
        video = self.video
        if not video or self.frame == len(video) - 1:
            self.toggle_playing()
        elif not self._jobs.running(_READING):
            now, following = time.monotonic() - self._began, video.seconds(self.frame + 1)
            if abs(following - now) > _LONGEST_PAUSE:
                self._began += now - following
            elif now >= following:
                self._want(video.frame_at(now))

    def _fail(self, message: str) -> None:
        self._timer.stop()
        self.changed.emit()
        self.failed.emit(message)
