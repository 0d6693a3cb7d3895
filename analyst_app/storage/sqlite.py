"""A connection to a file, and the little that only SQLite needs."""

import sqlite3
from collections.abc import Iterable
from functools import cache
from typing import TYPE_CHECKING, Any

from analyst_app.storage.connection import Connection

if TYPE_CHECKING:
    from sqlalchemy import Dialect, Table


class FileConnection(sqlite3.Connection, Connection):
    @property
    def dialect(self) -> "Dialect":
        return _dialect()

    def load(self, table: "Table", rows: Iterable[Iterable[Any]]) -> None:
        places = ",".join("?" * len(table.c))
        self.executemany(f"INSERT INTO {table.name} VALUES ({places})", map(tuple, rows))

    def version(self, schema: str = "main") -> int:
        return int(self.execute(f"PRAGMA {schema}.user_version").fetchone()[0])

    def set_version(self, version: int) -> None:
        self.execute(f"PRAGMA user_version = {version}")

    def highest_issued(self, table: str) -> int:
        row = self.execute("SELECT seq FROM sqlite_sequence WHERE name = ?", [table]).fetchone()
        return int(row[0]) if row else 0

    def issue_after(self, table: str, highest: int) -> None:
        self.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        self.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, highest])

    def wipe(self, table: str, column: str, row: int) -> None:
        """It is overwritten where it lies.

        Deleting rows would make SQLite shuffle their neighbours between pages, and leave stray
        copies of those where no later erasure could find them.
        """
        with self.blobopen(table, column, row) as blob:
            blob.write(bytes(len(blob)))

    def rewrite(self, tables: Iterable[str]) -> None:
        """They are written afresh, so that their old pages are zeroed whole.

        `secure_delete` clears a deleted row, but not the copies that SQLite left in the unused
        part of other pages when it moved the row. VACUUM would do, but would copy every crop.
        """
        self.execute("PRAGMA cache_size = -64000")  # KiB: the indexes refill in random order.
        for table in tables:
            self.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            self.execute(f"DELETE FROM {table}")
            self.execute(f"INSERT INTO {table} SELECT * FROM kept")
            self.execute("DROP TABLE kept")


def connect(address: str, patience: float = 0) -> FileConnection:
    db = sqlite3.connect(
        address,
        timeout=patience,
        isolation_level=None,
        check_same_thread=False,
        factory=FileConnection,
        uri=True,
    )
    db.row_factory = sqlite3.Row
    db.executescript(
        "PRAGMA trusted_schema = OFF; PRAGMA cell_size_check = ON; PRAGMA secure_delete = ON;"
        "PRAGMA temp_store = MEMORY; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
    )
    return db


@cache
def _dialect() -> "Dialect":
    from sqlalchemy.dialects.sqlite.base import SQLiteDialect

    return SQLiteDialect(paramstyle="named")
