"""Hold a slice of the records to a filter's conditions."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, numbered
from analyst_app.storage.gallery.details.columns import ColumnSample, comparable
from analyst_app.storage.gallery.details.conditions import Condition

_VERDICTS_KEPT = 1 << 16
_ABSENT, _FAILS, _PASSES = range(3)


class Cells(NamedTuple):
    """Under one title. The value is empty where a record has none."""

    distinct: list[str]
    places: Array
    """(records,) of each one's value, among those."""


class Slice(NamedTuple):
    people: Rows
    """(records,)"""
    cells: dict[str, Cells]


def read_slice(db: Connection, ids: Mapping[str, int], titles: Collection[str]) -> Slice:
    statement = sql.details.listing(len(titles))
    people, *lists = db.run(statement, **ids, **numbered("title", titles)).fetchone()
    cells = (_coded((text or "").split('"') if people else []) for text in lists)
    owners = np.fromstring(people or "", np.intp, sep='"')
    return Slice(owners, dict(zip(titles, cells, strict=True)))


def _coded(texts: list[str]) -> Cells:
    places = {text: place for place, text in enumerate(set(texts))}
    return Cells(list(places), np.fromiter(map(places.__getitem__, texts), np.int32, len(texts)))


class Judge:
    """Of one condition. Each distinct value is judged once, however many records hold it."""

    def __init__(self, condition: Condition, column: ColumnSample) -> None:
        self._titles, self._test = column.titles, condition.test(column.kind)
        self._verdicts = {"": _ABSENT}

    def passing(self, records: Slice) -> Array:
        """(records,) whether each passes. One with no value does."""
        verdicts = np.max([self._judged(records.cells[title]) for title in self._titles], axis=0)
        return np.asarray(verdicts != _FAILS)

    def _judged(self, cells: Cells) -> Array:
        if len(self._verdicts) > _VERDICTS_KEPT:
            self._verdicts = {"": _ABSENT}
        for text in cells.distinct:
            if text not in self._verdicts:
                self._verdicts[text] = _PASSES if self._test(comparable(text)) else _FAILS
        verdicts = np.frombuffer(bytes(map(self._verdicts.__getitem__, cells.distinct)), np.uint8)
        return verdicts.take(cells.places)


def passing_people(records: Slice, judges: Sequence[Judge]) -> Rows:
    """Their ids, once for each record that could meet all the conditions."""
    fits = np.ones(len(records.people), bool)
    for judge in judges:
        fits &= judge.passing(records)
    return records.people[fits]
