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
from analyst_app.evidence.video.display import Colours, Display, samples_of
from analyst_app.evidence.video.index import EARLIER_STARTS, FrameIndex
from analyst_app.evidence.video.stream import Stream
from analyst_app.faces.tracking.motion import Window

_DECODING_THREADS = 4
"""The same on any machine, since it is also how many frames ahead `is_needed` is asked."""
_GREY_FIRST = ("420p", "422p", "444p", "nv12", "gray")
"""Endings of the formats whose first plane is 8-bit grey."""
_RIM = 16


@dataclass(frozen=True, eq=False)
class PassingFrame:
    """A frame as the analyst would see it. Each may be used on a thread of its own."""

    number: int
    seconds: float
    _decoded: VideoFrame
    _index: FrameIndex
    _viewing: Viewing

    @cached_property
    def _display(self) -> Display:
        viewing = self._viewing
        return self._index.display_of(self.number, self._decoded, viewing.field, viewing.aspect)

    @cached_property
    def grey(self) -> Pixels:
        """(height, width), only for comparing with other frames."""
        decoded, display = self._decoded, self._display
        if not decoded.format.name.endswith(_GREY_FIRST):
            decoded = decoded.reformat(format="gray", threads=1)
        grey = samples_of(decoded.planes[0])
        if display.field and len(grey) > 1:
            grey = cv2.resize(grey[int(display.field == "bottom") :: 2], grey.shape[::-1])
        return self._viewing.adjustments.apply(grey if display.is_plain else display.shaped(grey))

    def part(self, window: Window) -> Pixels:
        """RGB, exactly as `Video.picture` has it."""
        decoded = self._decoded
        is_large = 3 * window.area > decoded.width * decoded.height
        if is_large or "_pixels" in vars(self) or not self._can_be_cut:
            return window.of(self._pixels)
        # Colour is interpolated, so a rim is converted too.
        left, top = (max(0, at // _RIM - 1) * _RIM for at in window[:2])
        right, bottom = ((at // _RIM + 2) * _RIM for at in window[2:])
        if left >= decoded.width or top >= decoded.height:
            return np.empty((0, 0, 3), np.uint8)
        pixels = self._rendered(_cut(decoded, Window(left, top, right, bottom)))
        return window.moved(-left, -top).of(pixels)

    @property
    def _can_be_cut(self) -> bool:
        decoded = self._decoded
        is_even = decoded.width % 2 == decoded.height % 2 == 0
        in_place = self._display.is_plain and not self._viewing.adjustments.quarter_turns
        return decoded.format.name in ("yuv420p", "yuvj420p") and is_even and in_place

    @cached_property
    def _pixels(self) -> Pixels:
        return self._rendered(self._decoded)

    def _rendered(self, decoded: VideoFrame) -> Pixels:
        return self._viewing.adjustments.apply(self._display.render(decoded, VideoReformatter()))


def _cut(frame: VideoFrame, window: Window) -> VideoFrame:
    """An even window of a 4:2:0 frame."""
    halved = Window(*(side // 2 for side in window))
    parts = [
        each.of(samples_of(plane))
        for each, plane in zip((window, halved, halved), frame.planes, strict=True)
    ]
    # Only a frame made from this one inherits where its colour samples lie. Its pixels go unused.
    cut = frame.reformat(parts[0].shape[1], parts[0].shape[0], interpolation="POINT", threads=1)
    for part, plane in zip(parts, cut.planes, strict=True):
        samples_of(plane)[:] = part
    for name in Colours._fields:
        setattr(cut, name, getattr(frame, name))
    return cut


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
    expected, spared = frames.start, set[int]()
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
            yield PassingFrame(number, seconds, decoded, index, viewing)


def _decoded(
    stream: Stream,
    index: FrameIndex,
    start: int,
    is_needed: Callable[[int], bool],
    spared: set[int],
) -> Iterator[tuple[int, VideoFrame]]:
    frame_of = np.full(int(index.packets.max()) + 2, -1, np.int32)
    frame_of[index.packets] = np.arange(len(index.packets))
    nearest = bisect_right(index.starts, start, key=lambda each: each[0]) - 1
    _, bookmark = index.starts[max(0, nearest - EARLIER_STARTS)]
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
