"""Coordinates as they are written around the world."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.number_formats import ShownNumber
from analyst_app.faces.face import Landmarks

_NUMBER = re.compile(r"[+-]?(\d{1,9}(\.\d*)?|\.\d+)(e[+-]?\d\d?)?", re.ASCII | re.IGNORECASE)
_THOUSANDS = re.compile(r"[1-9]([.,])\d{3}")
_GROUPED = re.compile(r"[1-9]\d?([., '’])\d{3}(?!\1)([.,]\d+)?")


def decimal_marks(cells: Iterable[str]) -> set[str]:
    """The marks that a file clearly uses for decimals. They settle what 1,234 means in it."""
    marks = set()
    for cell in (unicodedata.normalize("NFKC", cell) for cell in cells):
        if not _THOUSANDS.fullmatch(cell):
            marks.add("," if cell.rfind(",") > cell.rfind(".") else "." if "." in cell else "")
    return marks


def parse_landmarks(cells: Sequence[str], marks: Callable[[], set[str]]) -> Landmarks:
    """From x and y of both eyes, in either order, and then perhaps of the mouth.

    `marks` gives the file's `decimal_marks`. It is called only for a number that needs them.
    """
    x1, y1, x2, y2, *mouth = (_number(cell, marks) for cell in cells)
    return Landmarks.ordered((x1, y1), (x2, y2), (mouth[0], mouth[1]) if mouth else None)


def _number(cell: str, marks: Callable[[], set[str]]) -> float:
    if isinstance(cell, ShownNumber):
        return cell.value
    plain = unicodedata.normalize("NFKC", cell)  # Full-width digits and no-break spaces.
    if (grouped := _GROUPED.fullmatch(plain)) and (grouped[2] or grouped[1] not in marks()):
        plain = plain.replace(grouped[1], "")
    plain = plain.replace(",", ".").replace("−", "-")
    if not _NUMBER.fullmatch(plain):
        raise Refusal(f"“{cell[:40]}” is not a number." if cell else "a coordinate is missing.")
    return float(plain)
