"""Photos of any common format, recognised by content, as upright 8-bit RGB."""

import hashlib
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime
from functools import cache, partial
from io import BytesIO
from itertools import islice
from typing import BinaryIO

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import HEAD, MEGABYTE
from analyst_app.evidence.formats import hdr, salvage, tiff
from analyst_app.evidence.picture import REVISION, Damage, Origin, Picture, turn

MAX_PIXELS = 200_000_000
MAX_BYTES = 2000 * MEGABYTE
QUICK_BYTES = 20 * MEGABYTE
"""So much can be read before a file's kind is certain."""
FORMAT_NAMES = "JPEG, PNG, TIFF, BMP, GIF, WebP, HEIC, AVIF, JPEG 2000 or PGM"

# Keyed by Pillow's names. Only these decoders ever see a file: some others run outside programs.
_SIGNATURES = re.compile(
    rb"(?P<JPEG>\xff\xd8\xff)|(?P<PNG>\x89PNG)|(?P<TIFF>II[*+]\0|MM\0[*+])|(?P<BMP>BM.{12}.\0\0\0)"
    rb"|(?P<GIF>GIF8[79]a)|(?P<WEBP>RIFF....WEBP)|(?P<PPM>P[1-6]\s)|"
    rb"(?P<AVIF>....ftyp(?:avi[fs]|m[is]f1(?:....){1,8}?avi[fs]))"
    rb"|(?P<HEIF>....ftyp(?:he[iv][cxms]|m[is]f1))|(?P<JPEG2000>\0\0\0\x0cjP  |\xffO\xffQ)",
    re.DOTALL,
)
# EXIF orientation: (mirror first, then quarter turns clockwise).
_ORIENTATIONS = {2: (1, 0), 3: (0, 2), 4: (1, 2), 5: (1, 3), 6: (0, 1), 7: (1, 1), 8: (0, 3)}
_CODED_COLOURS = re.compile(rb"colrnclx\0(.)\0(.)|\0\0\0\x04cICP(.)(.)", re.DOTALL)
_STRIP_PIXELS = 1_000_000
_BACKDROP = (128, 128, 128, 255)

# Pillow raises at twice its limit, and only warns below that, as it does of odd metadata.
Image.MAX_IMAGE_PIXELS = MAX_PIXELS // 2
warnings.filterwarnings("ignore", module=r"PIL\.")


def photo_format(head: bytes) -> str | None:
    """The format that a file's first bytes announce."""
    match = _SIGNATURES.match(head)
    return match.lastgroup if match else None


def check_header(file: BinaryIO, name: str) -> None:
    """Refuse from the header, before a long read."""
    with _opened(file, name):
        pass


def pages(content: bytes, most: int) -> list[Callable[[], bytes]]:
    """For each page of a TIFF, a way to get it as a photo of its own. Empty for other formats."""
    found: list[Callable[[], bytes]] = []
    if photo_format(content[:HEAD]) == "TIFF":
        with suppress(Exception):  # Pages before a broken one stand, and decoding names the fault.
            for offset, _ in islice(tiff.directories(content), most):
                found.append(partial(tiff.starting_at, content, offset))
    return found


def photo(content: bytes, origin: Origin, name: str, revision: int = REVISION) -> Picture:
    """A photo, with its camera's clock and any damage added to `origin`. `name` is for messages."""
    kind = photo_format(content[:HEAD])
    if revision > 1 and kind == "TIFF" and (pixels := _deep_tiff(content, name)) is not None:
        return Picture(pixels, replace(origin, revision=2))
    damage = None
    with _opened(BytesIO(content), name) as image:
        deep_colour, recorded_at = _has_deep_colour(image, content), _taken_at(image)
        if revision > 1 and kind == "JPEG":
            pixels, damage = salvage.decode(content, _jpeg_pixels)
        else:
            image.load()
            pixels = _deep_colour(content) if deep_colour else _rgb(image)
        if revision > 1 and (colours := _hdr_colours(image, content)):
            pixels = hdr.tone_map(pixels.astype(np.uint16) * 257, *colours)
            origin = replace(origin, revision=2)
        # By now Pillow has turned a TIFF or a HEIC itself, and has dropped the tag.
        orientation = _orientation(image)
        several = kind not in ("JPEG", "TIFF") and _is_animated(image)
    if damage:
        damage = _upright_damage(damage, pixels, orientation)
        origin = replace(origin, damage=damage, revision=2)
    origin = replace(origin, recorded_at=recorded_at)
    return Picture(_upright(pixels, orientation), origin, first_of_several=several)


def decode_photo(content: bytes, name: str = "The pasted picture") -> Picture:
    """A photo that has no file."""
    origin = Origin(None, hashlib.sha256(content).hexdigest())
    return replace(photo(content, origin, name), content=content)


def decode_pixels(content: bytes, name: str) -> Pixels:
    """The pixels of a plain photo (`Origin.is_plain_photo`). Data cut short is refused."""
    return photo(content, Origin(None, ""), name, revision=1).pixels


def _hdr_colours(image: Image.Image, content: bytes) -> tuple[int, int] | None:
    """Transfer and primaries. A photo with a gain map is an ordinary one, whatever else it says."""
    transfer = primaries = 0
    if stated := image.info.get("nclx_profile"):
        transfer, primaries = stated["transfer_characteristics"], stated["color_primaries"]
    elif image.format in ("AVIF", "PNG"):
        header = re.split(rb"mdat|IDAT", content[:100_000], maxsplit=1)[0]
        if b"tmap" not in header and (found := _CODED_COLOURS.search(header)):
            primaries, transfer = b"".join(filter(None, found.groups()))
    return (transfer, primaries) if transfer in (hdr.PQ, hdr.HLG) else None


def _is_animated(image: Image.Image) -> bool:
    try:
        return bool(getattr(image, "is_animated", False))
    except Exception:  # A second picture is there, and broken.
        return True


def _jpeg_pixels(content: bytes) -> Pixels:
    return _rgb(Image.open(BytesIO(content), formats=["JPEG"]))


def _deep_tiff(content: bytes, name: str) -> Pixels | None:
    """The 16-bit layouts that decoders misread; None for any other."""
    with _refusing(name, "TIFF"):
        _, tags = next(tiff.directories(content))
        if not (tiff.is_negative(tags) or tiff.has_deep_planes(tags)):
            return None
        grey = (tiff.plane(content, tags, n) for n in range(1 if tiff.is_negative(tags) else 3))
        planes = [np.array(Image.open(BytesIO(each), formats=["TIFF"]), np.uint16) for each in grey]
    if len(planes) == 3:
        pixels = _eight_bit(np.dstack(planes))
    else:  # Black is the top of the file's range, or of the fewer bits that the data uses.
        full = planes[0].max() >= 2**14
        levels = _eight_bit(~planes[0]) if full else ~_eight_bit(planes[0])
        pixels = cv2.cvtColor(levels, cv2.COLOR_GRAY2RGB)
    return _upright(pixels, tags.get(ExifTags.Base.Orientation, 1))


def _upright(pixels: Pixels, orientation: int) -> Pixels:
    mirror, quarter_turns = _ORIENTATIONS.get(orientation, (0, 0))
    return turn(cv2.flip(pixels, 1) if mirror else pixels, quarter_turns)


def _upright_damage(damage: Damage, stored: Pixels, orientation: int) -> Damage:
    if damage.lost is None:
        return damage
    mask = np.zeros(stored.shape[:2], np.uint8)
    mask[damage.lost[1] :] = 1
    left, top, width, height = cv2.boundingRect(_upright(mask, orientation))
    return replace(damage, lost=(left, top, left + width, top + height))


def _taken_at(image: Image.Image) -> str | None:
    with suppress(SyntaxError, ValueError, TypeError, OSError, KeyError):
        stated = image.getexif().get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal]
        return datetime.strptime(stated[:19], "%Y:%m:%d %H:%M:%S").isoformat()
    return None


@contextmanager
def _opened(file: BinaryIO, name: str) -> Iterator[ImageFile.ImageFile]:
    """The image with only its header read. Whatever goes wrong inside becomes a refusal."""
    kind = photo_format(file.read(HEAD))
    if kind is None:
        raise Refusal(f"{name} is not a photo in a known format ({FORMAT_NAMES}).")
    if kind == "HEIF":
        _register_heif()
    with _refusing(name, kind):
        yield Image.open(file, formats=[kind])


@contextmanager
def _refusing(name: str, kind: str) -> Iterator[None]:
    try:
        yield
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
        pixels = _array(image.convert("RGB"))
    else:
        pixels = _array(image if image.mode in ("L", "RGB") else image.convert("RGB"))
    return cv2.cvtColor(pixels, cv2.COLOR_GRAY2RGB) if pixels.ndim == 2 else pixels


def _array(image: Image.Image) -> Pixels:
    """In strips: Pillow holds the GIL while it copies, which would freeze the window."""
    (width, height), rows = image.size, 1 + _STRIP_PIXELS // image.width
    boxes = ((0, top, width, min(top + rows, height)) for top in range(0, height, rows))
    return np.concatenate([np.asarray(image.crop(box)) for box in boxes])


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
