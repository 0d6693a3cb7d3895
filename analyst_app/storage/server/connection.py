"""A connection to a server, and the little that only PostgreSQL needs."""

import selectors
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from typing import Any, ClassVar

import psycopg
from psycopg.abc import Buffer
from psycopg.adapt import Dumper, Loader
from sqlalchemy import Boolean, ClauseElement, Dialect, Select, Table
from sqlalchemy.dialects.postgresql.base import PGDialect

from analyst_app.storage.connection import Connection, Cursor, Row, compiled
from analyst_app.storage.server.address import ServerAddress
from analyst_app.storage.sql import tables

SCHEMA = "face_analyst"
SILENCE = 60.0
"""Seconds that a statement may go unanswered. TCP notices a cut cable much sooner."""
_KEEP_ALIVE = {
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "25000",
}
_DIALECT = PGDialect(paramstyle="pyformat")  # type: ignore[no-untyped-call]
_FLAGS = {c.name for table in tables.ALL for c in table.c if isinstance(c.type, Boolean)}
"""SQLite gives these as 0 and 1, and a copied gallery's undo history holds them so."""
_ESCAPE = "\uffff"
"""PostgreSQL's text cannot hold a NUL, which a name from an old system may."""
_STREAMED = 2000


class ServerConnection(Connection):
    keeps_log = True

    def __init__(self, address: ServerAddress, password: str | None, patience: float) -> None:
        settings: dict[str, Any] = {**_KEEP_ALIVE, **address.parameters(), "password": password}
        self.driver = _Driver.connect(
            autocommit=True, row_factory=_rows, client_encoding="utf8", **settings
        )
        self.driver.adapters.register_dumper(str, _TextDumper)
        self.driver.adapters.register_loader("text", _TextLoader)
        self.driver.adapters.register_loader("text", _BinaryTextLoader)
        self.execute(
            f"SET search_path = {SCHEMA}; SET lock_timeout = {round(patience * 1000)};"
            "SET jit = off; SET work_mem = '64MB';"
            "SET default_transaction_isolation = 'read committed'"
        )

    @property
    def dialect(self) -> Dialect:
        return _DIALECT

    @property
    def alive(self) -> bool:
        """A server speaks to an idle connection only to end it."""
        with selectors.DefaultSelector() as selector:
            selector.register(self.driver.fileno(), selectors.EVENT_READ)
            return not selector.select(0)

    def execute(self, text: str, values: Any = None, /, *, binary: bool = False) -> Cursor:
        return self.driver.execute(text, values, binary=binary)

    def run(self, statement: ClauseElement, /, **values: Any) -> Cursor:
        flags = {name: bool(values[name]) for name in _FLAGS.intersection(values)}
        return super().run(statement, **values | flags)

    def row(self, statement: ClauseElement, /, **values: Any) -> Row | None:
        return super().row(_only_first(statement), **values)

    def stream(self, statement: ClauseElement, /, **values: Any) -> Iterator[Row]:
        text, constants = compiled(self.dialect, statement, tuple(values))
        name = f"rows_{uuid.uuid4().hex}"  # It ends with the transaction.
        self.execute(f"DECLARE {name} NO SCROLL CURSOR FOR {text}", constants | values)
        while rows := self.execute(f"FETCH {_STREAMED} FROM {name}", binary=True).fetchall():
            yield from rows

    def load(self, table: Table, rows: Iterable[Iterable[Any]]) -> None:
        columns = ", ".join(f'"{column.name}"' for column in table.c)
        with self.driver.cursor().copy(f"COPY {table.name} ({columns}) FROM STDIN") as copy:
            for row in rows:
                copy.write_row(tuple(row))

    def version(self) -> int:
        return int(self.execute("SELECT version FROM format").fetchone()[0])

    def set_version(self, version: int) -> None:
        self.execute("UPDATE format SET version = %s", [version])

    def highest_issued(self, table: str) -> int:
        if table == "log":  # A sequence would leave a gap after each rollback.
            return int(self.execute("SELECT highest_entry()").fetchone()[0])
        issued = f"SELECT last_value - (NOT is_called)::int FROM {table}_id_seq"
        return int(self.execute(issued).fetchone()[0])

    def issue_after(self, table: str, highest: int) -> None:
        if table == "log":
            self.execute("UPDATE format SET log_entries = %s", [highest])
        else:
            self.execute("SELECT setval(%s, %s, false)", [f"{table}_id_seq", highest + 1])

    def wipe(self, table: str, column: str, row: int) -> None:
        self.execute(f"UPDATE {table} SET {column} = '' WHERE slot = %s", [row])

    def rewrite(self, tables: Iterable[str]) -> None:
        """Nothing: no query can see a deleted row, and the server's files are its owner's care."""


class _Driver(psycopg.Connection[Row]):
    def wait(self, gen: Any, interval: float = 0.1, timeout: float | None = None) -> Any:
        """A server that has stopped answering must not hold a job for ever."""
        return super().wait(gen, interval, timeout or SILENCE)


class _Row(tuple[Any, ...]):
    __slots__ = ()
    places: ClassVar[dict[str, int]]

    def __getitem__(self, key: Any) -> Any:
        return super().__getitem__(self.places[key] if isinstance(key, str) else key)

    def keys(self) -> Iterable[str]:
        return self.places


def _rows(cursor: psycopg.Cursor[Any]) -> Callable[[Sequence[Any]], Row]:
    result = cursor.pgresult
    return _row_type(tuple(map(result.fname, range(result.nfields))) if result else ())


@cache
def _row_type(names: tuple[bytes | None, ...]) -> type[_Row]:
    places = {name.decode(): place for place, name in enumerate(names) if name}
    return type("Row", (_Row,), {"__slots__": (), "places": places})


@cache
def _only_first(statement: ClauseElement) -> ClauseElement:
    """The driver would fetch every row."""
    return statement.limit(1) if isinstance(statement, Select) else statement


class _TextDumper(Dumper):
    def dump(self, obj: str) -> bytes:
        return obj.replace(_ESCAPE, f"{_ESCAPE}1").replace("\0", f"{_ESCAPE}0").encode()


class _TextLoader(Loader):
    def load(self, data: Buffer) -> str:
        return str(data, "utf-8").replace(f"{_ESCAPE}0", "\0").replace(f"{_ESCAPE}1", _ESCAPE)


class _BinaryTextLoader(_TextLoader):
    format = psycopg.pq.Format.BINARY
