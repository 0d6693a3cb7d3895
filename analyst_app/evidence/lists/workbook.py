"""The sheets of an XLSX workbook, streamed, with each cell as its author saw it."""

import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import Any

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE
from analyst_app.evidence.lists.number_formats import shown

MAX_UNPACKED_BYTES = 1000 * MEGABYTE

_MERGED = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d+):[A-Z]{1,3}(\d+)""")
_CHUNK, _OVERLAP = 1 << 20, 100

warnings.filterwarnings("ignore", module=r"openpyxl\.")


def worksheets(
    file: BufferedReader, path: Path, columns: int
) -> Iterator[tuple[str, bool, Iterator[list[str]]]]:
    """Each sheet's name, whether it is hidden, and its rows up to that many columns."""
    import openpyxl

    with _readable(path):
        if sum(part.file_size for part in zipfile.ZipFile(file).infolist()) > MAX_UNPACKED_BYTES:
            limit = MAX_UNPACKED_BYTES // MEGABYTE
            raise Refusal(f"{path} unpacks to more than {limit:,} MB. Save it as CSV.")
        sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
    for sheet in sheets:
        yield sheet.title, sheet.sheet_state != "visible", _rows(sheet, path, columns)


@contextmanager
def _readable(path: Path) -> Iterator[None]:
    try:
        yield
    except (Refusal, MemoryError):
        raise
    except Exception as error:  # openpyxl passes on whatever its XML and zip readers raise.
        raise Refusal(f"{path} is not a readable XLSX workbook ({error}).") from error


def _rows(sheet: Any, path: Path, columns: int) -> Iterator[list[str]]:
    """A cell that is merged downwards has its text in every row that it covers."""
    with _readable(path):
        sheet.reset_dimensions()  # Some writers declare a wrong size, which would drop rows.
        merges = _merges(sheet)
        covering: dict[int, tuple[int, str]] = {}
        for number, row in enumerate(sheet.rows, 1):
            cells = [shown(cell.value, cell.number_format) for cell in row[:columns]]
            covering = {at: cover for at, cover in covering.items() if cover[0] >= number}
            for at, last in merges.pop(number, {}).items():
                if at < len(cells):
                    covering[at] = last, cells[at]
            for at, (_, text) in covering.items():
                cells += [""] * (at + 1 - len(cells))
                cells[at] = text
            yield cells


def _merges(sheet: Any) -> dict[int, dict[int, int]]:
    """By first row and column, the last row of each merged cell.

    They stand at the end of a sheet's XML, and openpyxl gives them only with the sheet in memory.
    """
    from openpyxl.utils import column_index_from_string

    merges: dict[int, dict[int, int]] = {}
    with sheet._get_source() as source:
        xml = b""
        while chunk := source.read(_CHUNK):
            xml = xml[-_OVERLAP:] + chunk
            for letters, first, last in _MERGED.findall(xml):
                column = column_index_from_string(letters.decode()) - 1
                merges.setdefault(int(first), {})[column] = int(last)
    return merges
