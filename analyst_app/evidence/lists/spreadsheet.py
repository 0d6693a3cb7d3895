"""Tables as spreadsheets save them, and CSV that a spreadsheet cannot mistake for formulas."""

import csv
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from io import BytesIO, StringIO
from itertools import chain, islice
from pathlib import Path
from typing import Any

from analyst_app.base.errors import Refusal
from analyst_app.base.private import replacing
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.evidence.lists.text import decode_text

MAX_BYTES = 500 * MEGABYTE
MAX_UNPACKED_BYTES = 1000 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 256
MAX_TITLE_ROWS = 100

Row = tuple[int, list[str]]
"""The line number that the user sees, and the cells."""

_HeaderTest = Callable[[list[str]], bool]
_LONGEST_HEADER = 50_000
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_FORCED_TEXT = re.compile(r'="([^"]*)"')  # How exporters keep leading zeros for Excel.

warnings.filterwarnings("ignore", module=r"openpyxl\.")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that looks like a formula gains an apostrophe, which reading drops again.

    Pass numbers as numbers, or a minus sign gains one too. None is an empty cell.
    """
    if path.exists() and path.suffix.lower() != ".csv":
        raise Refusal(f"{path} exists and is not a CSV file, so it was not replaced.")
    with (
        replacing(path) as partial,
        # Excel reads UTF-8 only after a byte-order mark.
        partial.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file,
    ):
        writer = csv.writer(file)
        writer.writerow(map(_defused, header))
        writer.writerows(map(_defused, row) for row in rows)


def read_table(path: Path, is_header: _HeaderTest) -> tuple[Iterator[Row], str | None]:
    """The header and the rows below it, without blank ones; nothing if there is no header.

    The header settles which sheet or separator is meant, and where the titles above it end.
    With the rows comes any doubt about their encoding.
    """
    with open_file(path) as file:
        content = read_whole(file, MAX_BYTES, "a list")
    if content.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"{path} is an old or password-protected Excel file. Save it as XLSX or CSV.")
    if content.startswith(b"PK\3\4"):
        return _filled(_workbook_rows(content, path, is_header), path), None
    text, doubt = decode_text(content, str(path))
    return _filled(_text_rows(text, path, is_header), path), doubt


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _restored(cell: str) -> str:
    if cell.startswith("'") and _FORMULA.match(cell):
        return cell[1:].strip()
    forced = cell.startswith("=") and _FORCED_TEXT.fullmatch(cell)
    return (forced[1] if forced else cell).strip()


def _filled(rows: Iterable[Row], path: Path) -> Iterator[Row]:
    for number, cells in rows:
        if number > MAX_ROWS:
            raise Refusal(f"{path} has more than {MAX_ROWS:,} rows. Split it.")
        while cells and not cells[-1].strip():
            cells.pop()
        if len(cells) > MAX_COLUMNS:
            raise Refusal(f"{path}, line {number}: there are more than {MAX_COLUMNS} columns.")
        if cells:
            yield number, [_restored(cell) for cell in cells]


def _text_rows(text: str, path: Path, is_header: _HeaderTest) -> Iterator[Row]:
    lines = StringIO(text, newline="")
    for number, line in enumerate(islice(lines, MAX_TITLE_ROWS + 1), 1):
        for separator in ",;\t|":
            if is_header(next(csv.reader([line[:_LONGEST_HEADER]], delimiter=separator), [])):
                return _split(chain([line], lines), number, separator, path)
    return iter(())


def _split(lines: Iterable[str], first: int, separator: str, path: Path) -> Iterator[Row]:
    # Unless strict, one stray quote would silently swallow every row after it.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    number = first
    try:
        for cells in reader:
            yield number, cells
            number = first + reader.line_num
    except csv.Error as error:
        raise Refusal(
            f"{path}, line {number}: a quotation mark is out of place or a cell is too long "
            f"({error})."
        ) from error


def _workbook_rows(content: bytes, path: Path, is_header: _HeaderTest) -> Iterator[Row]:
    import openpyxl

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // MEGABYTE
            raise Refusal(f"{path} unpacks to more than {limit:,} MB. Save it as CSV.")
        book = openpyxl.load_workbook(BytesIO(content), read_only=True, data_only=True)
        for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
            sheet.reset_dimensions()  # Some writers declare a wrong size, which would drop rows.
            rows = enumerate(([*map(_shown, row[: MAX_COLUMNS + 1])] for row in sheet.rows), 1)
            titles = islice(rows, MAX_TITLE_ROWS + 1)
            if header := next((row for row in titles if is_header(row[1])), None):
                yield from chain([header], rows)
                return
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise.
        raise Refusal(f"{path} is not a readable XLSX workbook ({error}).") from error


def _shown(cell: Any) -> str:
    """A cell as its author saw it: 7 in the format 000 is 007."""
    value = cell.value
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    if type(value) in (int, float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)
