"""Before enrolling: who each photo will be taken for, and the columns that the analyst chose."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import msgspec
import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.private import write_private
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.base.wording import counted
from analyst_app.evidence.files import open_file
from analyst_app.evidence.lists.columns import ColumnChoice, Roles, UnmappedColumns, title_meaning
from analyst_app.evidence.lists.listed_photo import ListedPhoto, SpooledPhotos
from analyst_app.evidence.lists.options import SHOWN_ROWS, Findings, ReadOptions
from analyst_app.evidence.lists.sources import stream_source
from analyst_app.evidence.lists.text import UnknownEncoding
from analyst_app.storage.gallery.people.booking import Booking, name_key
from analyst_app.storage.gallery.people.namesakes import company

_UNUSABLE = 0
_MOST_NAMESAKES = 50
"""More birth dates than this under one name are counted as a person each, without comparing."""


@dataclass(frozen=True)
class Preview:
    entries: Sequence[ListedPhoto] = ()
    """Exactly what will be enrolled, even if the source changes meanwhile."""
    findings: Findings = field(default_factory=Findings)
    refusals: Sequence[Refusal] = ()
    """Of whole sources. Some are questions: the analyst can name an encoding or map columns."""
    people: int = 0
    unusable: int = 0
    first_unusable: Sequence[ListedPhoto] = ()
    named_by_rule: ListedPhoto | None = None
    """The first photo that no list names, which shows what the naming rule does."""

    @property
    def usable(self) -> int:
        return len(self.entries) - self.unusable

    @property
    def summary(self) -> str:
        unusable = f"; {self.unusable:,} cannot be used" if self.unusable else ""
        people = counted(self.people, "person", "people")
        return f"{counted(self.usable, 'photo')} of {people}{unusable}"


def preview(sources: Sequence[Path], options: ReadOptions, progress: Progress = silent) -> Preview:
    """Read each source once. A row costs a few bytes of memory, however long it is."""
    entries, findings, refusals = SpooledPhotos(), Findings(), []
    hashes, by_rule = array("q"), list[ListedPhoto]()

    def noting(listed: Iterable[ListedPhoto]) -> Iterator[ListedPhoto]:
        for entry in map(_checked, listed):
            hashes.extend(_hashes(entry))
            if not (by_rule or entry.source or entry.problem):
                by_rule.append(entry)
            yield entry

    for source in tracked(sources, "Listing photos", progress):
        try:
            entries.extend(noting(stream_source(source, options, findings, progress)))
        except Refusal as refusal:
            refusals.append(refusal)
            del hashes[2 * len(entries) :]
            entries.extend(noting([ListedPhoto(source, "", problem=str(refusal))]))
    who, traits = np.frombuffer(hashes, np.int64).reshape(-1, 2).T
    unusable = np.flatnonzero(who == _UNUSABLE)
    people = _count_people(entries, who, traits, progress) - bool(len(unusable))
    first = [entries[at] for at in unusable[:SHOWN_ROWS].tolist()]
    return Preview(
        entries, findings, refusals, people, len(unusable), first, next(iter(by_rule), None)
    )


def needs_asking(source: Path, progress: Progress = silent) -> bool:
    """Whether the analyst must say what its columns or its encoding are, or where its photos."""
    choice = ColumnChoice(by_kind=remembered_columns(), proposing=True)
    listed = preview([source], ReadOptions(columns=choice), progress)
    if listed.refusals:
        return isinstance(listed.refusals[0], UnmappedColumns | UnknownEncoding)
    return any(table.needs_mapping or not listed.usable for table in listed.findings.tables)


def _checked(entry: ListedPhoto) -> ListedPhoto:
    """Only a file that the list's reader missed is looked at again, for the cause."""
    if entry.missing and not entry.problem:
        try:
            open_file(entry.path).close()
        except Refusal as refusal:
            return replace(entry, problem=str(refusal))
    return entry


def _hashes(entry: ListedPhoto) -> tuple[int, int]:
    """Of who the row says it is, and of what may tell it from a namesake."""
    if entry.problem:
        return _UNUSABLE, 0
    if entry.person_id:
        return hash(("id", name_key(entry.person_id))), 0
    if entry.stands_alone:
        return hash(("file", entry.path)), 0
    traits = tuple(value for title, value in entry.details.items() if title_meaning(title))
    return hash(("name", name_key(entry.subject))), hash(traits)


def _count_people(
    entries: Sequence[ListedPhoto], who: Array, traits: Array, progress: Progress
) -> int:
    """As an empty gallery would file them, though it may join a row with no id to one with."""
    order = np.lexsort((traits, who))
    is_new = np.ones(len(order), bool)
    is_new[1:] = (np.diff(who[order]) != 0) | (np.diff(traits[order]) != 0)
    distinct = order[is_new]
    _, starts, sizes = np.unique(who[distinct], return_index=True, return_counts=True)
    in_doubt = (sizes > 1) & (sizes <= _MOST_NAMESAKES)
    count = int(sizes[~in_doubt].sum())
    for at in tracked(np.flatnonzero(in_doubt).tolist(), "Telling namesakes apart", progress):
        rows = distinct[starts[at] : starts[at] + sizes[at]].tolist()
        claims = {Booking("", entries[row].details).claim() for row in rows}
        count += len({company(claim, claims) or claim for claim in claims})
    return count


class _ColumnsFile(msgspec.Struct):
    version: int
    roles: dict[str, Roles]


def remembered_columns() -> dict[str, Roles]:
    """The roles that the analyst last gave each kind of table. A lost file costs only that."""
    try:
        return msgspec.json.decode(_columns_file().read_bytes(), type=_ColumnsFile).roles
    except (OSError, msgspec.DecodeError):
        return {}


def remember_columns(chosen: dict[str, Roles]) -> None:
    if chosen:
        home().mkdir(parents=True, exist_ok=True)
        content = _ColumnsFile(1, remembered_columns() | chosen)
        write_private(_columns_file(), msgspec.json.encode(content))


def _columns_file() -> Path:
    return home() / "columns.json"
