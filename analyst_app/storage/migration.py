"""Bring a database of an earlier format up to today's: in its file, or in memory beside it."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.storage import audit
from analyst_app.storage.connection import Connection
from analyst_app.storage.sqlite import FileConnection, connect

MIGRATED = "format raised"
"""The action of the log entry that records a migration."""


@dataclass(frozen=True)
class Format:
    noun: str
    """What a user calls it: "gallery" or "case"."""
    signature: bytes
    """Four bytes that tell this kind of database from any other."""
    steps: tuple[Callable[[Connection, Progress], None], ...] = ()
    """The first turns format 1 into 2, and so on. A step never commits."""
    bulky: tuple[str, ...] = ("log",)
    """Tables that no step changes, so that they can always be read where they lie."""

    @property
    def version(self) -> int:
        return len(self.steps) + 1

    def refuse_newer(self, place: object, version: int) -> None:
        if version > self.version:
            raise Refusal(
                f"{place} was made by a newer version of Face Analyst (format {version}; "
                f"this one reads up to {self.version}). Update the program to open it."
            )


def migrate(db: Connection, form: Format, progress: Progress = silent) -> None:
    """Within one write transaction, so the database is wholly of the old format or of the new."""
    found = db.version()
    if found < form.version:  # Otherwise another process had its turn first.
        for step in form.steps[found - 1 :]:
            step(db, progress)
        db.set_version(form.version)
        entry = {"before": found, "after": form.version, "software": __version__}
        audit.append(db, MIGRATED, entry)


class Overlay:
    """Today's tables in memory, in front of an old file that is not to be written.

    The file is attached behind them as `stored`, and its bulky tables show through.
    """

    def __init__(
        self, address: Callable[[], str], form: Format, patience: float, progress: Progress
    ) -> None:
        self._address, self._patience = address, patience
        self._memory = f"file:{uuid.uuid4().hex}?mode=memory&cache=shared"
        self._keeper = db = self.connect()
        db.execute("BEGIN")
        self.head = audit.head(db)
        """The log's last entry when the tables were copied."""
        _copy_tables(db, form.bulky)
        for step in form.steps[db.version("stored") - 1 :]:
            step(db, progress)
        db.commit()
        db.execute("DETACH stored")

    def connect(self) -> FileConnection:
        db = connect(self._memory, self._patience)
        db.execute("ATTACH ? AS stored", [f"{self._address()}&cache=private"])
        return db

    def close(self) -> None:
        """The memory is freed once every reader has finished."""
        self._keeper.close()


def _copy_tables(db: Connection, bulky: tuple[str, ...]) -> None:
    query = "SELECT type, name, tbl_name, sql FROM stored.sqlite_master ORDER BY type DESC"
    for kind, name, table, definition in db.execute(query).fetchall():
        if table not in bulky and not name.startswith("sqlite_"):
            db.execute(definition)
            if kind == "table":
                quoted = '"' + name.replace('"', '""') + '"'
                db.execute(f"INSERT INTO main.{quoted} SELECT * FROM stored.{quoted}")
    if db.execute("SELECT 1 FROM main.sqlite_master WHERE name = 'sqlite_sequence'").fetchone():
        db.execute("DELETE FROM main.sqlite_sequence")
        db.execute("INSERT INTO main.sqlite_sequence SELECT * FROM stored.sqlite_sequence")
