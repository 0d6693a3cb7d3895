"""Text as people's programs saved it. Unicode shows itself; a code page is never guessed."""

import json
import re
import unicodedata
from collections.abc import Iterator
from io import BufferedReader, BytesIO, TextIOWrapper
from itertools import islice

from analyst_app.base.errors import Refusal

CODE_PAGES = {
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1256": "Arabic",
    "cp1257": "Baltic",
    "cp1258": "Vietnamese",
    "cp874": "Thai",
    "cp932": "Japanese",
    "gb18030": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "mac_roman": "Western European, Mac",
    "cp850": "Western European, DOS",
    "cp852": "Central European, DOS",
    "cp866": "Cyrillic, DOS",
    "iso8859_2": "Central European, ISO",
    "koi8_r": "Cyrillic, KOI8",
}
"""Those that the window offers. A caller may name any that Python knows."""

_CHUNK = 1 << 20
_LONGEST_SAMPLE = 80
_ACCENTED_CELL = re.compile(rb'(?<![^,;"\0-\x1f])[^,;"\0-\x1f\x80-\xff]*[\x80-\xff][^,;"\0-\x1f]*')
_CONTROL = re.compile(rb"[\x01-\x08]")
_SAMPLE_CELLS, _CELLS_LOOKED_AT, _SHORT_CELL = 3, 20_000, 30


class UnknownEncoding(Refusal):
    """Only someone who can read the names knows the code page. `sample` holds a few of them."""

    def __init__(self, name: str, sample: bytes, tried: str | None) -> None:
        cause = f"is not {tried} either" if tried else "does not say which encoding it is in"
        super().__init__(
            f"{name} is not Unicode text (UTF-8 or UTF-16) and {cause}, so its names could be "
            "misspelt. A copy saved as “CSV UTF-8” or XLSX needs no encoding."
        )
        self.sample = sample

    def spellings(self) -> dict[str, str]:
        """The sample under each code page that has all its characters."""
        spelt = {page: self.sample.decode(page, "replace") for page in CODE_PAGES}
        return {
            page: text[:_LONGEST_SAMPLE] for page, text in spelt.items() if "\ufffd" not in text
        }


def encoding_of(file: BufferedReader | BytesIO, name: str, code_page: str | None) -> str:
    """The encoding that reads the whole file. `code_page` serves only if it is not Unicode."""
    file.seek(0)
    # Not about JSON: it tells the forms of Unicode apart by their first bytes.
    unicode = json.detect_encoding(head := file.read(_CHUNK))
    for encoding in filter(None, (unicode, code_page)):
        if _decodes(file, encoding):
            return encoding
    if unicode != "utf-8" or _CONTROL.search(head):
        raise Refusal(f"{name} is not text, or part of it is damaged.")
    raise UnknownEncoding(name, _sample(file), code_page)


def text_lines(file: BufferedReader | BytesIO, encoding: str) -> Iterator[str]:
    """From the start, with their line ends. The file is closed after the last."""
    file.seek(0)
    with TextIOWrapper(file, encoding, newline="") as lines:
        for line in lines:
            # Fixed-width exports pad with zeros, and DOS ends a file with Ctrl+Z.
            yield line.replace("\0", "").removesuffix("\x1a")


def decode_text(content: bytes, name: str, code_page: str | None) -> str:
    file = BytesIO(content)
    return "".join(text_lines(file, encoding_of(file, name, code_page)))


def tidy(name: str) -> str:
    """One spelling for a name: macOS stores é as two characters, and old disks hold stray bytes."""
    return unicodedata.normalize("NFC", name.encode(errors="backslashreplace").decode()).strip()


def _decodes(file: BufferedReader | BytesIO, encoding: str) -> bool:
    file.seek(0)
    text = TextIOWrapper(file, encoding)
    try:
        while text.read(_CHUNK):
            pass
    except UnicodeError:
        return False
    finally:
        text.detach()
    return True


def _sample(file: BufferedReader | BytesIO) -> bytes:
    """The cells that hold most different accents, since code pages agree on the common ones."""
    cells = dict.fromkeys(islice(_accented_cells(file), _CELLS_LOOKED_AT))
    chosen: list[bytes] = []
    shown = set(range(0x80))
    while len(chosen) < _SAMPLE_CELLS and (new := [cell for cell in cells if set(cell) - shown]):
        chosen.append(max(new, key=lambda cell: len(set(cell) - shown)))
        shown.update(chosen[-1])
    return b", ".join(chosen)


def _accented_cells(file: BufferedReader | BytesIO) -> Iterator[bytes]:
    """Of a long cell, only its accented words."""
    file.seek(0)
    while chunk := file.read(_CHUNK) + file.readline(_CHUNK):
        for cell in () if chunk.isascii() else _ACCENTED_CELL.findall(chunk):
            parts = re.split(rb"[ /]", cell) if len(cell) > _SHORT_CELL else [cell.strip()]
            yield from (part for part in parts if not part.isascii())
