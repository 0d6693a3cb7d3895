"""The face list: a table of photos, their people and their eyes."""

import json
import os
import re
import tempfile
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path, PureWindowsPath

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.coordinates import decimal_marks, parse_landmarks
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.spreadsheet import Row, read_table, write_csv
from analyst_app.evidence.lists.text import tidy

EYES = ("right_eye_x", "right_eye_y", "left_eye_x", "left_eye_y")
MOUTH = ("mouth_x", "mouth_y")
RECORD = "nist_record"
PERSON_ID = "person_id"

_OWN_COLUMNS = {
    name.replace("_", ""): name for name in ("path", "subject", *EYES, *MOUTH, RECORD, PERSON_ID)
}
_NO_VALUE = {"", "-", "–", "na", "n/a", "#n/a", "nan", "null", "none"}


def read_face_list(path: Path) -> list[ListedPhoto]:
    """A bad row becomes an entry with a `problem`; only a bad header refuses the list."""
    rows, doubt = read_table(path, _is_header)
    header = _column_names(rows, path)
    _check(header, path)
    # Lists that were joined end to end repeat their header.
    table = [(number, cells) for number, cells in rows if not _is_header(cells)]
    if not table:
        raise Refusal(f"{path} has a header but lists no photos.")
    columns = [header.index(name) for name in (*EYES, *MOUTH) if name in header]
    marks = decimal_marks(cells[at] for _, cells in table for at in columns if at < len(cells))
    source = path.absolute()
    return [_entry(header, row, marks, source, doubt) for row in table]


def write_face_list(path: Path, entries: Iterable[ListedPhoto]) -> int:
    """Write a CSV list that reads back as the same entries, and count them."""
    folder, count = path.parent.resolve(), 0
    titles = dict.fromkeys(("path", "subject", *EYES, *MOUTH))
    # The header is known only after the last entry, so the rows wait in a nameless file.
    with tempfile.TemporaryFile("w+") as waiting:
        for entry in entries:
            cells = _cells(entry, folder)
            titles |= dict.fromkeys(cells)
            print(json.dumps(cells), file=waiting)
            count += 1
        waiting.seek(0)
        rows = ([cells.get(title) for title in titles] for cells in map(json.loads, waiting))
        write_csv(path, list(titles), rows)
    return count


def _cells(entry: ListedPhoto, folder: Path) -> dict[str, object]:
    marks = entry.landmarks
    points = [*marks.right_eye, *marks.left_eye, *(marks.mouth or ())] if marks else []
    optional = {PERSON_ID: entry.person_id, RECORD: entry.record}
    return {
        "path": _relative(entry.path, folder),
        "subject": entry.subject,
        **{name: round(float(at), 4) for name, at in zip((*EYES, *MOUTH), points, strict=False)},
        **{name: value for name, value in optional.items() if value},
        # A detail named like one of our columns must not be read back as that column.
        **{
            f"{name} (detail)" if _key(name) in _OWN_COLUMNS else name: value
            for name, value in entry.details.items()
        },
    }


def _relative(photo: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(photo.resolve(), folder)).as_posix()
    except ValueError:  # On another Windows drive.
        return str(photo.absolute())


def _key(title: str) -> str:
    return re.sub(r"[\W_]+", "", title.casefold())


def _is_header(cells: list[str]) -> bool:
    short = [_key(cell) for cell in cells if "path" in cell.lower() or "subject" in cell.lower()]
    return "path" in short and "subject" in short


def _column_names(rows: Iterator[Row], path: Path) -> list[str]:
    if (first := next(rows, None)) is None:
        raise Refusal(
            f"{path} is not a face list: it has no header row with columns “path” and “subject”."
        )
    return [_OWN_COLUMNS.get(_key(title), title) for title in first[1]]


def _check(header: list[str], path: Path) -> None:
    for name in header:
        if name and header.count(name) > 1:
            raise Refusal(f"{path} has two columns named “{name}”. Rename or remove one.")
    for group in (EYES, MOUTH):
        missing = [name for name in group if name not in header]
        if 0 < len(missing) < len(group):
            raise Refusal(f"{path} has no column {', '.join(missing)}.")


def _entry(
    header: list[str], row: Row, marks: set[str], source: Path, doubt: str | None
) -> ListedPhoto:
    number, cells = row
    values = dict(zip(header, cells, strict=False))
    listed, subject = values.pop("path", ""), tidy(values.pop("subject", ""))
    eyes, mouth = ([values.pop(name, "") for name in group] for group in (EYES, MOUTH))
    record, person_id = values.pop(RECORD, ""), tidy(values.pop(PERSON_ID, ""))
    photo = source
    try:
        if not listed:
            raise Refusal("the path is empty.")
        photo = _locate(listed, source)
        if not subject:
            raise Refusal("the subject is empty.")
        if len(cells) > len(header):
            raise Refusal(
                f"it has {len(cells)} cells under {len(header)} column names. "
                "A name or a number that holds the separator needs quotation marks."
            )
        if not re.fullmatch(r"[0-9]{0,4}", record):
            raise Refusal(f"{RECORD} must be a whole number.")
        points = eyes + mouth if _given(mouth) else eyes
        landmarks = parse_landmarks(points, marks) if _given(eyes) else None
    except Refusal as refusal:
        return ListedPhoto(photo, subject, problem=f"{source.name}, line {number}: {refusal}")
    details = {name: value for name, value in values.items() if name and value}
    return ListedPhoto(
        photo,
        subject,
        landmarks,
        details,
        int(record) if record else None,
        person_id=person_id,
        source=source.name,
        doubt=doubt,
    )


def _given(cells: list[str]) -> bool:
    return any(cell.lower() not in _NO_VALUE for cell in cells)


def _locate(listed: str, source: Path) -> Path:
    name = listed.replace("\\", "/")
    # Windows would log in to whichever server a stranger's list names.
    if name.startswith(("//", "/??/")) and PureWindowsPath(name).drive != source.drive:
        raise Refusal(f"{listed} is a network address. Use a path relative to the list.")
    if name.isascii():
        return source.parent / name
    # A list and a disk may spell an accent differently when one of them came from macOS.
    forms = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    found = (form for form in forms if os.path.exists(source.parent / form))  # noqa: PTH110
    return source.parent / next(found, name)
