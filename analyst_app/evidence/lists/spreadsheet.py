"""Tables as spreadsheets save them, and CSV that a spreadsheet cannot mistake for formulas."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice, product
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE, check_size, open_file
from analyst_app.evidence.lists.number_formats import ShownNumber
from analyst_app.evidence.lists.text import encoding_of, text_lines
from analyst_app.evidence.lists.workbook import worksheets

MAX_BYTES = 500 * MEGABYTE
MAX_ROWS = 5_000_000
MAX_COLUMNS = 256
MAX_TITLE_ROWS = 100

Row = tuple[int, list[str]]
"""The line number that the user sees, and the cells."""

HeaderScore = Callable[[list[str]], tuple[int, ...]]
"""How much a row looks like the header. The first of the best is taken."""

_LONGEST_HEADER = 50_000
_FORMULA = re.compile(r"'*\s*[=+\-@]|'*[\t\r]")
_FORCED_TEXT = re.compile(r'="([^"]*)"')  # How exporters keep leading zeros for Excel.


@dataclass(frozen=True)
class Sheet:
    rows: Iterator[Row]
    """The header and the rows below it, without blank ones. Read them before the next sheet."""
    name: str = ""
    """Empty for a text file."""
    hidden: bool = False


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Text that looks like a formula gains an apostrophe, which reading drops again.

    Pass numbers as numbers, or a minus sign gains one too. None is an empty cell.
    """
    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(_defused, header))
        writer.writerows(map(_defused, row) for row in rows)


def read_sheets(path: Path, code_page: str | None, score: HeaderScore) -> Iterator[Sheet]:
    """The header settles which separator is meant, and where the titles above it end."""
    with open_file(path) as file:
        check_size(file, MAX_BYTES, "a list")
        head = file.read(4)
        if head == b"\xd0\xcf\x11\xe0":
            raise Refusal(
                f"{path} is an old or password-protected Excel file. Save it as XLSX or CSV."
            )
        if head == b"PK\3\4":
            for name, hidden, cells in worksheets(file, path, MAX_COLUMNS + 1):
                yield Sheet(_from_header(_filled(enumerate(cells, 1), path), score), name, hidden)
        else:
            lines = text_lines(file, encoding_of(file, str(path), code_page))
            yield Sheet(_filled(_text_rows(lines, path, score), path))


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def _restored(cell: str) -> str:
    if isinstance(cell, ShownNumber):
        return cell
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


def _from_header(rows: Iterator[Row], score: HeaderScore) -> Iterator[Row]:
    if top := list(islice(rows, MAX_TITLE_ROWS + 1)):
        yield from chain(top[top.index(max(top, key=lambda row: score(row[1]))) :], rows)


def _text_rows(lines: Iterator[str], path: Path, score: HeaderScore) -> Iterator[Row]:
    def score_of(reading: tuple[int, str]) -> tuple[int, ...]:
        cells = next(csv.reader([top[reading[0]][:_LONGEST_HEADER]], delimiter=reading[1]), [])
        return score([_restored(cell) for cell in cells])

    if top := list(islice(lines, MAX_TITLE_ROWS + 1)):
        at, separator = max(product(range(len(top)), ",;\t|"), key=score_of)
        yield from _split(chain(top[at:], lines), at + 1, separator, path)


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
