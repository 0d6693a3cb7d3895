"""Which people pass a filter. A server's details stay there, and only verdicts are kept."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.gallery.details.columns import (
    ColumnSample,
    DetailColumn,
    Titles,
    comparable,
    slices,
    tally_columns,
)
from analyst_app.storage.gallery.details.conditions import Condition, DetailKind
from analyst_app.storage.gallery.details.judging import Judge, Slice, passing_people, read_slice
from analyst_app.storage.gallery.details.values import simplified

_NAMED = 50
_FILTERS_KEPT = 16
_SLICE = 100_000

Filter = tuple[Condition, ...]


@dataclass(frozen=True)
class _Answer:
    last: int
    """The last record that was judged."""
    readings: list[tuple[Titles, DetailKind]]
    """What each condition's column was taken to be."""
    bits: Array
    """One for each person's id."""


class DetailIndex:
    """It keeps its answers, so it serves one state of the gallery.

    With `keeps_cells` it also keeps the columns that it last read, which grow with the gallery.
    """

    def __init__(self, database: Transactions, *, keeps_cells: bool = False) -> None:
        self._database, self._keeps_cells = database, keeps_cells
        self._columns: list[DetailColumn] | None = None
        self._titles: tuple[int, frozenset[str]] = 0, frozenset()
        """A record, and the titles up to there."""
        self._samples: dict[Titles, ColumnSample] = {}
        self._slices: dict[tuple[int, ...], Slice] = {}
        self._answers: dict[Filter, _Answer] = {}
        self._behind: dict[Filter, _Answer] = {}
        """Answers that lack the latest records."""

    def carry_on_from(self, earlier: "DetailIndex") -> None:
        """Records have only been added since its state, so only those are left to read."""
        self._titles, self._samples = earlier._titles, earlier._samples.copy()
        self._behind = _latest(earlier._behind, earlier._answers)

    def columns(self) -> list[DetailColumn]:
        """In the order in which they were first enrolled."""
        if self._columns is None:
            with self._database.read() as db:
                tallies = tally_columns(db, last := db.value(sql.details.LAST_RECORD))
                self._titles = last, frozenset(title for it in tallies for title in it.titles)
                self._columns = [
                    each.described(self._sample(db, each.titles, last).kind) for each in tallies
                ]
        return self._columns

    def people(self, conditions: Sequence[Condition]) -> Rows:
        """The ids, rising, of those with a record that could meet all the conditions."""
        asked = tuple(conditions)
        answer = self._answers.get(asked) or self._judge(asked)
        self._answers = _latest(self._answers, {asked: answer})
        return np.flatnonzero(np.unpackbits(answer.bits))

    def _judge(self, conditions: Filter) -> _Answer:
        with self._database.read() as db:
            self._read_titles(db, last := db.value(sql.details.LAST_RECORD))
            columns = [self._sample(db, self._titles_of(it.column), last) for it in conditions]
            readings = [(each.titles, each.kind) for each in columns]
            known = self._behind.get(conditions)
            if known is None or known.readings != readings:
                known = _Answer(0, readings, np.zeros(0, np.uint8))
            judges = list(map(Judge, conditions, columns))
            titles = {title for each in columns for title in each.titles}
            passing = np.unpackbits(known.bits)
            for ids in slices(known.last, last, _SLICE):
                people = passing_people(self._slice(db, ids, titles), judges)
                passing = np.pad(passing, (0, max(0, people.max(initial=0) + 1 - len(passing))))
                passing[people] = True
        return _Answer(last, readings, np.packbits(passing))

    def _read_titles(self, db: Connection, last: int) -> None:
        after, titles = self._titles
        for ids in slices(after, last, _SLICE):
            titles = titles.union(db.column(sql.details.TITLES, **ids))
        self._titles = max(after, last), titles

    def _titles_of(self, column: str) -> list[str]:
        if found := [it for it in self._titles[1] if comparable(it) == simplified(column)]:
            return found
        titles = [f"“{each.title}”" for each in self.columns()]
        listed = ", ".join(titles[:_NAMED]) + (" and more" if titles[_NAMED:] else "")
        known = f"Its details are {listed}." if titles else "Its people have no details."
        raise Refusal(f"The gallery has no detail named “{column}”. {known}")

    def _sample(self, db: Connection, titles: list[str], last: int) -> ColumnSample:
        key = tuple(sorted(titles))
        sample = self._samples[key] = self._samples.get(key, ColumnSample(key)).up_to(db, last)
        return sample

    def _slice(self, db: Connection, ids: dict[str, int], titles: set[str]) -> Slice:
        records = self._slices.get(key := tuple(ids.values()))
        if records is None or not titles <= records.cells.keys():
            records = read_slice(db, ids, titles)
            if self._keeps_cells:
                self._slices[key] = records
        return records


def _latest(older: dict[Filter, _Answer], newer: dict[Filter, _Answer]) -> dict[Filter, _Answer]:
    """A new dictionary, since another thread may be reading these."""
    kept = [each for each in older.items() if each[0] not in newer]
    return dict([*kept, *newer.items()][-_FILTERS_KEPT:])
