"""Which packet makes each frame, when it is shown, and where decoding may start."""

import re
from array import array
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import islice
from typing import NamedTuple, cast

import numpy as np
from av import VideoFrame

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.evidence.picture import FieldChoice
from analyst_app.evidence.video.display import Colours, Display
from analyst_app.evidence.video.stream import RAW_FORMATS, Bookmark, Numbered, Stream

MAX_FRAMES = 10_000_000
EARLIER_STARTS = 2
"""To go back by, since some key frames give a whole picture only some frames later."""
_USUAL_RATE = 25.0
_LISTED = ("mov", "matroska")
"""Containers that list their frames, and may state their colours."""
_CLOSEST_STARTS = 10
"""In packets. When every frame is a key frame, a bookmark for each would only cost memory."""
_SEQUENCE_HEADER = re.compile(rb"\0\0\0([^\0\1])(?:[\x27\x47\x67].|\x42\x01)", re.DOTALL)
"""In H.264 or H.265, after its length. It states the size and the pixel aspect."""
_SAMPLED_PACKETS = 12
_MISPLACED_FRAMES = 16
"""MPEG-PS may hang a time on a nearby frame. Only a longer step back is a clock being reset."""


class _Format(NamedTuple):
    """What the codec states from frame `start` on."""

    start: int
    coded_aspect: float
    interlaced: bool
    size: tuple[int, int]

    @classmethod
    def of(cls, start: int, frame: VideoFrame) -> "_Format":
        size = frame.width, frame.height
        return cls(start, cast(float, frame.opaque), bool(frame.interlaced_frame), size)


@dataclass(frozen=True, eq=False)
class FrameIndex:
    packets: Array
    """The packet of each frame."""
    seconds: Array
    """The time of each frame, from the first."""
    rate: float
    starts: list[tuple[int, Bookmark | None]]
    """Frames where decoding may begin, in order. The first is (0, None): the file's start."""
    display: Display
    clock: Array | None
    """The recorder's own time for each frame, in seconds from 1970 by its own zone."""
    formats: list[_Format]
    """In order. The first is from frame 0."""

    def format_at(self, frame: int) -> _Format:
        return self.formats[bisect_right(self.formats, frame, key=lambda each: each.start) - 1]

    def display_of(
        self, number: int, frame: VideoFrame, field: FieldChoice, aspect: float | None
    ) -> Display:
        """How to show frame `number`, whichever decoder gave it."""
        return self.display.at(frame, self.format_at(number).coded_aspect, field, aspect)


def index_frames(stream: Stream, progress: Progress) -> FrameIndex:
    """Read through the file once. It is decoded only if its container cannot be believed."""
    packets = _Packets(stream, progress)
    order = packets.listed_order()
    formats: list[_Format] = []
    if order is None:
        stream.rewind()
        packets = _Packets(stream, progress)
        frames = stream.decode(packets, rough=True)
        order = np.fromiter(_noting_formats(frames, formats), np.int32)
    stated = Colours.of(stream.info.codec_context)  # Decoding overwrites it.
    first = stream.first_frame()
    if first is None or not len(order):
        raise Refusal(f"{stream.path} is a truncated or damaged video: no frame can be decoded.")
    frame_of = np.zeros(len(packets.stamps), np.int32)
    frame_of[order] = np.arange(len(order))
    starts: list[tuple[int, Bookmark | None]] = [(0, None)]
    for mark in packets.keys:
        if frame_of[mark.number] > starts[-1][0]:
            starts.append((int(frame_of[mark.number]), mark))
    stamps = np.asarray(packets.stamps)[order]
    seconds = _seconds(stamps, stream)
    rate = (len(order) - 1) / float(seconds[-1]) if seconds[-1] else _USUAL_RATE
    formats = formats or [_Format.of(0, first)]
    colours = stated if stream.format in _LISTED else None
    display = Display.of(first, stream.info, formats[0].coded_aspect, colours)
    return FrameIndex(
        order, seconds, rate, starts, display, _clock(stamps, seconds, stream), formats
    )


def _noting_formats(
    frames: Iterator[tuple[int, VideoFrame]], formats: list[_Format]
) -> Iterator[int]:
    for count, (packet, frame) in enumerate(frames):
        found = _Format.of(count, frame)
        if not formats or found[1:] != formats[-1][1:]:
            formats.append(found)
        yield packet


class _Packets:
    """A stream's packets, noting each one's time and the key frames as they pass."""

    def __init__(self, stream: Stream, progress: Progress) -> None:
        self.stamps = array("d")
        self.keys: list[Bookmark] = []
        self._hidden: list[int] = []
        self._headers: set[bytes] = set()
        self._stream, self._progress = stream, progress

    def __iter__(self) -> Iterator[Numbered]:
        stream = self._stream
        stage, size, done = f"Indexing {stream.path.name}", stream.path.stat().st_size >> 10, 0
        for number, packet in stream.packets():
            if number >= MAX_FRAMES:
                raise Refusal(f"{stream.path} has more than {MAX_FRAMES:,} frames. Split it.")
            done += packet.size
            if number % 16 == 0:
                self._progress(stage, min(done >> 10, size), size)
            stamp = packet.dts if stream.format == "avi" else packet.pts
            self.stamps.append(np.nan if stamp is None else stamp)
            if packet.is_discard:
                self._hidden.append(number)
            if packet.is_keyframe and stream.info.codec_context.name in ("h264", "hevc"):
                self._note_header(bytes(memoryview(packet)[:512]))
            spaced = not self.keys or number >= self.keys[-1].number + _CLOSEST_STARTS
            if packet.is_keyframe and spaced:
                self.keys.append(stream.bookmark(number, packet))
            yield number, packet

    def _note_header(self, head: bytes) -> None:
        if stated := _SEQUENCE_HEADER.search(head):
            self._headers.add(head[stated.end() :][: stated[1][0] - 2])

    def listed_order(self) -> Array | None:
        """The frames' packets by timestamp, where each packet is known to be one whole frame."""
        stream = self._stream
        stills = stream.format == "avi" and stream.info.codec_context.codec.intra_only
        if stream.format not in _LISTED and not stills:
            return None
        for _ in self:
            pass
        if any(each not in (stream.info.codec_context.extradata or b"") for each in self._headers):
            return None  # The format changes on the way, and only decoding shows how.
        stamps = np.asarray(self.stamps)
        order = np.argsort(stamps, kind="stable").astype(np.int32)
        if not (np.diff(stamps[order]) > 0).all():
            return None
        order = order[~np.isin(order, self._hidden)]
        # A clip cut between key frames, or stored a field to a packet, shows itself at once.
        count = _SAMPLED_PACKETS + int(order[0] if len(order) else 0)
        decoded = [n for n, _ in stream.decode(islice(stream.packets(), count), rough=True)]
        return order if decoded == order[order < count].tolist() else None


def _clock(stamps: Array, seconds: Array, stream: Stream) -> Array | None:
    """A container's `creation_time` is not used: it is as often that of an export."""
    if stream.format == "dhav":
        return stamps * float(stream.info.time_base or 0)
    with suppress(KeyError, ValueError):
        began = datetime.fromisoformat(stream.metadata["com.apple.quicktime.creationdate"])
        return seconds + began.replace(tzinfo=UTC).timestamp()
    return None


def _seconds(stamps: Array, stream: Stream) -> Array:
    """Recorded times where they are sound; the nominal rate across gaps and clock resets."""
    info = stream.info
    rate = float(info.guessed_rate or info.average_rate or _USUAL_RATE)
    if stream.format in RAW_FORMATS:
        return np.arange(len(stamps)) / float(info.codec_context.framerate or _USUAL_RATE)
    steps = np.full(len(stamps), 1 / rate)
    known = np.flatnonzero(~np.isnan(stamps))
    spans = np.diff(known)
    measured = np.diff(stamps[known]) * float(info.time_base or 0) / spans
    if len(measured):
        reset = measured * spans < -_MISPLACED_FRAMES / rate
        steps[known[0] : known[-1]] = np.repeat(np.where(reset, 1 / rate, measured), spans)
    seconds: Array = np.sort(np.concatenate([[0.0], np.cumsum(steps[:-1])]))
    seconds -= seconds[0]
    return seconds
