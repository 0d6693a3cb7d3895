"""A gallery's database on a server, shared between threads, whose failures are sentences."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import psycopg

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.storage import database
from analyst_app.storage.connection import Connection
from analyst_app.storage.migration import Format, migrate
from analyst_app.storage.server import schema
from analyst_app.storage.server.address import ServerAddress
from analyst_app.storage.server.connection import ServerConnection
from analyst_app.storage.server.failures import explained, unreachable, wants_password

Right = Literal["search", "edit", "erase", "administer", "own"]

_IN_WORDS: dict[Right, str] = {
    "search": "search",
    "edit": "enrol or edit in",
    "erase": "erase from",
    "administer": "administer",
}
_KEPT_IDLE = 4
_WRITING = f"""
BEGIN; SET LOCAL idle_in_transaction_session_timeout = '60s';
SELECT pg_advisory_xact_lock({schema.TURN}); SELECT version FROM format"""
"""A workstation that freezes in its turn loses it, and holds nobody up for long."""


class ServerDatabase:
    """Meets `Transactions`. The server enforces the rights; asking first only fails sooner."""

    def __init__(self, address: ServerAddress, form: Format) -> None:
        self.address, self._form = address, form
        self._idle: list[ServerConnection] = []
        self._closed = False
        self._password: str | None = None
        self._rights: set[str] = set()
        self._lock = threading.Lock()

    def exists(self) -> bool:
        with self.glance() as db:
            return schema.is_set_up(db)

    def create(self, fill: Callable[[Connection], object]) -> bool:
        """Set up an empty database, whole or not at all. False if it has a gallery already."""
        with self.glance() as db:
            db.execute(f"BEGIN; SELECT pg_advisory_xact_lock({schema.TURN})")
            if schema.is_set_up(db):
                return False
            schema.set_up(db, self.address, self._form.version, fill)
            db.execute("COMMIT")
        return True

    def open(self, as_found: bool, progress: Progress) -> None:
        if not self.exists():
            raise Refusal(f"{self.address} is not a gallery: nothing has been enrolled there.")
        self.require("search")
        with self.glance() as db:
            version = db.version()
            self._form.refuse_newer(self.address, version)
            if version < self._form.version:
                if as_found or "own" not in self._rights:
                    raise Refusal(
                        f"The gallery {self.address} is in an earlier format. "
                        "Its owner must open it once with this version of Face Analyst."
                    )
                db.execute(_WRITING)
                migrate(db, self._form, progress)
                db.execute("COMMIT")

    @property
    def writable(self) -> bool:
        return "edit" in self._rights

    def require_writable(self) -> None:
        self.require("edit")

    def require(self, right: Right) -> None:
        if right not in self._rights:  # It may have been granted since.
            with self.glance() as db:
                self._rights = schema.rights(db)
        if right not in self._rights:
            raise Refusal(
                f"You may not {_IN_WORDS[right]} the gallery {self.address}. Its administrator "
                f"can give you the role {self.address.name}_{right}."
            )

    @contextmanager
    def glance(self) -> Iterator[ServerConnection]:
        db = self._take()
        with explained(self.address):
            try:
                yield db
            finally:
                self._hand_back(db)

    @contextmanager
    def read(self) -> Iterator[ServerConnection]:
        with self.glance() as db:
            db.execute("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield db
            db.execute("COMMIT")  # The driver forgets its prepared statements at a rollback.

    @contextmanager
    def write(self) -> Iterator[ServerConnection]:
        self.require_writable()
        with self.log() as db:
            yield db

    @contextmanager
    def log(self) -> Iterator[ServerConnection]:
        with self.glance() as db:
            *_, last = db.driver.execute(_WRITING).results()
            if last.fetchall()[0][0] != self._form.version:
                place = f"The gallery {self.address}"
                raise Refusal(f"{place} is in another format than this program's. Open it again.")
            yield db
            db.execute("COMMIT")

    def discard_old_pages(self) -> bool:
        return True

    def damage(self) -> list[str]:
        with self.glance() as db:
            return schema.missing_guards(db)

    def close(self) -> None:
        """Connections in use by other threads close when they are handed back."""
        with self._lock:
            self._closed = True
            while self._idle:
                self._idle.pop().driver.close()

    def _take(self) -> ServerConnection:
        with self._lock:
            if self._closed:
                raise Refusal(f"The gallery {self.address} has been closed.")
            while self._idle:
                if (db := self._idle.pop()).alive:
                    return db
                db.driver.close()
        try:
            return self._connect()
        except psycopg.Error as error:
            raise unreachable(self.address, error) from None

    def _connect(self) -> ServerConnection:
        """The keyring may ask to be unlocked, so it is tried only when a password is wanted."""
        try:
            return ServerConnection(self.address, self._password, database.PATIENCE)
        except psycopg.OperationalError as error:
            from analyst_app.storage.server.passwords import saved_password

            saved = saved_password(self.address) if wants_password(error) else None
            if saved in (None, self._password):
                raise
        self._password = saved
        return self._connect()

    def _hand_back(self, db: ServerConnection) -> None:
        status = psycopg.pq.TransactionStatus
        if db.driver.info.transaction_status in (status.INTRANS, status.INERROR):
            with suppress(psycopg.Error):
                db.execute("ROLLBACK")
        with self._lock:
            idle = db.driver.info.transaction_status == status.IDLE
            if idle and not self._closed and len(self._idle) < _KEPT_IDLE:
                self._idle.append(db)
            else:
                db.driver.close()
