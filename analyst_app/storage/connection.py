"""What runs the statements of `sql`, whichever database is behind it."""

import re
import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol

if TYPE_CHECKING:
    from sqlalchemy import ClauseElement, Dialect, Table


class Damaged(sqlite3.DatabaseError):
    """What was read makes no sense. The database turns it into a sentence that names the place."""


class Row(Protocol):
    """Its values, by position or by column."""

    def __getitem__(self, key: Any, /) -> Any: ...
    def __iter__(self) -> Iterator[Any]: ...
    def keys(self) -> Iterable[str]: ...


class Cursor(Protocol):
    def __iter__(self) -> Iterator[Row]: ...
    def fetchone(self) -> Any: ...
    def fetchall(self) -> list[Any]: ...


class Connection(ABC):
    """Only a database's own modules and the migrations call `execute`, with SQL of their own."""

    keeps_log = False
    """Whether the database itself numbers, dates, signs and chains the log's entries."""

    @property
    @abstractmethod
    def dialect(self) -> "Dialect": ...

    @abstractmethod
    def execute(self, text: str, values: Any = ..., /) -> Cursor: ...

    def run(self, statement: "ClauseElement", /, **values: Any) -> Cursor:
        """Compiled once and handed to the driver, which is ten times as fast as an engine."""
        text, constants = compiled(self.dialect, statement, tuple(values))
        return self.execute(text, constants | values)

    def stream(self, statement: "ClauseElement", /, **values: Any) -> Iterable[Row]:
        """For more rows than memory should hold."""
        return self.run(statement, **values)

    def row(self, statement: "ClauseElement", /, **values: Any) -> Row | None:
        """The first row, if there is one."""
        row: Row | None = self.run(statement, **values).fetchone()
        return row

    def value(self, statement: "ClauseElement", /, **values: Any) -> Any:
        """The first value of the first row, or None."""
        row = self.row(statement, **values)
        return row and row[0]

    def column(self, statement: "ClauseElement", /, **values: Any) -> list[Any]:
        """The first value of every row."""
        return [row[0] for row in self.run(statement, **values)]

    def create(self, tables: Iterable["Table"]) -> None:
        from sqlalchemy.schema import CreateIndex, CreateTable

        for table in tables:
            indexes = sorted(table.indexes, key=lambda index: str(index.name))
            definitions: list[ClauseElement] = [CreateTable(table), *map(CreateIndex, indexes)]
            for definition in definitions:
                self.execute(str(definition.compile(dialect=self.dialect)))

    @abstractmethod
    def load(self, table: "Table", rows: Iterable[Iterable[Any]]) -> None:
        """Insert many whole rows."""

    @abstractmethod
    def version(self) -> int:
        """The number of the format."""

    @abstractmethod
    def set_version(self, version: int) -> None: ...

    @abstractmethod
    def highest_issued(self, table: str) -> int:
        """The highest id that a table ever gave out, even if that row is gone."""

    @abstractmethod
    def issue_after(self, table: str, highest: int) -> None:
        """Give out only higher ids from now on."""

    @abstractmethod
    def wipe(self, table: str, column: str, row: int) -> None:
        """Destroy a blob, and keep its row so that its `slot` is never used again."""

    @abstractmethod
    def rewrite(self, tables: Iterable[str]) -> None:
        """Clear away what deleted rows have left in these tables, as far as a transaction can."""


class Transactions(Protocol):
    """A database, in a file or on a server. Readers never wait, and writers take turns."""

    @property
    def writable(self) -> bool: ...

    def require_writable(self) -> None: ...

    def glance(self) -> AbstractContextManager[Connection]:
        """For one statement that reads, which needs no transaction around it."""

    def read(self) -> AbstractContextManager[Connection]:
        """One consistent view, whatever is written meanwhile."""

    def write(self) -> AbstractContextManager[Connection]:
        """One transaction: committed if the block ends normally. Do not nest them."""

    def log(self) -> AbstractContextManager[Connection]:
        """The same, to record a use that changes nothing else."""

    def discard_old_pages(self) -> bool:
        """After an erasure. False if a reader needs them still."""

    def damage(self) -> list[str]:
        """What a full check of the database's structure finds."""

    def close(self) -> None: ...


@cache
def compiled(
    dialect: "Dialect", statement: "ClauseElement", names: tuple[str, ...]
) -> tuple[str, dict[str, Any]]:
    """Its text, and the values that are written into it."""
    made: Any = statement.compile(dialect=dialect, column_keys=list(names))
    expanded = made.construct_expanded_state(dict.fromkeys(names))
    return expanded.statement, dict(expanded.parameters)


def listed(numbers: Iterable[int]) -> str:
    """The value for a statement's `among`."""
    return f"[{','.join(str(int(each)) for each in numbers)}]"


def containing(text: str) -> str:
    """The pattern for a statement's LIKE, whose escape is a slash."""
    return "%" + re.sub("[%_/]", r"/\g<0>", text) + "%"


def numbered(name: str, values: Iterable[str]) -> dict[str, str]:
    """For a statement that takes `name0`, `name1` and so on."""
    return {f"{name}{number}": value for number, value in enumerate(values)}
