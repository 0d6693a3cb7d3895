"""Statements that look inside records' details, which are one JSON object of texts a record.

Titles and values come and go escaped as in JSON, but with a tilde for the backslash, and with no
quote. Neither database can read a NUL, and SQLite cannot look up a title that has an escape.
"""

from functools import cache
from typing import Any

from sqlalchemy import (
    BigInteger,
    ClauseElement,
    ColumnElement,
    Text,
    bindparam,
    case,
    cast,
    func,
    literal_column,
    or_,
    select,
    true,
)

from analyst_app.storage.sql.dialects import bytewise, json_cells, json_value
from analyst_app.storage.sql.tables import records

_ESCAPES = {"~": "~u007e", "\\\\": "~u005c", '\\"': "~u0022", "\\": "~"}
_record = records.c


def _escaped(details: ColumnElement[str]) -> ColumnElement[str]:
    """Few records need it, and looking is much quicker than replacing."""
    replaced = details
    for old, new in _ESCAPES.items():
        replaced = func.replace(replaced, old, new)
    needed = or_(details.like("%\\%", escape="/"), details.like("%~%"))
    return case((needed, replaced), else_=details)


def _values(details: ColumnElement[str], titles: int) -> list[ColumnElement[str]]:
    """Under `title0`, `title1` and so on; empty where a record has none."""
    return [func.coalesce(json_value(details, bindparam(f"title{n}")), "") for n in range(titles)]


_details = _escaped(_record.details)
_in_slice = (_record.id > bindparam("after"), _record.id <= bindparam("last"))
_cells = records.join(json_cells(_details), true())
_title: ColumnElement[Any] = literal_column("cell.key")
_value: ColumnElement[Any] = literal_column("cell.value")
_place = cast(_record.id, BigInteger) * (1 << 30) + literal_column("cell.id")

LAST_RECORD = select(func.coalesce(func.max(_record.id), 0))
TITLES = select(_title).select_from(_cells).where(*_in_slice).distinct()

_counted = (
    select(_title.label("title"), _value.label("value"))
    .add_columns(func.count().label("times"), func.min(_place).label("first"))
    .select_from(_cells)
    .group_by(_value, _title)
    .subquery()
)
_whole_title: dict[str, Any] = {  # One window for all three, so that they share one sort.
    "partition_by": _counted.c.title,
    "order_by": (_counted.c.times.desc(), _counted.c.first),
    "rows": (None, None),
}
_ranked = select(
    _counted,
    func.row_number().over(**_whole_title).label("rank"),
    cast(func.sum(_counted.c.times).over(**_whole_title), BigInteger).label("cells"),
    func.min(_counted.c.first).over(**_whole_title).label("title_first"),
).subquery()
COMMONEST = select(_ranked).where(_ranked.c.rank <= bindparam("count"))
"""Each title's most frequent values. `first` and `title_first` rise in the order of enrolment."""


@cache
def listing(titles: int) -> ClauseElement:
    """One row of lists that are in step: the people of a slice's records, and their values."""
    columns = (cast(_record.person, Text), *_values(_details, titles))
    return select(*(func.aggregate_strings(each, '"') for each in columns)).where(*_in_slice)


@cache
def sample(titles: int) -> ClauseElement:
    """The values of `count` records that have one of the titles, picked by content alone."""
    has = (_details.like(bindparam(f"pattern{n}"), escape="/") for n in range(titles))
    picked = select(_details.label("details")).where(or_(*has))
    few = picked.order_by(bytewise(_record.content_key)).limit(bindparam("count")).subquery()
    return select(*_values(few.c.details, titles))
