"""Photos of any common format, recognised by content, as upright 8-bit RGB."""

import hashlib
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE, read_whole, size_of
from analyst_app.evidence.picture import Origin, Picture, turn

MAX_PIXELS = 200_000_000
MAX_BYTES = 2000 * MEGABYTE
FORMAT_NAMES = "JPEG, PNG, TIFF, BMP, GIF, WebP, HEIC, AVIF, JPEG 2000 or PGM"

# Keyed by Pillow's names. Only these decoders ever see a file: some others run outside programs.
_SIGNATURES = re.compile(
    rb"(?P<JPEG>\xff\xd8\xff)|(?P<PNG>\x89PNG)|(?P<TIFF>II[*+]\0|MM\0[*+])|(?P<BMP>BM.{12}.\0\0\0)"
    rb"|(?P<GIF>GIF8[79]a)|(?P<WEBP>RIFF....WEBP)|(?P<PPM>P[1-6]\s)|(?P<AVIF>....ftypavi[fs])"
    rb"|(?P<HEIF>....ftyp(?:he[iv][cxms]|m[is]f1))|(?P<JPEG2000>\0\0\0\x0cjP  |\xffO\xffQ)",
    re.DOTALL,
)
# EXIF orientation: (mirror first, then quarter turns clockwise).
_ORIENTATIONS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 3), 6: (0, 1), 7: (1, 1), 8: (0, 3)}
_BACKDROP = (128, 128, 128, 255)

# Pillow raises at twice its limit, and only warns below that, as it does of odd metadata.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", module=r"PIL\.")


def photo_format(head: bytes) -> str | None:
    """The format that a file's first bytes announce."""
    match = _SIGNATURES.match(head)
    return match.lastgroup if match else None


def photo_from(file: BufferedReader, path: Path) -> Picture:
    """An open photo. Its bytes are read once, so the hash is of exactly what was decoded."""
    if size_of(file) > 20 * MEGABYTE:
        with _opened(file, str(path)):  # Refuse from the header, before a long read.
            pass
    content = read_whole(file, MAX_BYTES, "a photo")
    origin = Origin(path.absolute(), hashlib.sha256(content).hexdigest())
    return Picture(decode_pixels(content, str(path)), origin)


def decode_photo(content: bytes, name: str = "The pasted picture") -> Picture:
    """A photo that has no file. `name` is for messages."""
    origin = Origin(None, hashlib.sha256(content).hexdigest())
    return Picture(decode_pixels(content, name), origin, content)


def decode_pixels(content: bytes, name: str) -> Pixels:
    with _opened(BytesIO(content), name) as image:
        deep_colour = _has_deep_colour(image, content)
        image.load()
        pixels = _deep_colour(content) if deep_colour else _rgb(image)
        # By now Pillow has turned a TIFF or a HEIC itself, and has dropped the tag.
        mirror, quarter_turns = _ORIENTATIONS.get(_orientation(image), (0, 0))
    return turn(cv2.flip(pixels, 1) if mirror else pixels, quarter_turns)


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[ImageFile.ImageFile]:
    """The image with only its header read. Whatever goes wrong inside becomes a refusal."""
    kind = photo_format(file.read(32))
    if kind is None:
        raise Refusal(f"{name} is not a photo in a known format ({FORMAT_NAMES}).")
    if kind == "HEIF":
        _register_heif()
    try:
        yield Image.open(file, formats=[kind])
    except Image.DecompressionBombError:
        raise Refusal(
            f"{name} is too large: the limit is {MAX_PIXELS // 1_000_000} megapixels."
        ) from None
    except MemoryError:
        raise Refusal(f"There is not enough memory to open {name}.") from None
    except Exception as error:  # Decoders raise every kind of error on bad data.
        cause = "its header cannot be read" if isinstance(error, UnidentifiedImageError) else error
        cause = " ".join(str(cause).split()).rstrip(".")
        raise Refusal(f"{name} is a truncated or damaged {kind} file: {cause}.") from error


@cache
def _register_heif() -> None:
    import pillow_heif

    pillow_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except (SyntaxError, ValueError, TypeError, OSError):  # Viewers ignore broken metadata too.
        return 1


def _rgb(image: Image.Image) -> Pixels:
    if image.mode == "F" or image.mode.startswith("I"):
        pixels = _eight_bit(np.asarray(image))
    elif image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getbbox():  # Some writers leave the whole channel at zero.
            image = Image.alpha_composite(Image.new("RGBA", image.size, _BACKDROP), image)
        pixels = np.asarray(image.convert("RGB"))
    else:
        pixels = np.asarray(image if image.mode in ("L", "RGB") else image.convert("RGB"))
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels


def _has_deep_colour(image: ImageFile.ImageFile, content: bytes) -> bool:
    """Pillow keeps only the high byte of 16-bit colour, which is black for 10-bit data."""
    if image.mode not in ("RGB", "RGBA"):
        return False
    if image.format == "JPEG2000":  # Ssiz, in the SIZ marker, is the depth less one.
        return content[content.find(b"\xffO\xffQ") + 42] & 0x7F >= 8
    if image.format == "PPM":
        return image.tile[0].codec_name != "raw" and "65535" in str(image.tile[0].args)
    return image.format in ("PNG", "TIFF") and ";16" in str(image.tile[0].args)


def _deep_colour(content: bytes) -> Pixels:
    flags = cv2.IMREAD_COLOR | cv2.IMREAD_ANYDEPTH | cv2.IMREAD_IGNORE_ORIENTATION
    samples = cv2.imdecode(np.frombuffer(content, np.uint8), flags)
    if samples is None:
        raise ValueError("its 16-bit colour cannot be decoded")
    return cv2.cvtColor(_eight_bit(samples), cv2.COLOR_BGR2RGB)


def _eight_bit(samples: Array) -> Pixels:
    """Scale by the depth that the data uses: cameras put 10 or 12 bits in a 16-bit file."""
    if samples.dtype != np.uint16:
        samples = np.nan_to_num(samples.astype(np.float32), copy=False, posinf=0).clip(min=0)
    # Burnt-in captions and stuck pixels are full white whatever the sensor's depth.
    top = float(samples.max(where=samples != 65535, initial=0))
    white = next((2**bits - 1 for bits in (1, 8, 10, 12, 14, 16) if top < 2**bits), top)
    return cv2.convertScaleAbs(samples, alpha=255 / white)
