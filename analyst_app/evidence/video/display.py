"""From a decoded frame to the picture that a viewer should see."""

from dataclasses import dataclass
from typing import Any

import av
import cv2
import numpy as np
from av import VideoFrame
from av.video.reformatter import Interpolation, VideoReformatter

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Field

MAX_STRETCH = 8

# Bit-exact, so that another machine gets the same pixels.
_CONVERSION = Interpolation.BILINEAR | Interpolation.ACCURATE_RND | Interpolation.BITEXACT


@dataclass(frozen=True)
class Display:
    """What the file says about showing its frames."""

    interlaced: bool
    pixel_aspect: float
    transposed: bool
    mirrored: tuple[bool, bool]
    """Left to right and top to bottom, after any transposing."""

    @classmethod
    def of(cls, frame: VideoFrame, stream: av.VideoStream) -> "Display":
        a, b, c, d = 1, 0, 0, 1
        if "DISPLAYMATRIX" in frame.side_data:
            # The matrix takes (x, y) to (ax + cy, bx + dy).
            a, b, _, c, d = _values(frame.side_data["DISPLAYMATRIX"], np.int32)[:5].tolist()
        transposed = abs(b) > abs(a)
        mirrored = (c < 0, b < 0) if transposed else (a < 0, d < 0)
        pixel_aspect = float(stream.sample_aspect_ratio or 1)
        if not 1 / MAX_STRETCH <= pixel_aspect <= MAX_STRETCH:
            pixel_aspect = 1.0
        return cls(bool(frame.interlaced_frame), pixel_aspect, transposed, mirrored)

    def render(
        self,
        frame: VideoFrame,
        converter: VideoReformatter,
        field: Field | None,
        aspect: float | None,
    ) -> Pixels:
        """`aspect` is the upright picture's width over its height, in place of the file's."""
        pixels = _field(frame, converter, field) if field else _rgb(frame, converter)
        stretch = self.pixel_aspect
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


def _rgb(frame: VideoFrame, converter: VideoReformatter) -> Pixels:
    rgb = converter.reformat(frame, format="rgb24", interpolation=_CONVERSION, threads=1)
    return rgb.to_ndarray()


def _field(frame: VideoFrame, converter: VideoReformatter, field: Field) -> Pixels:
    """One field at full height. Its own lines stay where they were; the others are averaged."""
    first = int(field == "bottom" and frame.height > 1)
    if frame.format.name in ("yuv420p", "yuvj420p") and frame.height % 4 == 0:
        lines = _rgb(_half(frame, first), converter)
    else:
        lines = np.ascontiguousarray(_rgb(frame, converter)[first::2])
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
        rows, into = (
            _values(plane, np.uint8).reshape(-1, plane.line_size)[:, : plane.width]
            for plane in (source, target)
        )
        into[:] = rows[first::2]
    return half
