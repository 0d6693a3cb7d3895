"""Statements that look inside records' details, which are one JSON object of texts a record.

Titles and values come and go escaped as in JSON, but with a tilde for the backslash, and with no
quote. Neither database can read a NUL, and SQLite cannot look up a title that has an escape.
"""

from functools import cache
from typing import Any

from sqlalchemy import (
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

SEPARATOR = "\x1e"
"""No JSON holds it."""
LAST_RECORD = select(func.coalesce(func.max(_record.id), 0))
TITLES = select(_title).select_from(_cells).where(*_in_slice).distinct()
_in_order = select(_details.label("details")).where(*_in_slice).order_by(_record.id).subquery()
WHOLE = select(func.aggregate_strings(_in_order.c.details, SEPARATOR))
"""A slice's details in one text. Python counts them many times as fast as either database."""


@cache
def listing(titles: int) -> ClauseElement:
    """One row of lists that are in step: the people of a slice's records, and their values."""
    columns = (cast(_record.person, Text), *_values(_details, titles))
    return select(*(func.aggregate_strings(each, '"') for each in columns)).where(*_in_slice)


@cache
def sample(titles: int) -> ClauseElement:
    """Of a slice's records that have one of the titles, the `count` lowest content keys that are
    `below` one, each with its values."""
    has = (_details.like(bindparam(f"pattern{n}"), escape="/") for n in range(titles))
    key = bytewise(_record.content_key)
    picked = select(_record.content_key, _details.label("details"))
    picked = picked.where(*_in_slice, key < bindparam("below"), or_(*has))
    few = picked.order_by(key).limit(bindparam("count")).subquery()
    return select(few.c.content_key, *_values(few.c.details, titles))
