"""Text as people's programs saved it."""

import unicodedata

from analyst_app.errors import Refusal

_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ENCODINGS += [f"cp{page}" for page in (1252, 1250, 1251, *range(1253, 1259), 932, 949, 950)]
_ENCODINGS += ["gb18030"]


def decode_text(content: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise Refusal(f"{name} is not text in a known encoding. Save it as UTF-8.")
    return str(match)


def tidy(name: str) -> str:
    """One spelling for a name: macOS stores é as two characters, and old disks hold stray bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode()).strip()
