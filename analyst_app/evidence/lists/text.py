"""Text as people's programs saved it."""

import codecs
import locale
import math
import re
import unicodedata
from typing import NamedTuple

from analyst_app.base.errors import Refusal

# A few accented names fit several code pages equally well, so the order settles ties: Unicode,
# then this machine's own page, which is the one that its spreadsheets save in. East Asian pages
# are left to machines that use one: they also fit an accent followed by a letter.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"),
    codecs.lookup(locale.getencoding()).name.replace("-", "_"),
    *(f"cp{page}" for page in (1252, 1251, 1250, 1253, 1254, 1255, 1256, 1257)),
]


class Decoded(NamedTuple):
    text: str
    doubt: str | None
    """For a code page, which no detector tells reliably from a few names."""


def decode_text(content: bytes, name: str) -> Decoded:
    from charset_normalizer import CharsetMatch, from_bytes

    def place(match: CharsetMatch) -> int:
        return min(map(_ENCODINGS.index, match.could_be_from_charset))

    def unlikeliness(match: CharsetMatch) -> tuple[bool, float, int]:
        certain = match.bom or (place(match) == 0 and b"\0" not in content[:20])
        return not certain, match.chaos, place(match)

    # Lists are not prose, so no reading is ruled out merely for looking odd.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise Refusal(f"{name} is not text in a known encoding. Save it as UTF-8.")
    match = min(matches, key=unlikeliness)
    # Fixed-width exports pad with zeros, and DOS ends a file with Ctrl+Z.
    text = str(match).replace("\0", "").removesuffix("\x1a")
    encoding = _ENCODINGS[place(match)]
    if text.isascii() or encoding.startswith("utf"):
        return Decoded(text, None)
    word = next(word[0] for word in re.finditer(r"[^\s,;|]+", text) if not word[0].isascii())
    return Decoded(
        text,
        f"{name} does not state its text encoding. It was read as code page {encoding}, "
        f"which gives “{word[:40]}”. If that is misspelt, use a copy saved as XLSX or UTF-8.",
    )


def tidy(name: str) -> str:
    """One spelling for a name: macOS stores é as two characters, and old disks hold stray bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode()).strip()
