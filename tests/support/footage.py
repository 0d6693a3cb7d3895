"""Videos made on the spot."""

from fractions import Fraction

import av
import cv2
import numpy as np

BITS = 10
_X264 = {"preset": "veryfast", "crf": "16", "g": "15", "bf": "2", "sc_threshold": "0"}
_X265 = {"preset": "ultrafast", "x265-params": "log-level=none:keyint=15:min-keyint=15:pools=none"}
_MPEG = {"g": "15", "bf": "2", "qmax": "3"}

# name: (container, codec, options)
KINDS = {
    "mp4": ("mp4", "libx264", _X264),
    "mp4 with open groups": ("mp4", "libx264", {**_X264, "x264-params": "open-gop=1"}),
    "mp4 with gradual refresh": ("mp4", "libx264", {**_X264, "x264-params": "intra-refresh=1"}),
    "mov": ("mov", "libx265", _X265),
    "mkv": ("matroska", "libx264", _X264),
    "avi": ("avi", "mpeg4", _MPEG),
    "avi with h264": ("avi", "libx264", _X264),
    "avi with mjpeg": ("avi", "mjpeg", {"qmax": "3"}),
    "mpeg-ps": ("vob", "mpeg2video", _MPEG),
    "mpeg-ps with h264": ("mpeg", "libx264", _X264),
    "mpeg-ts": ("mpegts", "libx264", _X264),
    "asf": ("asf", "wmv2", {"g": "15", "qmax": "3"}),
    "flv": ("flv", "libx264", _X264),
    "raw h264": ("h264", "libx264", _X264),
    "raw mjpeg": ("mjpeg", "mjpeg", {"qmax": "3"}),
    "raw h265": ("hevc", "libx265", _X265),
}


def write_video(path, frames, kind="mp4", *, rate=25, stamps=None, prepare=None, **options):
    """`frames` are RGB arrays; `prepare(stream)` may set flags before encoding starts."""
    container, codec, usual = KINDS[kind]
    with av.open(str(path), "w", format=container) as output:
        stream = output.add_stream(codec, rate=rate, options={**usual, **options})
        stream.codec_context.pix_fmt = "yuvj420p" if codec == "mjpeg" else "yuv420p"
        stream.codec_context.thread_count = 1
        for number, pixels in enumerate(frames):
            if number == 0:
                stream.codec_context.height, stream.codec_context.width = pixels.shape[:2]
                if prepare:
                    prepare(stream)
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), format="rgb24")
            frame.pts, frame.time_base = stamps[number] if stamps else number, Fraction(1, rate)
            output.mux(stream.encode(frame))
        output.mux(stream.encode())
    return path


def counting(count):
    """Moving texture under a bar code of the frame's number."""
    texture = np.random.default_rng(0).integers(60, 200, (12, 20, 3), np.uint8)
    texture = texture.repeat(8, 0).repeat(8, 1)
    for number in range(count):
        pixels = np.roll(texture, 2 * number, axis=1)
        pixels[:16] = np.repeat([255 * (number >> bit & 1) for bit in range(BITS)], 16)[:, None]
        yield pixels


def number_in(pixels):
    return sum(int(pixels[8, 16 * bit + 8, 1] > 128) << bit for bit in range(BITS))


def scene(*placed, size=(320, 192)):
    """A wall with (photo, x, y) on it."""
    pixels = np.full((*size[::-1], 3), 70, np.uint8)
    for photo, x, y in placed:
        shift = np.array([[1, 0, x], [0, 1, y]], float)
        cv2.warpAffine(photo, shift, size, pixels, borderMode=cv2.BORDER_TRANSPARENT)
    return pixels
