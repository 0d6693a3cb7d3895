"""Every record's details at one moment, by column, for filtering people."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.storage.gallery.details import values
from analyst_app.storage.gallery.details.conditions import Condition, DetailKind
from analyst_app.storage.gallery.details.values import simplified

_COMMON = 20
_SAMPLED = 200
_NAMED = 50
_CONDITIONS_KEPT = 16


@dataclass(frozen=True)
class DetailColumn:
    title: str
    kind: DetailKind
    records: int
    """How many have it."""
    common: tuple[tuple[str, int], ...]
    """Its most frequent values, each with its number of records."""


class _Cells:
    """One column. Each distinct value is judged once, however many records hold it."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rows: list[int] = []
        self.texts: list[str] = []

    @cached_property
    def distinct(self) -> tuple[list[str], Rows, Rows]:
        """The simplified values, each cell's place among them, and each cell's record."""
        places: dict[str, int] = {}
        of_text = {
            text: places.setdefault(simplified(text), len(places))
            for text in dict.fromkeys(self.texts)
        }
        codes = np.fromiter(map(of_text.__getitem__, self.texts), np.intp, len(self.texts))
        return list(places), codes, np.array(self.rows, np.intp)

    @cached_property
    def kind(self) -> DetailKind:
        if meaning := title_meaning(self.title):
            return "date" if meaning == "born" else "sex"
        sample = map(simplified, self.texts[:: len(self.texts) // _SAMPLED + 1])
        known = [value for value in sample if not values.is_blank(value)]
        # Four digits alone are a number as much as a year.
        if sum(len(value) > 4 and bool(values.dates(value)) for value in known) > len(known) / 2:
            return "date"
        return "number" if sum(map(bool, map(values.numbers, known))) > len(known) / 2 else "text"

    def described(self) -> DetailColumn:
        _, first, counts = np.unique(self.distinct[1], return_index=True, return_counts=True)
        common = ((self.texts[first[at]], int(counts[at])) for at in best_first(counts, _COMMON))
        return DetailColumn(self.title, self.kind, len(self.rows), tuple(common))


class DetailIndex:
    def __init__(self, records: Iterable[tuple[int, dict[str, str]]]) -> None:
        """From each record's person and details."""
        self._columns: dict[str, _Cells] = {}
        by_title: dict[str, _Cells] = {}
        people = []
        for row, (person, details) in enumerate(records):
            people.append(person)
            for title, text in details.items():
                if (cells := by_title.get(title)) is None:
                    cells = self._columns.setdefault(simplified(title), _Cells(title))
                    by_title[title] = cells
                cells.rows.append(row)
                cells.texts.append(text)
        self._people = np.array(people, np.intp)
        self._passing: Callable[[Condition], Array] = lru_cache(_CONDITIONS_KEPT)(self._judge)

    def columns(self) -> list[DetailColumn]:
        return [cells.described() for cells in self._columns.values()]

    def people(self, conditions: Sequence[Condition]) -> Rows:
        """The ids, rising, of those with a record that could meet all the conditions."""
        passing = np.ones(len(self._people), bool)
        for condition in conditions:
            passing &= self._passing(condition)
        return np.flatnonzero(np.bincount(self._people[passing]))

    def _judge(self, condition: Condition) -> Array:
        """(records,) whether each passes. One with no value does."""
        cells = self._columns.get(simplified(condition.column))
        if cells is None:
            titles = [f"“{each.title}”" for each in self._columns.values()]
            listed = ", ".join(titles[:_NAMED]) + (" and more" if titles[_NAMED:] else "")
            known = f"Its details are {listed}." if titles else "Its people have no details."
            raise Refusal(f"The gallery has no detail named “{condition.column}”. {known}")
        distinct, codes, rows = cells.distinct
        verdicts = np.fromiter(map(condition.test(cells.kind), distinct), bool, len(distinct))
        passing = np.ones(len(self._people), bool)
        passing[rows] = False
        passing[rows[verdicts[codes]]] = True
        return passing
