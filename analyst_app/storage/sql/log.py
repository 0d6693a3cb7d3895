"""The audit log's table and statements, the same in a gallery and in a case."""

from functools import cache

from sqlalchemy import (
    ClauseElement,
    Column,
    ColumnElement,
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


_hashed = (
    select(func.max(_log.number)).where(_log.hash == bindparam("hash")).correlate(None)
).scalar_subquery()
_since = select(_log.number).where(_log.number > func.coalesce(_hashed, 0))


@cache
def any_since(*actions: str) -> ClauseElement:
    """The entries of these actions after the one with a `hash`."""
    return _since.where(_of(actions))


@cache
def none_since(*actions: str) -> ClauseElement:
    """Whether an entry has the `hash`, and none of these actions follows it."""
    return _followed_by_none(_of(actions))


@cache
def only_since(action: str, kind: str) -> ClauseElement:
    """Whether an entry has the `hash`, and all later ones about such a row have this action."""
    return _followed_by_none(_log.content.like(f'{{"{kind}":%'), _log.action != action)


def _of(actions: tuple[str, ...]) -> ColumnElement[bool]:
    return _log.action.in_([literal(each) for each in actions])


def _followed_by_none(*conditions: ColumnElement[bool]) -> ClauseElement:
    return select(_hashed.is_not(None) & ~_since.where(*conditions).exists())
