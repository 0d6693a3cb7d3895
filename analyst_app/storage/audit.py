"""The append-only log of a gallery or a case. Each entry's hash covers the entry before it."""

import getpass
import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from sqlite3 import Connection
from typing import Any

SCHEMA = """
CREATE TABLE log (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    time TEXT NOT NULL,
    user TEXT NOT NULL,
    action TEXT NOT NULL,
    content TEXT NOT NULL,
    previous TEXT NOT NULL,
    hash TEXT NOT NULL
);
"""
START = "0" * 64
"""What the first entry has in place of a previous hash."""


@dataclass(frozen=True)
class Event:
    """One entry. Its fields are plain JSON values, so `asdict` and `Event(**fields)` carry it."""

    number: int
    time: str
    """UTC, in ISO 8601."""
    user: str
    """The account that ran the program."""
    action: str
    content: str
    """The JSON text that was hashed."""
    previous: str
    hash: str

    @property
    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = json.loads(self.content)
        return data

    @property
    def intact(self) -> bool:
        fields = (self.number, self.time, self.user, self.action, self.content, self.previous)
        return self.hash == fingerprint(fields)


def fingerprint(values: Iterable[object]) -> str:
    """The SHA-256 of plain values, written as a compact JSON array."""
    text = json.dumps(list(values), separators=(",", ":"), default=repr)
    return hashlib.sha256(text.encode()).hexdigest()


def append(db: Connection, action: str, data: Mapping[str, object]) -> Event:
    """Add an entry, in the transaction of the change that it records."""
    last = head(db)
    fields = (
        _issued(db) + 1,
        datetime.now(UTC).isoformat(timespec="seconds"),
        _user(),
        action,
        json.dumps(data, separators=(",", ":")),
        last.hash if last else START,
    )
    row = (*fields, fingerprint(fields))
    db.execute("INSERT INTO log VALUES (?, ?, ?, ?, ?, ?, ?)", row)
    return Event(*row)


def head(db: Connection) -> Event | None:
    """The newest entry, whose hash stands for the whole log."""
    return next(iter(latest(db, 1)), None)


def latest(db: Connection, count: int) -> list[Event]:
    """The last entries, newest first."""
    return [Event(*row) for row in db.execute("SELECT * FROM log ORDER BY 1 DESC LIMIT ?", [count])]


def events(db: Connection, after: int = 0) -> Iterator[Event]:
    rows = db.execute("SELECT * FROM log WHERE number > ? ORDER BY number", [after])
    return (Event(*row) for row in rows)


def verify(db: Connection) -> list[str]:
    return check(events(db), _issued(db))


def check(entries: Iterable[Event], expected: int = 0) -> list[str]:
    """A sentence for each changed, missing or misplaced entry, of at least `expected` entries."""
    problems = []
    seen: set[int] = set()
    number, previous = 0, START
    for event in entries:
        name = f"Log entry {event.number} ({event.action})"
        if event.number in seen:
            problems.append(f"{name} appears twice.")
        elif event.number < number:
            problems.append(f"{name} is out of order: it comes after entry {number}.")
        elif not event.intact:
            problems.append(f"{name} has been changed or moved: it does not match its hash.")
        elif event.number == number + 1 and event.previous != previous:
            problems.append(f"{name} does not follow entry {number}, which has been replaced.")
        seen.add(event.number)
        number, previous = event.number, event.hash
    return problems + list(_gaps(seen, max(expected, 1)))


def _gaps(numbers: set[int], expected: int) -> Iterator[str]:
    before = 0
    for number in sorted(numbers | {max(expected, *numbers, 0) + 1}):
        if number == before + 2:
            yield f"Log entry {before + 1} is missing."
        elif number > before + 2:
            yield f"Log entries {before + 1} to {number - 1} are missing."
        before = number


def _issued(db: Connection) -> int:
    """SQLite remembers the highest number given out, so a deleted last entry leaves a gap."""
    row = db.execute("SELECT seq FROM sqlite_sequence WHERE name = 'log'").fetchone()
    return int(row[0]) if row else 0


@cache
def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under an account with no name.
        return "unknown"
