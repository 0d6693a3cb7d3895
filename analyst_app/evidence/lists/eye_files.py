"""Eye coordinates kept beside the photos, in the CSU, BioID and FERET layouts."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.evidence.lists.coordinates import decimal_marks, parse_landmarks
from analyst_app.evidence.lists.folders import walk
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.text import decode_text, tidy
from analyst_app.faces.face import Landmarks

MAX_BYTES = 200 * MEGABYTE
SUFFIXES = (".eye", ".gnd", ".txt")

Eyes = dict[str, Landmarks | str]
"""By a photo's name or relative path: its points, or a sentence on why they cannot be read."""

_FERET = re.compile(
    r"\s*(left_eye|right_eye|mouth)(?:_center)?_coord(?:inate)?s\s*=(.*)", re.IGNORECASE
)
_GAP = re.compile(r"[\s;]+")


def read_eye_file(path: Path, code_page: str | None = None) -> Eyes:
    """A CSU file names its photos. A BioID or FERET file is about the photo of its own name."""
    with open_file(path) as file:
        content = read_whole(file, MAX_BYTES, "an eye file")
    lines = decode_text(content, str(path), code_page).splitlines()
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
    if len(bioid) == 1 and len(bioid[0]) <= 4 and (len(rows) == 1 or path.suffix.lower() == ".eye"):
        return {_key(path.stem): _points(bioid[0], marks, path.name)}
    found: Eyes = {}
    for number, cells in rows:
        place = f"{path.name}, line {number}"
        name = _key(" ".join(cells[: max(1, len(cells) - 4)]))
        points = _points(cells[1:][-4:], marks, place)
        if found.setdefault(name, points) != points:
            found[name] = f"{place}: this photo is listed twice, with different eyes."
    return found


def read_sidecars(paths: Iterable[Path]) -> dict[Path, Landmarks | str]:
    """Of these files, those that hold the eyes of the photo of their own name."""
    found: dict[Path, Landmarks | str] = {}
    for path in paths:
        try:
            # Only numbers are taken, which every code page spells alike.
            if points := read_eye_file(path, "latin-1").get(_key(path.stem)):
                found[path] = points
        except Refusal as refusal:
            if path.suffix.lower() != ".txt":  # That may be about anything.
                found[path] = str(refusal)
    return found


def read_eye_folder(folder: Path) -> Eyes:
    """One file a photo, kept apart from the photos and perhaps in other subfolders."""
    sidecars = read_sidecars(path for path in walk(folder) if is_eye_file(path))
    uses = Counter(path.stem for path in sidecars)

    def name(path: Path) -> str:
        return path.stem if uses[path.stem] == 1 else str(path.relative_to(folder).with_suffix(""))

    return {_key(name(path)): points for path, points in sidecars.items()}


def is_eye_file(path: Path) -> bool:
    return path.suffix.lower() in SUFFIXES


def with_sidecars(
    entries: Iterable[ListedPhoto], sidecars: dict[Path, Landmarks | str]
) -> Iterator[ListedPhoto]:
    """Entries with the points of the file beside them."""
    by_stem = {path.with_suffix(""): points for path, points in sidecars.items()}
    return (
        _given(entry, by_stem.get(entry.path) or by_stem.get(entry.path.with_suffix("")))
        for entry in entries
    )


def with_eyes(entries: Collection[ListedPhoto], eyes: Eyes, unused: str) -> Iterator[ListedPhoto]:
    """Entries with the points that `eyes` has for them.

    A name may leave out leading folders and the extension, as long as it fits one photo only.
    `unused` is the refusal for eyes that name none of them.
    """
    named = ((e.path, next((n for n in _names(e.path) if n in eyes), None)) for e in entries)
    names = {str(path): name for path, name in named if name is not None}
    if not names:
        raise Refusal(unused)
    uses = Counter(names.values())

    def points(name: str | None) -> Landmarks | str | None:
        if name is not None and uses[name] > 1:
            return f"The eyes listed for “{name}” fit {uses[name]} photos. Give each its folder."
        return None if name is None else eyes[name]

    return (_given(entry, points(names.get(str(entry.path)))) for entry in entries)


def _given(entry: ListedPhoto, points: Landmarks | str | None) -> ListedPhoto:
    if points is None or entry.problem:
        return entry
    if isinstance(points, str):
        return replace(entry, problem=points)
    return replace(entry, landmarks=points)


def _names(photo: Path) -> Iterator[str]:
    """What an eye file may call a photo, the most exact first."""
    parts, suffix = _key(str(photo)).split("/"), _key(photo.suffix)
    for start in range(len(parts)):
        tail = "/".join(parts[start:])
        yield from (tail, tail.removesuffix(suffix))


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
        return parse_landmarks(cells, lambda: marks)
    except Refusal as refusal:
        return f"{place}: {refusal}"
