"""What columns the records' details make up, and what kind of values each holds."""

from collections import Counter
from dataclasses import dataclass

from analyst_app.evidence.lists.columns import title_meaning
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Row, containing, numbered
from analyst_app.storage.gallery.details import values
from analyst_app.storage.gallery.details.conditions import DetailKind
from analyst_app.storage.gallery.records import from_json

_COMMON = 20
_SPELLINGS = 200
"""A column's commonest values are added up from this many of its commonest spellings."""
_SAMPLED = 200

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


def describe_columns(db: Connection) -> dict[Titles, DetailColumn]:
    """In the order in which they were first enrolled."""
    columns: dict[str, list[Row]] = {}
    rows = db.run(sql.details.COMMONEST, count=_SPELLINGS)
    for row in sorted(rows, key=lambda row: row["title_first"]):
        columns.setdefault(comparable(row["title"]), []).append(row)
    return dict(_described(db, rows) for rows in columns.values())


def _described(db: Connection, rows: list[Row]) -> tuple[Titles, DetailColumn]:
    cells = {row["title"]: row["cells"] for row in rows}
    spelt: dict[str, str] = {}
    counts: Counter[str] = Counter()
    for row in sorted(rows, key=lambda row: row["first"]):
        counts[spelt.setdefault(comparable(row["value"]), _unescaped(row["value"]))] += row["times"]
    title, common = _unescaped(rows[0]["title"]), tuple(counts.most_common(_COMMON))
    titles = tuple(cells)
    return titles, DetailColumn(title, kind_of(db, titles), sum(cells.values()), common)


def kind_of(db: Connection, titles: Titles) -> DetailKind:
    if meaning := max(title_meaning(_unescaped(title)) for title in titles):
        return "date" if meaning == "born" else "sex"
    patterns = numbered("pattern", (containing(f'"{title}":"') for title in titles))
    statement = sql.details.sample(len(titles))
    rows = db.run(statement, count=_SAMPLED, **numbered("title", titles), **patterns)
    known = [value for row in rows for value in map(comparable, row) if not values.is_blank(value)]
    # Four digits alone are a number as much as a year.
    if sum(len(value) > 4 and bool(values.dates(value)) for value in known) > len(known) / 2:
        return "date"
    return "number" if sum(map(bool, map(values.numbers, known))) > len(known) / 2 else "text"


def comparable(escaped: str) -> str:
    return values.simplified(_unescaped(escaped))


def _unescaped(text: str) -> str:
    return from_json('"' + text.replace("~", "\\") + '"', str) if "~" in text else text
