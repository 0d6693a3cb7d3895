"""The face list: a table of photos, their people and their eyes."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import chain, islice
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists import columns
from analyst_app.evidence.lists.columns import (
    EYES,
    MEMBER,
    MOUTH,
    PAGE,
    PATH,
    RECORD,
    Table,
    UnmappedColumns,
)
from analyst_app.evidence.lists.coordinates import decimal_marks, parse_landmarks
from analyst_app.evidence.lists.listed_photo import ListedPhoto, SpooledPhotos
from analyst_app.evidence.lists.options import SHOWN_ROWS, Findings, ReadOptions
from analyst_app.evidence.lists.photo_finder import PhotoFinder, is_photo_name
from analyst_app.evidence.lists.spreadsheet import Row, Sheet, read_sheets, write_csv

_REPORT_EVERY = 2000
_TOTAL = re.compile(
    r"(grand |sub-?)?(totaa?le?s?|sum(m[ae])?|gesamt(summe)?|anzahl|razem|итого|合计|合計)"
    r"\b[^./\\]*",
    re.IGNORECASE,
)


class FaceList:
    """Streams the rows of every sheet.

    A bad row becomes an entry with a `problem`; only a bad header refuses the list.
    """

    def __init__(
        self, path: Path, options: ReadOptions, findings: Findings, progress: Progress = silent
    ) -> None:
        self._path, self._options = path.absolute(), options
        self._findings, self._progress = findings, progress
        self._finder = PhotoFinder(self._path, options.photos, lambda: self._cells(PATH), progress)
        self._marks = cache(lambda: decimal_marks(self._cells(*EYES, *MOUTH)))

    def __iter__(self) -> Iterator[ListedPhoto]:
        entry = None
        for table, row in self._rows(self._findings):
            yield (entry := self._entry(table, row))
        if entry is None:
            raise Refusal(f"{self._path} has a header but lists no photos.")
        self._findings.notes += self._finder.notes()

    def _cells(self, *roles: str) -> Iterator[str]:
        """Whole columns, for the few cells whose meaning depends on the other rows."""
        for table, (_, cells) in self._rows(Findings()):
            values = dict(zip(table.titles, cells, strict=False))
            yield from (values.get(table.roles[role], "") for role in roles if role in table.roles)

    def _rows(self, findings: Findings) -> Iterator[tuple[Table, Row]]:
        tables = []
        for sheet in read_sheets(self._path, self._options.encoding, self._header_score):
            if not (top := list(islice(sheet.rows, SHOWN_ROWS + 1))):
                continue
            table = self._table(sheet, [cells for _, cells in top])
            if sheet.hidden:
                findings.notes.append(f"{table.name} is hidden, so it was left out.")
                continue
            findings.tables.append(table)
            tables.append(table)
            if columns.is_complete(table.roles):
                yield from self._sheet_rows(sheet, table, chain(top[1:], sheet.rows))
        if not tables:
            raise Refusal(f"{self._path} is not a face list: it has no header row.")
        unmapped = [table for table in tables if not columns.is_complete(table.roles)]
        if len(unmapped) == len(tables):
            table = max(tables, key=lambda table: self._header_score(table.titles))
            raise UnmappedColumns(f"{_lack(table)} {_titles(table)}", table)
        findings.notes += [f"{_lack(table)} That sheet was left out." for table in unmapped]

    def _sheet_rows(
        self, sheet: Sheet, table: Table, rows: Iterable[Row]
    ) -> Iterator[tuple[Table, Row]]:
        _check(table)
        path_title = table.roles[PATH].casefold()
        for number, cells in rows:
            if number % _REPORT_EVERY == 0:
                self._progress(f"Reading {table.name}", number, 0)
            # Lists that were joined end to end repeat their header, perhaps in another order.
            if any(cell.casefold().lstrip("\ufeff") == path_title for cell in cells):
                titles = [cell.lstrip("\ufeff") for cell in cells]
                if columns.is_complete((repeated := self._table(sheet, [titles])).roles):
                    _check(table := repeated)
                    continue
            # Only in a text file can a cell beyond the header have shifted the others.
            yield table, (number, cells[: len(table.titles)] if sheet.name else cells)

    def _table(self, sheet: Sheet, top: list[list[str]]) -> Table:
        titles, *rows = top
        name = f"{self._path.name}, sheet {sheet.name}" if sheet.name else self._path.name
        kind = columns.header_kind(titles)
        return Table(name, kind, titles, rows, self._options.columns.roles(kind, titles, rows))

    def _header_score(self, cells: list[str]) -> tuple[int, ...]:
        """The first row with the needed columns; or else the likeliest, then the widest."""
        roles = self._options.columns.roles(columns.header_kind(cells), cells)
        if columns.is_complete(roles):
            return (1,)
        width = len(set(filter(None, cells)))
        return 0, len(columns.with_likely(roles, cells)) if width > 1 else 0, width

    def _is_total(self, listed: str, subject: str) -> bool:
        """Such as "Total, 12". Someone who has that name also has a photo."""
        says_so = _TOTAL.fullmatch(listed) or _TOTAL.fullmatch(subject)
        return bool(says_so) and not self._finder.could_be_file(listed)

    def _entry(self, table: Table, row: Row) -> ListedPhoto:
        (number, cells), roles = row, table.roles
        values = {title: cell for title, cell in zip(table.titles, cells, strict=False) if title}
        taken = (PATH, RECORD, MEMBER, PAGE, *EYES, *MOUTH)
        listed, record, member, page, *points = (
            values.get(roles.get(role, ""), "") for role in taken
        )
        subject, person_id = columns.take_person(values, roles)
        for role in taken:
            values.pop(roles.get(role, ""), None)
        photo = self._path
        try:
            if self._is_total(listed, subject):
                raise Refusal("it is the sheet's total, not a person.")
            if not listed:
                raise Refusal("the path is empty.")
            photo, found = self._finder.find(listed)
            _check_row(table, cells, subject, {RECORD: record, PAGE: page})
            points = points if _given(points[4:]) else points[:4]
            landmarks = parse_landmarks(points, self._marks) if _given(points[:4]) else None
        except Refusal as refusal:
            return ListedPhoto(photo, subject, problem=f"{table.name}, line {number}: {refusal}")
        details = {title: str(value) for title, value in values.items() if value}
        return ListedPhoto(
            photo,
            subject,
            landmarks,
            details,
            int(record) if record else None,
            person_id=person_id,
            stands_alone=not (person_id or columns.is_name(subject)),
            source=table.name,
            member=member or None,
            page=int(page) if page else None,
            missing=not found,
        )


def _lack(table: Table) -> str:
    needs = {"the photo": PATH in table.roles, "the person": columns.says_who(table.roles)}
    lacking = " and which ".join(name for name, met in needs.items() if not met)
    return f"{table.name} does not say which column is {lacking}."


def _titles(table: Table) -> str:
    titles = [f"“{title[:40]}”" for title in table.titles if title]
    return f"Its columns are {', '.join(titles[:12])}{' and more' if len(titles) > 12 else ''}."


def _check(table: Table) -> None:
    if is_photo_name(table.roles[PATH]):
        raise Refusal(f"{table.name} has no header row. Add one that names its columns.")
    names = [columns.title_key(t) if columns.is_own_column(t) else t for t in table.titles]
    for title, name in zip(table.titles, names, strict=True):
        if name and names.count(name) > 1:
            raise Refusal(f"{table.name} has two columns named “{title}”. Rename or remove one.")
    for group in (EYES, MOUTH):
        missing = [role for role in group if role not in table.roles]
        if 0 < len(missing) < len(group):
            raise Refusal(f"{table.name} has no column {', '.join(missing)}.")


def _check_row(table: Table, cells: list[str], subject: str, numbers: dict[str, str]) -> None:
    if not subject:
        raise Refusal("the subject is empty.")
    if len(cells) > len(table.titles):
        raise Refusal(
            f"it has {len(cells)} cells under {len(table.titles)} column names. "
            "A name or a number that holds the separator needs quotation marks."
        )
    for title, number in numbers.items():
        if number and not re.fullmatch(r"[0-9]{1,4}", number):
            raise Refusal(f"{title} must be a whole number.")


def _given(cells: Sequence[str]) -> bool:
    return not all(map(columns.is_blank, cells))


def write_face_list(path: Path, entries: Iterable[ListedPhoto]) -> int:
    """Write a CSV list that reads back as the same entries, and count them."""
    folder = path.parent.resolve()
    titles = dict.fromkeys((PATH, columns.SUBJECT, *EYES, *MOUTH))

    def noting_titles() -> Iterator[ListedPhoto]:
        for entry in entries:
            titles.update(dict.fromkeys(_optional_cells(entry)))
            yield entry

    def row(entry: ListedPhoto) -> list[object]:
        marks = entry.landmarks
        points = [*marks.right_eye, *marks.left_eye, *(marks.mouth or ())] if marks else []
        first = [
            _relative(entry.path, folder),
            entry.subject,
            *(round(float(p), 4) for p in points),
        ]
        cells = dict(zip(titles, first, strict=False)) | _optional_cells(entry)
        return [cells.get(title) for title in titles]

    waiting = SpooledPhotos(noting_titles())  # The header is known only after the last entry.
    write_csv(path, list(titles), map(row, waiting))
    return len(waiting)


def _optional_cells(entry: ListedPhoto) -> dict[str, object]:
    own = {
        columns.PERSON_ID: entry.person_id,
        RECORD: entry.record,
        MEMBER: entry.member,
        PAGE: entry.page,
    }
    # A detail named like one of our columns must not be read back as that column.
    details = {
        f"{title} (detail)" if columns.is_own_column(title) else title: value
        for title, value in entry.details.items()
    }
    return {**{title: value for title, value in own.items() if value}, **details}


def _relative(photo: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(photo.resolve(), folder)).as_posix()
    except ValueError:  # On another Windows drive.
        return str(photo.absolute())
