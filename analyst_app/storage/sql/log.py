"""The audit log's table and statements, the same in a gallery and in a case."""

from functools import cache

from sqlalchemy import (
    ClauseElement,
    Column,
    Integer,
    MetaData,
    Table,
    Text,
    bindparam,
    column,
    func,
    literal,
    select,
)

TABLE = Table(
    "log",
    MetaData(),
    Column("number", Integer, primary_key=True),
    *(
        Column(name, Text, nullable=False)
        for name in ("time", "user", "action", "content", "previous", "hash")
    ),
    sqlite_autoincrement=True,
)
_log = TABLE.c

APPEND = TABLE.insert()
LATEST = TABLE.select().order_by(_log.number.desc()).limit(bindparam("count"))
AFTER = TABLE.select().where(_log.number > bindparam("after")).order_by(_log.number)
WITH_HASH = TABLE.select().where(_log.hash == bindparam("hash"))
OF_ACTION = TABLE.select().where(
    _log.action == bindparam("action"), _log.number.between(bindparam("first"), bindparam("last"))
)
LATEST_OF_ACTION = LATEST.where(_log.action == bindparam("action"))
LATEST_LIKE = LATEST.where(
    _log.action.in_((bindparam("action"), bindparam("other"))),
    _log.content.like(bindparam("pattern")),
)
REDACT = TABLE.update().where(_log.number == bindparam("entry"))

# A server lets nobody else write to its log.
ASK_TO_APPEND: ClauseElement = select(*(column(each.name) for each in _log)).select_from(
    func.append_entry(bindparam("action"), bindparam("content"))
)
ASK_TO_REDACT = select(func.blank_hashes(bindparam("entry"), bindparam("content")))


@cache
def any_since(*actions: str) -> ClauseElement:
    """The entries of these actions after the one with a `hash`."""
    hashed = select(func.max(_log.number)).where(_log.hash == bindparam("hash")).correlate(None)
    return select(_log.number).where(
        _log.action.in_([literal(each) for each in actions]),
        _log.number > func.coalesce(hashed.scalar_subquery(), 0),
    )
