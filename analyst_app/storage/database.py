"""A versioned SQLite file, shared between threads and processes, whose failures are sentences."""

import os
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from analyst_app.base.access import may_write
from analyst_app.base.errors import Refusal
from analyst_app.base.private import PARTIAL, refuse_links, replacing
from analyst_app.base.progress import Progress, silent
from analyst_app.storage import audit, sharing
from analyst_app.storage.connection import Connection
from analyst_app.storage.migration import Format, Overlay, migrate
from analyst_app.storage.sqlite import FileConnection, connect

PATIENCE = 20.0
"""Seconds that a writer waits for another before it gives up."""
_CHECKED_WHOLE = 32 << 20
"""Files up to this size are checked on opening; damage in larger ones shows when it is read."""


class Database:
    """Meets `Transactions`. A finished write survives a power cut."""

    @staticmethod
    def create(path: Path, form: Format, fill: Callable[[Connection], object]) -> bool:
        """Make the file, whole or not at all. False if another process just has.

        `fill` makes tables and indexes only: a file with triggers or views is refused as foreign.
        """
        from filelock import FileLock

        with _explained(path, form), FileLock(path.with_name(".lock"), PATIENCE, 0o600):
            if path.exists():
                return False
            for left in path.parent.glob(f".*{PARTIAL}"):  # By a kill. No erasure would reach it.
                left.unlink()
            with replacing(path) as partial, closing(connect(_uri(partial))) as db:
                db.executescript(
                    "PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;"
                    f"PRAGMA application_id = {int.from_bytes(form.signature)};"
                    f"PRAGMA user_version = {form.version}; BEGIN;"
                )
                fill(db)
                db.commit()
                db.execute("PRAGMA journal_mode = WAL")
        return True

    def __init__(
        self, path: Path, form: Format, *, as_found: bool = False, progress: Progress = silent
    ) -> None:
        """An earlier format is migrated, unless it is read-only or is to be left `as_found`."""
        self.path = path.absolute()
        self._form = form
        self._idle: list[FileConnection] = []
        self._closed = False
        self._outdated = False
        self._overlay: Overlay | None = None
        self._lock = threading.Lock()
        refuse_links(self._beside(suffix) for suffix in ("", "-wal", "-shm"))
        # We never leave a rollback journal, and a crafted one can make SQLite delete other files.
        if os.path.lexists(self._beside("-journal")):
            raise Refusal(f"{self._beside('-journal')} was left by another program.")
        try:
            if self.writable:
                self._take_turn()
            self._outdated = self._check() < form.version
            if not as_found:
                self.bring_up_to_date(progress)
                if self._outdated:  # Converted in memory now, while someone watches.
                    with self._overlaid(progress):
                        pass
        except BaseException:
            self.close()
            raise

    def bring_up_to_date(self, progress: Progress = silent) -> None:
        """Migrate an earlier format, if the file can be written."""
        if self._outdated and self.writable:
            with self._connection() as db:
                db.execute("BEGIN IMMEDIATE")
                migrate(db, self._form, progress)
                db.commit()
            self._outdated = False

    @property
    def writable(self) -> bool:
        return may_write(self.path) and may_write(self.path.parent)

    @contextmanager
    def read(self) -> Iterator[FileConnection]:
        """One consistent view, whatever is written meanwhile."""
        with self._overlaid() if self._outdated else self._connection() as db:
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[FileConnection]:
        """One transaction: committed if the block ends normally. Do not nest them."""
        self.require_writable()
        with self._connection() as db:
            db.execute("BEGIN IMMEDIATE")
            if db.version() != self._form.version:
                place = f"The {self._form.noun} {self.path.parent}"
                raise Refusal(f"{place} is in another format than this program's. Open it again.")
            yield db
            db.commit()

    glance, log = read, write

    def require_writable(self) -> None:
        if not self.writable:
            raise Refusal(f"The {self._form.noun} {self.path.parent} is read-only.")

    def discard_old_pages(self) -> bool:
        """Empty the write-ahead log, which holds deleted rows. False if a reader needs it still."""
        with self._connection() as db:
            return not db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]

    def damage(self) -> list[str]:
        """What a full check of the file's structure finds."""
        with self.read() as db:
            found = [row[0] for row in db.execute("PRAGMA integrity_check(5)")]
        return [f"{self.path} is damaged: {fault}." for fault in found if fault != "ok"]

    def close(self) -> None:
        """Connections in use by other threads close when they are handed back."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().close()
            if self._overlay:
                self._overlay.close()

    def _beside(self, suffix: str) -> Path:
        return self.path.with_name(self.path.name + suffix)

    def _take_turn(self) -> None:
        folder, noun = self.path.parent, self._form.noun
        refuse_links([folder / sharing.COMPUTER])
        if not sharing.is_our_turn(self.path):
            with _explained(self.path, self._form):
                sharing.take_turn(self.path, self._address(writable=True))
        if sharing.is_our_turn(self.path):
            with self._connection() as db:  # It stays connected, which keeps the turn.
                db.version()
        if not sharing.is_our_turn(self.path):
            raise Refusal(
                f"The {noun} {folder} is open on another computer. Close it there first: "
                "two computers that used it at once would damage it."
            )

    def _check(self) -> int:
        """Gives the file's format."""
        noun = self._form.noun
        with self._connection() as db:
            signature = db.execute("PRAGMA application_id").fetchone()[0]
            version = db.version()
            if signature != int.from_bytes(self._form.signature) or version < 1:
                raise Refusal(f"{self.path} is damaged, or is not the database of a {noun}.")
            self._form.refuse_newer(self.path, version)
            active = "SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')"
            if db.execute(active).fetchone():
                raise Refusal(f"{self.path} holds triggers or views, which no {noun} has.")
            small = self.path.stat().st_size <= _CHECKED_WHOLE
            if small and db.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise Refusal(f"{self.path} is damaged. Restore the {noun} from a backup.")
        return version

    @contextmanager
    def _overlaid(self, progress: Progress = silent) -> Iterator[FileConnection]:
        """An earlier format as today's. It follows whatever the file's owner does meanwhile."""
        with self._connection() as stored:
            if stored.version() >= self._form.version:
                yield stored
                return
            head = audit.head(stored)
            with self._lock:
                if self._overlay is None or self._overlay.head != head:
                    stale = self._overlay
                    self._overlay = Overlay(self._address, self._form, PATIENCE, progress)
                    if stale:
                        stale.close()
                db = self._overlay.connect()
            with closing(db):
                yield db

    @contextmanager
    def _connection(self) -> Iterator[FileConnection]:
        with self._lock:
            if self._closed:
                raise Refusal(f"The {self._form.noun} {self.path.parent} has been closed.")
            db = self._idle.pop() if self._idle else None
        with _explained(self.path, self._form):
            # A read-only connection is not kept: it would not see what the owner writes later.
            reusable = db is not None or self.writable
            db = db or connect(self._address(reusable), PATIENCE)
            try:
                yield db
            finally:
                db.rollback()
                with self._lock:
                    if reusable and not self._closed:
                        self._idle.append(db)
                    else:
                        db.close()

    def _address(self, writable: bool = False) -> str:
        # Without `immutable`, even a reader must be able to create the write-ahead log.
        reading = "mode=ro" if self._beside("-wal").exists() else "immutable=1"
        return f"{_uri(self.path)}?{'mode=rw' if writable else reading}"


def _uri(path: Path) -> str:
    """An empty authority keeps a Windows network path from being read as a host."""
    return "file://" + path.absolute().as_uri().removeprefix("file:").replace("///", "/", 1)


@contextmanager
def _explained(path: Path, form: Format) -> Iterator[None]:
    try:
        yield
    except (sqlite3.ProgrammingError, sqlite3.IntegrityError):
        raise
    except sqlite3.DatabaseError as error:
        place = f"The {form.noun} {path.parent}"
        causes = {
            sqlite3.SQLITE_BUSY: f"{place} is being changed by another program. Try again later.",
            sqlite3.SQLITE_FULL: f"{place} cannot be written: the disk is full.",
            sqlite3.SQLITE_IOERR: f"{place} cannot be used: the disk is full or failing.",
            sqlite3.SQLITE_READONLY: f"{place} is read-only.",
            sqlite3.SQLITE_CANTOPEN: f"{path} cannot be opened: it is missing or unreadable.",
        }
        damaged = f"{path} is damaged ({error}). Restore the {form.noun} from a backup."
        raise Refusal(causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, damaged)) from error
