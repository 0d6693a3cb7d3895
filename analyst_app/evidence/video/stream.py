"""A file's video as numbered packets, and the decoding of them."""

import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeAlias

import av
from av import VideoFrame
from av.container import InputContainer
from av.stream import Disposition

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import HEAD, open_file
from analyst_app.evidence.kinds import is_bare_jpegs

MAX_FRAME_PIXELS = 50_000_000
MAX_STREAMS = 64
RAW_FORMATS = ("h264", "hevc", "mpegvideo", "m4v", "mjpeg")

Packet: TypeAlias = "av.Packet[Any]"
Numbered = tuple[int, Packet]
"""A packet, and how many came before it."""

_SEEK_BY_BYTE = (*RAW_FORMATS, "mpeg", "mpegts")
_CONTAINERS = ("mov", "avi", "matroska", "asf", "flv", "dhav", "hxvs")
# Playlists and references would make FFmpeg open other files and network addresses.
_ONLY_THIS_FILE = {
    "format_whitelist": ",".join((*_SEEK_BY_BYTE, *_CONTAINERS)),
    "protocol_whitelist": "none",
}
# Recorders write titles in any encoding. PyAV 18 must be told to bear that; 19 has no such option.
_ANY_METADATA: dict[str, Any] = {"metadata_errors": "ignore"} if av.__version__ < "19" else {}
_REPLAYED_PACKETS = 40
_SEEK_REACH = 2000


@dataclass(frozen=True, slots=True)
class Bookmark:
    """How to find a packet again. Seeking lands only near it, so it is known by its bytes."""

    number: int
    target: int
    """What to seek to: a byte or a timestamp, as the container prefers."""
    fingerprint: int


def streams_of(path: Path) -> list[int | None]:
    """A file's cameras, as `Origin.stream` names them."""
    with ExitStack() as stack:
        return [None, *range(2, len(_cameras(_container(path, stack), path)) + 1)]


class Stream:
    """One camera of a file. Not for several threads at once."""

    def __init__(self, path: Path, number: int | None = 1) -> None:
        """`number` counts from 1. None leaves the choice to FFmpeg."""
        self.path, self._number = path, number
        self._open()

    def close(self) -> None:
        self._resources.close()

    def rewind(self) -> None:
        """Read afresh. Packets that are replayed have lost their times to decoding."""
        self.close()
        self._open()

    def _open(self) -> None:
        with ExitStack() as stack:
            self._container = _container(self.path, stack)
            self.info = self._video_stream()
            self.format = self._container.format.name.split(",")[0]
            self.metadata = self._container.metadata
            self._resources = stack.pop_all()
        self._resume(0, self._demux())

    def _video_stream(self) -> av.VideoStream:
        cameras, best = _cameras(self._container, self.path), self._container.streams.best("video")
        if self._number is not None and not 1 <= self._number <= len(cameras):
            raise Refusal(f"{self.path} has no camera {self._number}: it holds {len(cameras)}.")
        stream = cameras[self._number - 1] if self._number else best
        assert isinstance(stream, av.VideoStream)
        self.cameras, self.is_ffmpegs_choice = len(cameras), stream is best
        if not stream.codec_context:
            raise Refusal(f"{self.path} uses a video codec that cannot be decoded.")
        if stream.codec_context.width * stream.codec_context.height > MAX_FRAME_PIXELS:
            limit = MAX_FRAME_PIXELS // 1_000_000
            raise Refusal(f"{self.path} is too large: the limit is {limit} megapixels a frame.")
        return stream

    def _demux(self) -> Iterator[Packet]:
        # A recording that was cut off keeps the frames before the cut.
        with suppress(av.FFmpegError, IndexError):
            yield from (packet for packet in self._container.demux(self.info) if packet.size)

    def _resume(self, number: int, packets: Iterator[Packet]) -> None:
        self._next, self._ahead = number, packets
        self._behind: deque[Numbered] = deque(maxlen=_REPLAYED_PACKETS)

    def packets(self, start: Bookmark | None = None) -> Iterator[Numbered]:
        """From a bookmark, or from the first packet, to the end. Only the newest call is valid."""
        number = start.number if start else 0
        if not self._next - len(self._behind) <= number <= self._next + _REPLAYED_PACKETS:
            self._go_to(start)
        return self._onward(number)

    def _onward(self, number: int) -> Iterator[Numbered]:
        yield from [item for item in self._behind if item[0] >= number]
        for packet in self._ahead:
            item = (self._next, packet)
            self._behind.append(item)
            self._next += 1
            if item[0] >= number:
                yield item

    def bookmark(self, number: int, packet: Packet) -> Bookmark:
        """For the packet that `packets` has just given."""
        if self.format in _SEEK_BY_BYTE:
            # A frame may begin inside an earlier packet's block, so aim a little before it.
            places = [earlier.pos for _, earlier in self._behind if earlier.pos is not None]
            target = max(0, min(places[-3:], default=0))
        else:
            target = (packet.dts if packet.pts is None else packet.pts) or 0
        return Bookmark(number, target, _fingerprint(packet))

    def _go_to(self, mark: Bookmark | None) -> None:
        """Seek to the mark; failing that, go back to the start, from where `packets` counts."""
        if mark and mark.number:
            with suppress(av.FFmpegError):
                by_byte = self.format in _SEEK_BY_BYTE
                self._container.seek(mark.target, stream=self.info, unsupported_byte_offset=by_byte)
                packets = self._demux()
                for packet in islice(packets, _SEEK_REACH):
                    if _fingerprint(packet) == mark.fingerprint:
                        return self._resume(mark.number, chain([packet], packets))
        return self.rewind()

    def decode(
        self, packets: Iterable[Numbered], rough: bool = False
    ) -> Iterator[tuple[int, VideoFrame]]:
        """Frames in the order shown, each with its packet's number. Damaged packets give none.

        A frame's `opaque` is the pixel aspect that the codec states for it, or 0.
        `rough` is quicker, for when only the frames' order matters.
        """
        decoder = self.new_decoder()
        if rough:
            decoder.options |= {"skip_loop_filter": "all", "skip_idct": "all"}
        return _decoded(decoder, packets)

    def new_decoder(self) -> Any:
        source = self.info.codec_context
        decoder: Any = av.CodecContext.create(source.codec)
        for name in ("extradata", "width", "height", "codec_tag", "bits_per_coded_sample"):
            with suppress(ValueError, UnicodeError):  # Not every tag is four letters.
                setattr(decoder, name, getattr(source, name))
        decoder.reorder_depth = source.reorder_depth
        decoder.options = {"max_pixels": str(MAX_FRAME_PIXELS)}
        return decoder

    def first_frame(self) -> VideoFrame | None:
        """Through the container's own decoder, which alone attaches the rotation. Call it once."""
        packets = self.packets()  # Before `info` is read, since rewinding replaces it.
        return next((frame for _, frame in _decoded(self.info.codec_context, packets)), None)


def _container(path: Path, stack: ExitStack) -> InputContainer:
    file = stack.enter_context(open_file(path))
    with open_file(path) as other:
        kind = "mjpeg" if is_bare_jpegs(other.read(HEAD), path.name) else None
    # With no name to go by, FFmpeg judges by content alone.
    nameless = stack.enter_context(open(file.fileno(), "rb", closefd=False))  # noqa: SIM115
    try:
        opened: InputContainer = av.open(nameless, "r", kind, _ONLY_THIS_FILE, **_ANY_METADATA)
    except (av.FFmpegError, OSError) as error:
        raise Refusal(
            f"{path} is a truncated or damaged video, or is in a recorder's own format: its "
            "header cannot be read."
        ) from error
    return stack.enter_context(opened)


def _cameras(container: InputContainer, path: Path) -> list[av.VideoStream]:
    """Cover art is a video stream too, but only a file that has nothing else means it."""
    streams = list(container.streams.video)
    cameras = [each for each in streams if not each.disposition & Disposition.attached_pic]
    if not streams:
        raise Refusal(f"{path} holds no video.")
    if len(cameras) > MAX_STREAMS:
        raise Refusal(f"{path} has more than {MAX_STREAMS} video streams.")
    return cameras or streams[:1]


def _decoded(decoder: Any, packets: Iterable[Numbered]) -> Iterator[tuple[int, VideoFrame]]:
    decoder.thread_count = 1  # Threads hide damage differently from run to run.
    decoder.options |= {"max_pixels": str(MAX_FRAME_PIXELS)}
    pixel_aspects: dict[int, Fraction | None] = {}
    for number, packet in chain(packets, [(-1, None)]):
        if packet is not None:
            packet.pts = number  # The decoder hands this on to the frame.
        try:
            frames = decoder.decode(packet)
        except av.FFmpegError:
            continue
        # PyAV shows only the decoder's aspect, which has moved on by the time a frame comes out.
        pixel_aspects[number] = decoder.sample_aspect_ratio
        for frame in frames:
            if frame.pts is not None:
                frame.opaque = float(pixel_aspects.pop(frame.pts, None) or 0)
                yield frame.pts, frame


def _fingerprint(packet: Packet) -> int:
    return hash((packet.pos or 0, packet.size, zlib.crc32(packet)))
