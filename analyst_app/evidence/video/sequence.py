"""One quick pass through a video, in order, which converts only the pixels that are asked for."""

from bisect import bisect_right
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import av
import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import VideoReformatter

from analyst_app.base.arrays import Pixels
from analyst_app.evidence.picture import Viewing
from analyst_app.evidence.video.display import Display
from analyst_app.evidence.video.index import FrameIndex
from analyst_app.evidence.video.stream import Stream
from analyst_app.faces.tracking.motion import Box

_DECODING_THREADS = 8
"""Also how many frames are decoded ahead while the reader works, so it suits few cores too."""


@dataclass(frozen=True, eq=False)
class PassingFrame:
    """A frame as the analyst would see it."""

    number: int
    seconds: float
    _decoded: VideoFrame
    _display: Display
    _converter: VideoReformatter
    _viewing: Viewing

    @cached_property
    def grey(self) -> Pixels:
        """(height, width), only for comparing with other frames."""
        if self._is_plain:
            plane = self._decoded.planes[0]
            return np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width]  # type: ignore[call-overload,no-any-return]
        return cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY)

    def part(self, box: Box) -> Pixels:
        """RGB, as `Video.picture` has it."""
        return box.of(self._pixels)

    @property
    def _is_plain(self) -> bool:
        planar = self._decoded.format.name in ("yuv420p", "yuvj420p")
        return planar and self._display.is_plain and self._viewing == Viewing()

    @cached_property
    def _pixels(self) -> Pixels:
        return self._viewing.adjustments.apply(self._display.render(self._decoded, self._converter))


def pass_through(
    stream: Stream,
    index: FrameIndex,
    frames: range,
    viewing: Viewing,
    is_needed: Callable[[int], bool],
) -> Iterator[PassingFrame | int]:
    """Each of `frames`, or just its number if it is damaged. Closes the stream.

    `is_needed` is asked a few frames ahead. A frame that it turns down may be left out.
    """
    converter, expected, spared = VideoReformatter(), frames.start, set[int]()
    with closing(stream):
        for number, decoded in chain(
            _decoded(stream, index, frames.start, is_needed, spared), [(frames.stop, None)]
        ):
            if number < expected:
                continue
            passed = range(expected, min(number, frames.stop))
            yield from (missing for missing in passed if missing not in spared)
            if decoded is None or number >= frames.stop:
                return
            spared.difference_update(passed, [number])
            expected, seconds = number + 1, float(index.seconds[number])
            display = index.display_of(number, decoded, viewing.field, viewing.aspect)
            yield PassingFrame(number, seconds, decoded, display, converter, viewing)


def _decoded(
    stream: Stream,
    index: FrameIndex,
    start: int,
    is_needed: Callable[[int], bool],
    spared: set[int],
) -> Iterator[tuple[int, VideoFrame]]:
    frame_of = np.full(int(index.packets.max()) + 2, -1, np.int32)
    frame_of[index.packets] = np.arange(len(index.packets))
    # From one key frame earlier, since some give a whole picture only some frames later.
    _, bookmark = index.starts[max(0, bisect_right(index.starts, start, key=lambda s: s[0]) - 2)]
    decoder = stream.new_decoder()
    decoder.thread_type, decoder.thread_count = "AUTO", _DECODING_THREADS
    for number, packet in chain(stream.packets(bookmark), [(0, None)]):
        if packet is not None:
            packet.pts = frame = int(frame_of[min(number, len(frame_of) - 1)])
            needed = frame >= start and is_needed(frame)
            decoder.skip_frame = "DEFAULT" if needed else "NONREF"
            if frame >= start and not needed:
                spared.add(frame)
        try:
            pictures = decoder.decode(packet)
        except av.FFmpegError:
            continue
        yield from ((each.pts, each) for each in pictures if each.pts is not None)
