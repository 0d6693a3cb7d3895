"""Whether a gallery's people, photos and crops are the ones that its log accounts for."""

import hashlib
from collections.abc import Iterator
from dataclasses import astuple

from analyst_app.base.progress import Progress
from analyst_app.storage import audit
from analyst_app.storage.database import Connection, Database
from analyst_app.storage.gallery.schema import SEALED, TABLE, RowKind
from analyst_app.storage.gallery.snapshot import read_state

_REPORT_EVERY = 1000


def problems_of(database: Database, progress: Progress) -> list[str]:
    with database.read() as db:
        problems = audit.verify(db)
        seals, model = _replay(db, progress)
        for kind, logged in seals.items():
            problems += _unsealed(db, kind, logged)
        if model != db.execute("SELECT model FROM gallery").fetchone()[0]:
            problems.append("The gallery's generic model is not the one that its log names.")
        return [*problems, *_altered_crops(db, progress), *_miscounts(db)]


def _replay(db: Connection, progress: Progress) -> tuple[dict[RowKind, dict[int, str]], str | None]:
    """The last seal that the log gives for each row, and the last model that it names."""
    seals: dict[RowKind, dict[int, str]] = {kind: {} for kind in TABLE}
    model, head = None, audit.head(db)
    for event in audit.events(db):
        if head and event.number % _REPORT_EVERY == 0:
            progress("Checking the log", event.number, head.number)
        data = event.data if event.intact else {}
        if event.action == "change model":
            model = data.get("model")
        for kind in seals:
            if kind in data and "seal" in data:
                seals[kind][data[kind]] = data["seal"]
    return seals, model


def _unsealed(db: Connection, kind: RowKind, logged: dict[int, str]) -> Iterator[str]:
    for number, *sealed in db.execute(f"SELECT id, {SEALED[kind]} FROM {TABLE[kind]}"):
        seal = logged.pop(number, None)
        if seal is None:
            yield f"{kind.title()} {number} is in the gallery, but the log does not account for it."
        elif seal != audit.fingerprint(sealed):
            yield f"{kind.title()} {number} has been changed since the log last recorded it."
    for number in (number for number, seal in logged.items() if seal):
        yield f"{kind.title()} {number} is gone from the gallery, but the log has no removal."


def _altered_crops(db: Connection, progress: Progress) -> Iterator[str]:
    total = read_state(db).faces
    query = "SELECT id, crop_sha256, CAST(image AS BLOB) FROM photos LEFT JOIN crops USING (slot)"
    for done, (photo, sha256, image) in enumerate(db.execute(f"{query} WHERE photos.slot >= 0")):
        if done % _REPORT_EVERY == 0:
            progress("Checking faces", done, total)
        if hashlib.sha256(image or b"").hexdigest() != sha256:
            yield f"The stored face of photo {photo} does not match its hash."


def _miscounts(db: Connection) -> Iterator[str]:
    counted = db.execute(
        "SELECT (SELECT count(*) FROM people), count(slot), count(*) - count(slot) FROM photos"
    ).fetchone()
    if tuple(counted) != astuple(read_state(db))[:3]:
        yield "The gallery's counts of people and photos do not match what it holds."
