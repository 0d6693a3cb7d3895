"""Exact frames: frame N is the same pixels however it was reached."""

import threading
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import Version, known_hash, version_of
from analyst_app.evidence.picture import (
    REVISION,
    DamagedFrame,
    Field,
    FieldChoice,
    Origin,
    Picture,
    Viewing,
)
from analyst_app.evidence.video.display import Display
from analyst_app.evidence.video.index import EARLIER_STARTS, FrameIndex, index_frames
from analyst_app.evidence.video.sequence import PassingFrame, pass_through
from analyst_app.evidence.video.stream import Stream

_KEPT_PIXELS = 40_000_000
"""Of frames just decoded, so that stepping back seldom decodes again."""
_REORDERING = 40
"""No codec shows a frame after one that is stored this many packets later."""

_recent: deque[tuple[tuple[Version, int], FrameIndex]] = deque(maxlen=4)


class Video:
    """Frames are counted from 0. Safe from several threads, which take turns.

    Each frame is always decoded by a new decoder from the same key frame, so even a damaged
    stream, whose pixels depend on what the decoder saw before, repeats exactly.
    """

    def __init__(
        self,
        path: Path,
        progress: Progress = silent,
        stream: int | None = None,
        revision: int = REVISION,
    ) -> None:
        """`stream` and `revision` are as in an `Origin`."""
        self.path = path.absolute()
        self.stream = None if stream == 1 else stream
        self._revision = revision
        self._stream = Stream(path, stream if revision == 1 or stream is not None else 1)
        with ExitStack() as on_failure:
            on_failure.callback(self._stream.close)
            self._version = version_of(path)
            self._index = self._survey(progress)
            self.sha256 = known_hash(path, progress)
            on_failure.pop_all()
        self._lock = threading.Lock()
        self._converter = VideoReformatter()
        self._start: int | None = None
        self._frames: Iterator[tuple[int, VideoFrame]] = iter(())
        self._reached = 0
        self._kept: dict[int, VideoFrame] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def __len__(self) -> int:
        return len(self._index.packets)

    def close(self) -> None:
        with self._lock:
            self._start, self._frames, self._kept = None, iter(()), {}
            self._stream.close()

    @property
    def rate(self) -> float:
        """Frames a second, on average."""
        return self._index.rate

    @property
    def cameras(self) -> int:
        """How many video streams the file has."""
        return self._stream.cameras

    @property
    def stored_aspect(self) -> float:
        """Upright width over height, with square pixels."""
        width, height = self._index.display.size
        return height / width if self._index.display.transposed else width / height

    def usual_field(self, frame: int) -> Field | None:
        """What "auto" is likely to give, without decoding."""
        return "top" if self._index.format_at(frame).interlaced else None

    def format_start(self, frame: int) -> int:
        """The frame since which the size, shape and interlacing have been as in this one."""
        return self._index.format_at(frame).start

    def recorded_at(self, frame: int) -> str | None:
        """The recorder's own clock, as in an `Origin`."""
        if self._index.clock is not None:
            with suppress(ValueError, OverflowError):
                moment = datetime(1970, 1, 1) + timedelta(seconds=float(self._index.clock[frame]))
                return moment.isoformat(timespec="milliseconds")
        return None

    def seconds(self, frame: int) -> float:
        return round(float(self._index.seconds[frame]), 6)

    def frame_at(self, seconds: float) -> int:
        """The frame on screen at that time."""
        return max(0, int(np.searchsorted(self._index.seconds, seconds + 1e-6)) - 1)

    def picture(
        self,
        frame: int,
        field: FieldChoice = "auto",
        aspect: float | None = None,
        progress: Progress = silent,
    ) -> Picture:
        """`aspect` overrides the file's own width over height."""
        if not 0 <= frame < len(self):
            raise Refusal(f"{self.path} has no frame {frame}: its frames are 0 to {len(self) - 1}.")
        with self._lock:
            decoded = self._decode(frame, progress)
            if self._revision > 1:
                display = self._index.display_of(frame, decoded, field, aspect)
            else:
                display = self._index.display.as_first_released(field, aspect)
            pixels = display.render(decoded, self._converter)
        if version_of(self.path) != self._version:
            raise Refusal(f"{self.path} has changed since it was opened. Open it again.")
        return Picture(pixels, self._origin(frame, display))

    def pass_through(
        self, frames: range, viewing: Viewing, is_needed: Callable[[int], bool]
    ) -> Generator[PassingFrame | int, None, None]:
        """See `sequence.pass_through`. It reads the file apart, so `picture` stays free."""
        stream = Stream(self.path, self.stream or 1)
        yield from pass_through(stream, self._index, frames, viewing, is_needed)

    def _origin(self, frame: int, display: Display) -> Origin:
        first = self._index.display
        reshaped = (display.pixel_aspect or 1) != (first.pixel_aspect or 1)
        revised = reshaped or display.colours or not self._stream.is_ffmpegs_choice
        return Origin(
            self.path,
            self.sha256,
            frame,
            self.seconds(frame),
            display.field,
            display.aspect,
            stream=self.stream,
            recorded_at=self.recorded_at(frame),
            aspect_assumed=display.aspect_assumed,
            revision=2 if revised else 1,
        )

    def _survey(self, progress: Progress) -> FrameIndex:
        """Indexing reads the whole file, so the last few indexes are remembered."""
        key = self._version, self._stream.info.index
        if (index := dict(tuple(_recent)).get(key)) is None:
            index = index_frames(self._stream, progress)
            _recent.append((key, index))
        return index

    def _decode(self, frame: int, progress: Progress) -> VideoFrame:
        nearest = bisect_right(self._index.starts, frame, key=lambda start: start[0]) - 1
        for start in range(nearest, -1, -1)[: EARLIER_STARTS + 1]:
            if (decoded := self._decode_from(start, frame, progress)) is not None:
                return decoded
        raise DamagedFrame(f"Frame {frame} of {self.path} is damaged and cannot be decoded.")

    def _decode_from(self, start: int, frame: int, progress: Progress) -> VideoFrame | None:
        wanted = int(self._index.packets[frame])
        if start != self._start or (wanted not in self._kept and frame <= self._reached):
            packets = self._stream.packets(self._index.starts[start][1])
            self._start, self._frames, self._kept = start, self._stream.decode(packets), {}
            self._reached = -1
        # Raised before decoding, which may be cancelled after passing earlier frames.
        self._reached = max(self._reached, frame)
        while wanted not in self._kept:
            progress("Decoding", 0, 0)
            number, decoded = next(self._frames, (0, None))
            if decoded is None or number > wanted + _REORDERING:
                self._start = None
                return None
            self._kept.setdefault(number, decoded)
            room = min(_REORDERING, max(1, _KEPT_PIXELS // (decoded.width * decoded.height)))
            while len(self._kept) > room:
                del self._kept[next(iter(self._kept))]
        return self._kept[wanted]
