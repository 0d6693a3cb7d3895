"""The append-only log of a gallery or a case. Each entry's hash covers the entry before it."""

import getpass
import hashlib
import json
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from typing import Any

from analyst_app.storage import sql
from analyst_app.storage.connection import Connection

START = "0" * 64
"""What the first entry has in place of a previous hash."""
_REDACTED = "redact entry"
_SHA256 = re.compile("[0-9a-f]{64}")
_BLANKED = "erased".ljust(64, "-")
"""As long as a hash, so that the entry is overwritten where it lies."""
_NONE: Mapping[int, str] = {}


@dataclass(frozen=True)
class Event:
    """One entry. Its fields are plain JSON values, so `asdict` and `Event(**fields)` carry it."""

    number: int
    time: str
    """UTC, in ISO 8601."""
    user: str
    """The account that ran the program or, on a server, the user whom it authenticated."""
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

    def sound(self, redactions: Mapping[int, str]) -> bool:
        """Intact, or exactly as a logged redaction left it."""
        return self.intact or redactions.get(self.number) == fingerprint(vars(self).values())


def fingerprint(values: Iterable[object]) -> str:
    """The SHA-256 of plain values, written as a compact JSON array."""
    text = json.dumps(list(values), separators=(",", ":"), default=repr)
    return hashlib.sha256(text.encode()).hexdigest()


def append(db: Connection, action: str, data: Mapping[str, object]) -> Event:
    """Add an entry, in the transaction of the change that it records."""
    content = json.dumps(data, separators=(",", ":"))
    if db.keeps_log:
        return Event(*db.run(sql.log.ASK_TO_APPEND, action=action, content=content).fetchone())
    last = head(db)
    fields = (
        db.highest_issued("log") + 1,
        datetime.now(UTC).isoformat(timespec="seconds"),
        _user(),
        action,
        content,
        last.hash if last else START,
    )
    event = Event(*fields, fingerprint(fields))
    db.run(sql.log.APPEND, **vars(event))
    return event


def head(db: Connection) -> Event | None:
    """The newest entry, whose hash stands for the whole log."""
    return next(iter(latest(db, 1)), None)


def latest(db: Connection, count: int) -> list[Event]:
    """The last entries, newest first."""
    return [Event(*row) for row in db.run(sql.log.LATEST, count=count)]


def latest_like(db: Connection, actions: tuple[str, str], pattern: str) -> Event | None:
    """The newest entry of either action whose content matches an SQL pattern."""
    action, other = actions
    row = db.row(sql.log.LATEST_LIKE, action=action, other=other, pattern=pattern, count=1)
    return Event(*row) if row else None


def events(db: Connection, after: int = 0) -> Iterator[Event]:
    return (Event(*row) for row in db.stream(sql.log.AFTER, after=after))


def of_action(db: Connection, action: str, first: int, last: int) -> list[Event]:
    return [Event(*row) for row in db.run(sql.log.OF_ACTION, action=action, first=first, last=last)]


def redact(db: Connection, event: Event, content: str, earlier: Mapping[int, str]) -> None:
    """Replace an entry's content. It keeps its hash, so the chain and its past heads still hold.

    A new entry vouches for what is left, unless the old one had been altered before.
    """
    redaction = sql.log.ASK_TO_REDACT if db.keeps_log else sql.log.REDACT
    db.run(redaction, entry=event.number, content=content)
    if event.sound(earlier):
        left = fingerprint(vars(replace(event, content=content)).values())
        append(db, _REDACTED, {"entry": event.number, "left": left})


def blank_hashes(
    db: Connection, entries: Iterable[Event], erased: Container[str], earlier: Mapping[int, str]
) -> None:
    """Redact whichever of these entries hold the SHA-256 of an erased file."""
    for event in entries:
        content = _SHA256.sub(
            lambda hash: _BLANKED if hash[0] in erased else hash[0], event.content
        )
        if content != event.content:
            redact(db, event, content, earlier)


def redactions(db: Connection, after: int) -> dict[int, str]:
    """What later entries vouch for, by the number of the entry that was redacted."""
    found = of_action(db, _REDACTED, after + 1, db.highest_issued("log"))
    return {each.data["entry"]: each.data["left"] for each in found if each.intact}


def verify(db: Connection, redacted: Mapping[int, str] = _NONE) -> list[str]:
    return check(events(db), db.highest_issued("log"), redacted)


def check(
    entries: Iterable[Event], expected: int = 0, redacted: Mapping[int, str] = _NONE
) -> list[str]:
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
        elif not event.sound(redacted):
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


@cache
def _user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under an account with no name.
        return "unknown"
