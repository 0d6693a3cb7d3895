"""Text as people's programs saved it."""

import codecs
import locale
import math
import unicodedata

from analyst_app.errors import Refusal

# A few accented names fit several code pages equally well, so the order settles ties: Unicode,
# then this machine's own page, which is the one that its spreadsheets save in.
_ENCODINGS = [
    *("utf_8", "utf_16", "utf_32", "utf_16_le", "utf_16_be"),
    codecs.lookup(locale.getencoding()).name.replace("-", "_"),
    *(f"cp{page}" for page in (1252, 1251, 1250, 1253, 1254, 1255, 1256, 1257, 932, 949, 950)),
    "gb18030",
]


def decode_text(content: bytes, name: str) -> str:
    from charset_normalizer import CharsetMatch, from_bytes

    def doubt(match: CharsetMatch) -> tuple[bool, float, int]:
        place = min(map(_ENCODINGS.index, match.could_be_from_charset))
        certain = match.bom or (place == 0 and b"\0" not in content[:20])
        return not certain, match.chaos, place

    # Lists are not prose, so no reading is ruled out merely for looking odd.
    matches = from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not matches:
        raise Refusal(f"{name} is not text in a known encoding. Save it as UTF-8.")
    # Fixed-width exports pad with zeros, and DOS ends a file with Ctrl+Z.
    return str(min(matches, key=doubt)).replace("\0", "").removesuffix("\x1a")


def tidy(name: str) -> str:
    """One spelling for a name: macOS stores é as two characters, and old disks hold stray bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode()).strip()
