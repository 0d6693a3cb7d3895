"""Before enrolling: who each photo will be taken for, and the columns that the analyst chose."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.private import write_private
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.columns import Roles
from analyst_app.evidence.lists.listed_photo import ListedPhoto, SpooledPhotos
from analyst_app.evidence.lists.options import SHOWN_ROWS, Findings, ReadOptions
from analyst_app.evidence.lists.sources import stream_source

_UNUSABLE = 0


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
    people, by_rule = array("q"), list[ListedPhoto]()

    def counting(listed: Iterable[ListedPhoto]) -> Iterator[ListedPhoto]:
        for entry in listed:
            people.append(_UNUSABLE if entry.problem else hash(_person(entry)))
            if not (by_rule or entry.source or entry.problem):
                by_rule.append(entry)
            yield entry

    for source in tracked(sources, "Listing photos", progress):
        try:
            entries.extend(counting(stream_source(source, options, findings, progress)))
        except Refusal as refusal:
            refusals.append(refusal)
            del people[len(entries) :]
            entries.extend(counting([ListedPhoto(source, "", problem=str(refusal))]))
    hashes = np.array(people)
    unusable = np.flatnonzero(hashes == _UNUSABLE)
    count = len(np.unique(hashes[hashes != _UNUSABLE]))
    first = [entries[at] for at in unusable[:SHOWN_ROWS].tolist()]
    return Preview(
        entries, findings, refusals, count, len(unusable), first, next(iter(by_rule), None)
    )


def _person(entry: ListedPhoto) -> tuple[object, ...]:
    if entry.person_id:
        return "id", entry.person_id
    return ("file", entry.path) if entry.stands_alone else ("name", entry.subject)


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
