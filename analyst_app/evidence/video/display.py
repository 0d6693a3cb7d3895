"""From a decoded frame to the picture that a viewer should see."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, NamedTuple, SupportsFloat

import av
import cv2
import numpy as np
from av import VideoFrame
from av.video.plane import VideoPlane
from av.video.reformatter import Interpolation, VideoReformatter

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.formats import hdr
from analyst_app.evidence.picture import Field, FieldChoice

MAX_STRETCH = 8

# Bit-exact, so that another machine gets the same pixels.
_CONVERSION = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.BITEXACT


_UNSTATED = (0, 2, 2, 2)
_WIDE, _STANDARD = 16 / 9, 4 / 3
_RECORDER_ASPECTS = {
    # Half the width: 1080N, 720N, and the "lite" forms of 3, 4, 5 and 8 megapixels.
    **dict.fromkeys([(960, 1080), (960, 1088), (944, 1080), (640, 720)], _WIDE),
    **dict.fromkeys([(1280, 1440), (1344, 1520), (1440, 1620), (1920, 2160)], _WIDE),
    **dict.fromkeys([(1024, 1536), (1296, 1944), (1280, 1944)], _STANDARD),
    # Analogue cameras, PAL and NTSC: 960H, D1, 4CIF, 2CIF, CIF and QCIF.
    **dict.fromkeys(product((960, 928, 720, 704, 352), (576, 480, 288, 240)), _STANDARD),
    **dict.fromkeys([(640, 240), (176, 144), (176, 120)], _STANDARD),
}
"""The shape that a recorder means by a frame size, when it states no pixel aspect."""


class Colours(NamedTuple):
    """How to read a frame's samples, in FFmpeg's names and numbers."""

    color_range: int
    colorspace: int
    color_trc: int
    color_primaries: int

    @classmethod
    def of(cls, source: object) -> "Colours":
        return cls(*(int(getattr(source, name)) for name in cls._fields))

    def completed(self, by: "Colours") -> "Colours":
        # H.265's decoder calls the range limited when the stream states nothing at all.
        stated = _UNSTATED if self == (1, *_UNSTATED[1:]) and by.color_range else self
        parts = zip(stated, by, _UNSTATED, strict=True)
        return Colours(*(other if own == unstated else own for own, other, unstated in parts))


@dataclass(frozen=True)
class Display:
    """How to show a frame. That of a video is its first frame's, by what the file says there."""

    size: tuple[int, int]
    pixel_aspect: float | None
    """None where the file states none."""
    coded_aspect: float
    """The codec's own pixel aspect, or 0. A container may overrule it."""
    transposed: bool
    mirrored: tuple[bool, bool]
    """Left to right and top to bottom, after any transposing."""
    colours: Colours | None
    """What the container states. `at` leaves it only where it changes the picture."""
    field: Field | None = None
    aspect: float | None = None
    """The upright picture's width over its height, in place of the file's."""
    aspect_assumed: bool = False

    @classmethod
    def of(
        cls, frame: VideoFrame, stream: av.VideoStream, coded_aspect: float, colours: Colours | None
    ) -> "Display":
        a, b, c, d = 1, 0, 0, 1
        if (matrix := frame.side_data.get("DISPLAYMATRIX")) is not None:
            # The matrix takes (x, y) to (ax + cy, bx + dy).
            a, b, _, c, d = _values(matrix, np.int32)[:5].tolist()
        transposed = abs(b) > abs(a)
        mirrored = (c < 0, b < 0) if transposed else (a < 0, d < 0)
        size, pixel_aspect = (frame.width, frame.height), _plausible(stream.sample_aspect_ratio)
        return cls(size, pixel_aspect, coded_aspect, transposed, mirrored, colours)

    def at(
        self, frame: VideoFrame, coded_aspect: float, field: FieldChoice, aspect: float | None
    ) -> "Display":
        """For one frame, since a recorder may change its format at any key frame."""
        size, pixel_aspect = (frame.width, frame.height), self.pixel_aspect
        if (size, coded_aspect) != (self.size, self.coded_aspect):
            pixel_aspect = _plausible(coded_aspect)
        if field == "auto":  # A whole interlaced frame would show two moments at once.
            field = "top" if frame.interlaced_frame else None
        usual = None if pixel_aspect or aspect is not None else _RECORDER_ASPECTS.get(size)
        own = Colours.of(frame)
        colours = own.completed(self.colours or own)
        matters = colours[:2] != own[:2] or colours.color_trc in (hdr.PQ, hdr.HLG)
        return replace(
            self,
            size=size,
            pixel_aspect=pixel_aspect,
            colours=colours if matters else None,
            field=field,
            aspect=(1 / usual if self.transposed else usual) if usual else aspect,
            aspect_assumed=usual is not None,
        )

    def as_first_released(self, field: FieldChoice, aspect: float | None) -> "Display":
        """Revision 1: every frame is shaped as the first, and has only the codec's colours."""
        assert field != "auto"
        return replace(self, colours=None, field=field, aspect=aspect)

    @property
    def is_plain(self) -> bool:
        """Whether a frame's pixels are shown where they are stored."""
        moved = self.transposed or any(self.mirrored) or self.field or self.aspect
        return not moved and self.pixel_aspect in (None, 1)

    def render(self, frame: VideoFrame, converter: VideoReformatter) -> Pixels:
        rgb = partial(_rgb, converter=converter, colours=self.colours)
        return self.shaped(_field(frame, rgb, self.field) if self.field else rgb(frame))

    def shaped(self, pixels: Pixels) -> Pixels:
        """A frame's RGB or grey pixels, turned and stretched."""
        aspect, stretch = self.aspect, self.pixel_aspect or 1.0
        if self.transposed:
            pixels, stretch = cv2.transpose(pixels), 1 / stretch
        for axis, mirrored in zip((1, 0), self.mirrored, strict=True):
            if mirrored:
                pixels = cv2.flip(pixels, axis)
        height, width = pixels.shape[:2]
        if aspect is not None:
            stretch = aspect * height / width
            if not 1 / MAX_STRETCH <= stretch <= MAX_STRETCH:
                raise Refusal(f"An aspect of {aspect:g} is too far from {width} × {height} pixels.")
        # Enlarge the squeezed side, never shrink the other: no recorded detail is lost.
        size = (round(width * max(1, stretch)), round(height * max(1, 1 / stretch)))
        if size == (width, height):
            return np.ascontiguousarray(pixels)
        return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR_EXACT)


def _values(buffer: Any, dtype: type) -> Array:
    """FFmpeg's own memory, not a copy."""
    return np.frombuffer(buffer, dtype)


def samples_of(plane: VideoPlane) -> Pixels:
    """An 8-bit plane as (height, width), in place."""
    return _values(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width]


def _plausible(pixel_aspect: SupportsFloat | None) -> float | None:
    stated = float(pixel_aspect or 0)
    return stated if 1 / MAX_STRETCH <= stated <= MAX_STRETCH else None


def _rgb(frame: VideoFrame, converter: VideoReformatter, colours: Colours | None) -> Pixels:
    own = Colours.of(frame)
    used = colours or own
    deep = colours is not None and used.color_trc in (hdr.PQ, hdr.HLG)
    frame.color_range, frame.colorspace = used[:2]
    try:
        layout = "rgb48le" if deep else "rgb24"
        rgb = converter.reformat(frame, format=layout, interpolation=_CONVERSION, threads=1)
    finally:  # The frame is kept, and must be judged the same way next time.
        frame.color_range, frame.colorspace = own[:2]
    samples = rgb.to_ndarray()
    return hdr.tone_map(samples, used.color_trc, used.color_primaries) if deep else samples


def _field(frame: VideoFrame, rgb: Callable[[VideoFrame], Pixels], field: Field) -> Pixels:
    """One field at full height. Its own lines stay where they were; the others are averaged."""
    first = int(field == "bottom" and frame.height > 1)
    if frame.format.name in ("yuv420p", "yuvj420p") and frame.height % 4 == 0:
        lines = rgb(_half(frame, first))
    else:
        lines = np.ascontiguousarray(rgb(frame)[first::2])
    padded = cv2.copyMakeBorder(lines, 1, 1, 0, 0, cv2.BORDER_REPLICATE)
    between = cv2.addWeighted(padded[:-1], 0.5, padded[1:], 0.5, 0)
    pixels = np.empty((frame.height, frame.width, 3), np.uint8)
    pixels[first::2] = lines
    others = pixels[1 - first :: 2]
    others[:] = between[1 - first :][: len(others)]
    return pixels


def _half(frame: VideoFrame, first: int) -> VideoFrame:
    """Split 4:2:0 before converting it, or one field's colours would bleed into the other."""
    half = VideoFrame(frame.width, frame.height // 2, frame.format.name)
    half.colorspace, half.color_range = frame.colorspace, frame.color_range
    for source, target in zip(frame.planes, half.planes, strict=True):
        samples_of(target)[:] = samples_of(source)[first::2]
    return half
