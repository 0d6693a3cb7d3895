"""What columns the records' details make up, and what kind of values each holds."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyst_app.base.arrays import best_first
from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, containing, numbered
from analyst_app.storage.gallery.details import values
from analyst_app.storage.gallery.details.conditions import DetailKind
from analyst_app.storage.gallery.records import from_json

_COMMON = 20
_SPELLINGS = 200
"""A column's commonest values are added up from this many of its commonest spellings."""
_MOST_COUNTED = 100_000
"""Spellings of one column. Beyond that the rarer half is forgotten, which bounds the memory."""
_COUNTED_AT_ONCE = 20_000
_SAMPLED = 200
_Details = dict[str, str]

Titles = tuple[str, ...]
"""Those of one column, which differ only in case, accents or spacing, as `sql` escapes them."""


@dataclass(frozen=True)
class DetailColumn:
    title: str
    kind: DetailKind
    records: int
    """How many have it."""
    common: tuple[tuple[str, int], ...]
    """Its most frequent values, each with its number of records."""


@dataclass(frozen=True)
class ColumnSample:
    """A column's values in the records with the lowest content keys, which show its kind."""

    titles: Titles
    last: int = 0
    """The last record that it was drawn from."""
    rows: tuple[tuple[str, ...], ...] = ()
    """Each one's key, and its value under each title."""

    def up_to(self, db: Connection, last: int) -> "ColumnSample":
        """It reads only the records that are new to it."""
        if self._meaning or last <= self.last:
            return self
        asked = {
            **numbered("title", self.titles),
            **numbered("pattern", (containing(f'"{title}":"') for title in self.titles)),
        }
        statement = sql.details.sample(len(self.titles))
        for below in _bounds(last - self.last):
            new = db.run(
                statement, after=self.last, last=last, below=below, count=_SAMPLED, **asked
            ).fetchall()
            if len(new) == _SAMPLED:
                break
        rows = sorted((*self.rows, *map(tuple, new)))[:_SAMPLED]
        return ColumnSample(self.titles, last, tuple(rows))

    @cached_property
    def kind(self) -> DetailKind:
        if self._meaning:
            return "date" if self._meaning == "born" else "sex"
        cells = (comparable(cell) for row in self.rows for cell in row[1:])
        known = [value for value in cells if not values.is_blank(value)]
        # Four digits alone are a number as much as a year.
        if sum(len(value) > 4 and bool(values.dates(value)) for value in known) > len(known) / 2:
            return "date"
        return "number" if sum(map(bool, map(values.numbers, known))) > len(known) / 2 else "text"

    @property
    def _meaning(self) -> str:
        return max(title_meaning(_unescaped(title)) for title in self.titles)


def _bounds(records: int) -> Iterator[str]:
    """Keys are evenly spread, so a usual column's sample lies among the lowest few."""
    if records > 4 * _SAMPLED:
        yield f"{(4 * _SAMPLED << 32) // records:08x}"
    yield "g"  # Above every hexadecimal key.


class Tally:
    """Of one column's values."""

    def __init__(self) -> None:
        self.titles: list[str] = []
        self.uncounted: list[str] = []
        self._records = 0
        self._times: Counter[str] = Counter()

    def count(self) -> None:
        if len(self._times) > _MOST_COUNTED:
            self._times = Counter(self._commonest(_MOST_COUNTED // 2))
        self._times.update(self.uncounted)
        self._records += len(self.uncounted)
        self.uncounted.clear()

    def described(self, kind: DetailKind) -> DetailColumn:
        spelt: dict[str, str] = {}
        counts: Counter[str] = Counter()
        for text, times in self._commonest(_SPELLINGS).items():
            counts[spelt.setdefault(comparable(text), _unescaped(text))] += times
        common = tuple(counts.most_common(_COMMON))
        return DetailColumn(_unescaped(self.titles[0]), kind, self._records, common)

    def _commonest(self, count: int) -> dict[str, int]:
        """Still in the order in which they were first met."""
        texts, times = list(self._times), np.fromiter(self._times.values(), np.intp)
        return {texts[at]: int(times[at]) for at in np.sort(best_first(times, count)).tolist()}


def tally_columns(db: Connection, last: int) -> list[Tally]:
    """Of the records up to this one, in the order in which the columns were first enrolled."""
    columns: dict[str, Tally] = {}
    by_title: dict[str, list[str]] = {}
    for each in slices(0, last, _COUNTED_AT_ONCE):
        whole = db.value(sql.details.WHOLE, **each)
        for details in whole.split(sql.details.SEPARATOR) if whole else ():
            for title, text in from_json(details, _Details).items():
                if (texts := by_title.get(title)) is None:
                    tally = columns.setdefault(comparable(title), Tally())
                    tally.titles.append(title)
                    texts = by_title[title] = tally.uncounted
                texts.append(text)
        for tally in columns.values():
            tally.count()
    return list(columns.values())


def slices(after: int, last: int, size: int) -> list[dict[str, int]]:
    """Of records, by id. They bound both a statement's time and the size of its answer."""
    return [{"after": at, "last": min(at + size, last)} for at in range(after, last, size)]


def comparable(escaped: str) -> str:
    return values.simplified(_unescaped(escaped))


def _unescaped(text: str) -> str:
    return from_json('"' + text.replace("~", "\\") + '"', str) if "~" in text else text
