"""Decoding what is left of a damaged JPEG. A decoder invents the rest, so that is found and hidden.

The data is cut where it stops being sound, and decoded with two different endings. Rows that come
out the same both times owe nothing to the ending, and so are the photo's own.
"""

from collections.abc import Callable

import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.evidence.formats import jpeg
from analyst_app.evidence.picture import Damage

Decoder = Callable[[bytes], Pixels]

_NOISE = bytes(n * 151 % 251 for n in range(1, 2000))
"""An ending that holds no marker."""
_BLOCK = 16
_FILLER = 128
"""A decoder that runs out of data draws this grey."""
_STRIPE, _STRIPE_LEVELS = 12, (96, 128)


def decode(content: bytes, decoder: Decoder) -> tuple[Pixels, Damage | None]:
    """The pixels as stored, with any lost rows striped."""
    found = jpeg.layout(content)
    if not found.scans:
        return decoder(content), None
    broken, blank = jpeg.broken_at(content, found), jpeg.blank_at(content, found)
    if broken is None:
        pixels, end = decoder(content), found.scans[-1].stop
        ends_grey = (pixels[-1, -1] == _FILLER).all()
        if found.lacks_scans or (
            ends_grey and _invented(content, found, end, pixels, decoder) is not None
        ):
            broken = end
        elif blank is None or _needs_all(content, found, blank, pixels, decoder):
            return pixels, None
    cut = min(place for place in (broken, blank) if place is not None)
    pixels = np.array(decoder(content[:cut].rstrip(b"\xff") + jpeg.END))
    differing = _invented(content, found, cut, pixels, decoder)
    # A progressive picture's first scan covers all of it, and the later ones add detail.
    if found.is_progressive and (cut >= found.scans[0].stop or differing is None):
        whole = differing is None and cut >= found.scans[-1].stop and not found.lacks_scans
        return pixels, Damage("its end marker is missing" if whole else "its fine detail is lost")
    if differing is None:
        return pixels, Damage("its end marker is missing")
    height, width = pixels.shape[:2]
    top = differing // _BLOCK * _BLOCK
    if top == 0:
        raise ValueError("none of its picture is left")
    _stripe(pixels[top:])
    cause = f"its data breaks off, and {max(0.01, 1 - top / height):.0%} of the picture is lost"
    return pixels, Damage(cause, (0, top, width, height))


def _invented(
    content: bytes, found: jpeg.Layout, cut: int, pixels: Pixels, decoder: Decoder
) -> int | None:
    """The first row of `pixels` that changes when noise follows byte `cut`."""
    ending = _NOISE + jpeg.next_restart(content, found, cut) + _NOISE + jpeg.END
    other = decoder(content[:cut].rstrip(b"\xff") + ending)
    rows = np.flatnonzero((pixels != other).any(axis=(1, 2)))
    return int(rows[0]) if len(rows) else None


def _needs_all(
    content: bytes, found: jpeg.Layout, blank: int, pixels: Pixels, decoder: Decoder
) -> bool:
    """A plain area may be coded as zeros too, but then its scan has no bytes to spare."""
    scan = next(scan for scan in found.scans if blank in scan)
    if not content[blank : scan.stop].strip(b"\0\xff") and np.array_equal(
        pixels, decoder(content[:blank] + _NOISE + content[scan.stop :])
    ):
        return True  # Padding, after the picture's last block.
    spoilt = content[: scan.stop - 16] + _NOISE + content[scan.stop :]
    return not np.array_equal(pixels, decoder(spoilt))


def _stripe(pixels: Pixels) -> None:
    across = np.arange(sum(pixels.shape[:2])) // _STRIPE % 2
    levels = np.array(_STRIPE_LEVELS, np.uint8)[across]
    for row, line in enumerate(pixels):
        line[:] = levels[row : row + len(line), None]
