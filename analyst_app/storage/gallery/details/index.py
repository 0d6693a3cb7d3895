"""Which people pass a filter. Their details stay in the database, and only verdicts are kept."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Transactions, numbered
from analyst_app.storage.gallery.details.columns import (
    DetailColumn,
    Titles,
    comparable,
    describe_columns,
    kind_of,
)
from analyst_app.storage.gallery.details.conditions import Condition
from analyst_app.storage.gallery.details.values import simplified

_NAMED = 50
_FILTERS_KEPT = 16
_SLICE = 100_000
"""Records that one statement reads, which bounds both its time and the size of its answer."""
_VERDICTS_KEPT = 1 << 16
_ABSENT, _FAILS, _PASSES = range(3)

Cells = dict[str, list[str]]
"""By title, a value for each record of a slice. It is empty where the record has none."""


class DetailIndex:
    """It keeps its answers, so it serves one state of the gallery."""

    def __init__(self, database: Transactions) -> None:
        self._database = database
        self._columns: list[DetailColumn] | None = None
        self._titles: set[str] = set()
        self._passing = lru_cache(_FILTERS_KEPT)(self._judge)

    def columns(self) -> list[DetailColumn]:
        if self._columns is None:
            with self._database.read() as db:
                described = describe_columns(db)
            self._titles = {title for titles in described for title in titles}
            self._columns = list(described.values())
        return self._columns

    def people(self, conditions: Sequence[Condition]) -> Rows:
        """The ids, rising, of those with a record that could meet all the conditions."""
        return np.flatnonzero(np.unpackbits(self._passing(tuple(conditions))))

    def _judge(self, conditions: tuple[Condition, ...]) -> Array:
        """A bit for each person's id."""
        passing = np.zeros(0, bool)
        with self._database.read() as db:
            slices = _slices(db)
            self._titles = self._titles or {
                title for each in slices for title in db.column(sql.details.TITLES, **each)
            }
            judges = [_Judge(db, each, self._titles_of(each.column)) for each in conditions]
            titles = list({title for judge in judges for title in judge.titles})
            for people, cells in _read(db, slices, titles):
                passing = np.pad(passing, (0, max(0, people.max() + 1 - len(passing))))
                fits = np.ones(len(people), bool)
                for judge in judges:
                    fits &= judge.passing(cells)
                passing[people[fits]] = True
        return np.packbits(passing)

    def _titles_of(self, column: str) -> Titles:
        if found := [title for title in self._titles if comparable(title) == simplified(column)]:
            return tuple(found)
        titles = [f"“{each.title}”" for each in self.columns()]
        listed = ", ".join(titles[:_NAMED]) + (" and more" if titles[_NAMED:] else "")
        known = f"Its details are {listed}." if titles else "Its people have no details."
        raise Refusal(f"The gallery has no detail named “{column}”. {known}")


class _Judge:
    """Of one condition. Each distinct value is judged once, however many records hold it."""

    def __init__(self, db: Connection, condition: Condition, titles: Titles) -> None:
        self.titles = titles
        self._test = condition.test(kind_of(db, titles))
        self._verdicts = {"": _ABSENT}

    def passing(self, cells: Cells) -> Array:
        """(records,) whether each passes. One with no value does."""
        verdicts = np.max([self._judged(cells[title]) for title in self.titles], axis=0)
        return np.asarray(verdicts != _FAILS)

    def _judged(self, texts: list[str]) -> Array:
        if len(self._verdicts) > _VERDICTS_KEPT:
            self._verdicts = {"": _ABSENT}
        for text in set(texts).difference(self._verdicts):
            self._verdicts[text] = _PASSES if self._test(comparable(text)) else _FAILS
        return np.frombuffer(bytes(map(self._verdicts.__getitem__, texts)), np.uint8)


def _slices(db: Connection) -> list[dict[str, int]]:
    starts = range(0, db.value(sql.details.LAST_RECORD), _SLICE)
    return [{"after": after, "last": after + _SLICE} for after in starts]


def _read(
    db: Connection, slices: list[dict[str, int]], titles: list[str]
) -> Iterator[tuple[Rows, Cells]]:
    """For each slice, its records' people and cells."""
    statement = sql.details.listing(len(titles))
    for each in slices:
        people, *lists = db.run(statement, **each, **numbered("title", titles)).fetchone()
        if people:
            cells = ((text or "").split('"') for text in lists)
            yield np.fromstring(people, np.intp, sep='"'), dict(zip(titles, cells, strict=True))
