"""A connection that runs the statements of `sql`, and the little that only SQLite needs."""

import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from sqlalchemy import ClauseElement, Dialect, Table

Row = sqlite3.Row


class Connection(sqlite3.Connection):
    """Only this module, `database` and the migrations call `execute` with SQL of their own."""

    def run(self, statement: "ClauseElement", /, **values: Any) -> sqlite3.Cursor:
        """Compiled once and handed to the driver, which is ten times as fast as an engine."""
        text, constants = _compiled(statement, tuple(values))
        return self.execute(text, constants | values)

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
                self.execute(str(definition.compile(dialect=_dialect())))

    def highest_issued(self, table: str) -> int:
        """The highest id that a table ever gave out, even if that row is gone."""
        row = self.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]).fetchone()
        return int(row[0]) if row else 0

    def wipe(self, table: str, column: str, row: int) -> None:
        """Overwrite a blob where it lies.

        Deleting rows would make SQLite shuffle their neighbours between pages, and leave stray
        copies of those where no later erasure could find them.
        """
        with self.blobopen(table, column, row) as blob:
            blob.write(bytes(len(blob)))

    def rewrite(self, tables: Iterable[str]) -> None:
        """Write tables afresh, so that their old pages are zeroed whole.

        `secure_delete` clears a deleted row, but not the copies that SQLite left in the unused
        part of other pages when it moved the row. VACUUM would do, but would copy every crop.
        """
        self.execute("PRAGMA cache_size = -64000")  # KiB: the indexes refill in random order.
        for table in tables:
            self.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            self.execute(f"DELETE FROM {table}")
            self.execute(f"INSERT INTO {table} SELECT * FROM kept")
            self.execute("DROP TABLE kept")


def connect(address: str, patience: float = 0) -> Connection:
    db = sqlite3.connect(
        address,
        timeout=patience,
        isolation_level=None,
        check_same_thread=False,
        factory=Connection,
        uri=True,
    )
    db.row_factory = Row
    db.executescript(
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
    )
    return db


@cache
def _dialect() -> "Dialect":
    from sqlalchemy.dialects.sqlite.base import SQLiteDialect

    return SQLiteDialect(paramstyle="named")


@cache
def _compiled(statement: "ClauseElement", names: tuple[str, ...]) -> tuple[str, dict[str, Any]]:
    """Its text, and the values that are written into it."""
    compiled: Any = statement.compile(dialect=_dialect(), column_keys=list(names))
    expanded = compiled.construct_expanded_state(dict.fromkeys(names))
    return expanded.statement, dict(expanded.parameters)
