"""Eye coordinates kept beside the photos, in the CSU, BioID and FERET layouts."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from analyst_app.errors import Refusal
from analyst_app.evidence.coordinates import decimal_marks, parse_landmarks
from analyst_app.evidence.entries import Entry
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.evidence.text import decode_text, tidy
from analyst_app.recognition.face import Landmarks

MAX_BYTES = 200 * MEGABYTE
SUFFIXES = (".eye", ".gnd", ".txt")

Eyes = dict[str, Landmarks | str]
"""By a photo's name or relative path: its points, or a sentence on why they cannot be read."""

_FERET = re.compile(
    r"\s*(left_eye|right_eye|mouth)(?:_center)?_coord(?:inate)?s\s*=(.*)", re.IGNORECASE
)
_GAP = re.compile(r"[\s;]+")


def read_eye_file(path: Path) -> Eyes:
    """A CSU file names its photos. A BioID or FERET file is about the photo of its own name."""
    with open_file(path) as file:
        lines = decode_text(read_whole(file, MAX_BYTES, "an eye file"), str(path)).splitlines()
    if feret := {m[1].lower(): _cells(m[2]) for m in map(_FERET.match, lines) if m}:
        eyes = feret.get("right_eye", []) + feret.get("left_eye", [])
        cells = eyes + feret.get("mouth", []) if len(eyes) == 4 else eyes
        return {_key(path.stem): _points(cells, {"."}, path.name)} if eyes else {}
    rows = [
        (number, cells)
        for number, line in enumerate(lines, 1)
        if (cells := _cells(line)) and not cells[0].startswith("#") and _has_digit(cells[-1])
    ]
    marks = decimal_marks(cell for _, cells in rows for cell in cells[-4:])
    bioid = [cells for _, cells in rows if _has_digit(cells[0])]
    if len(bioid) == 1 and (len(bioid[0]) == 4 or path.suffix.lower() == ".eye"):
        return {_key(path.stem): _points(bioid[0][:5], marks, path.name)}
    found: Eyes = {}
    for number, cells in rows:
        place = f"{path.name}, line {number}"
        name = _key(" ".join(cells[: max(1, len(cells) - 4)]))
        points = _points(cells[1:][-4:], marks, place)
        if found.setdefault(name, points) != points:
            found[name] = f"{place}: this photo is listed twice, with different eyes."
    return found


def read_eye_files(paths: Iterable[Path], folder: Path) -> Eyes:
    """One file a photo, anywhere under `folder`. A text file about something else adds nothing."""
    found: Eyes = {}
    for path in paths:
        name = _key(path.relative_to(folder).with_suffix("").as_posix())
        try:
            if points := read_eye_file(path).get(_key(path.stem)):
                found[name] = points
        except Refusal as refusal:
            if path.suffix.lower() != ".txt":
                found[name] = str(refusal)
    return found


def with_eyes(entries: list[Entry], eyes: Eyes, exact_in: Path | None = None) -> list[Entry]:
    """Entries with the points that `eyes` has for them.

    A name may leave out leading folders and the extension, as long as it fits one photo only.
    With `exact_in`, it must be the whole path from that folder.
    """
    matches: dict[str, set[Path]] = defaultdict(set)
    chosen = []
    for entry in entries:
        names = [name for name in _names(entry.path, exact_in) if name in eyes]
        chosen.append(names[0] if names else None)
        if names:
            matches[names[0]].add(entry.path)

    def given(entry: Entry, name: str | None) -> Entry:
        if name is None or entry.problem:
            return entry
        if (count := len(matches[name])) > 1:
            problem = f"The eyes listed for “{name}” fit {count} photos. Give each its full path."
            return replace(entry, problem=problem)
        points = eyes[name]
        if isinstance(points, str):
            return replace(entry, problem=points)
        return replace(entry, landmarks=points)

    return [given(entry, name) for entry, name in zip(entries, chosen, strict=True)]


def _names(photo: Path, exact_in: Path | None) -> list[str]:
    """What an eye file may call a photo, the most exact first."""
    parts = (photo.relative_to(exact_in) if exact_in else photo).parts
    tails = [_key("/".join(parts[start:])) for start in range(1 if exact_in else len(parts))]
    return [name for tail in tails for name in (tail, tail.removesuffix(_key(photo.suffix)))]


def _key(name: str) -> str:
    name = " ".join(tidy(name).split()).strip('"').replace("\\", "/")
    return name.lstrip("/").removeprefix("./").casefold()


def _cells(line: str) -> list[str]:
    cells = [cell.strip(",") for cell in _GAP.split(line) if cell.strip(",")]
    return cells[0].split(",") if len(cells) == 1 else cells


def _has_digit(cell: str) -> bool:
    """Whether a cell starts like a number, which sets rows apart from titles."""
    return re.match(r"[+-]?\.?\d", cell) is not None


def _points(cells: list[str], marks: set[str], place: str) -> Landmarks | str:
    if len(cells) not in (4, 6):
        return f"{place}: expected x and y for each eye, but found {len(cells)} numbers."
    try:
        return parse_landmarks(cells, marks)
    except Refusal as refusal:
        return f"{place}: {refusal}"
