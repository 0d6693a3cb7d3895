"""Whether a gallery's records, photos and crops are the ones that its log accounts for."""

import hashlib
from collections.abc import Iterator
from dataclasses import astuple

from analyst_app.base.progress import Progress
from analyst_app.storage import audit, sql
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.gallery.crops import face_key
from analyst_app.storage.gallery.records import RowKind, read_header, read_state
from analyst_app.storage.gallery.seals import SEALED, seal
from analyst_app.storage.gallery.searches import redactions

_REPORT_EVERY = 1000


def problems_of(database: Transactions, progress: Progress) -> list[str]:
    with database.read() as db:
        problems = audit.verify(db, redactions(db))
        seals, model = _replay(db, progress)
        for kind, logged in seals.items():
            problems += _unsealed(db, kind, logged)
        if model != read_header(db)["model"]:
            problems.append("The gallery's generic model is not the one that its log names.")
        problems += (
            f"Photo {photo} has been changed: its person is not its record's."
            for photo in db.column(sql.gallery.MISFILED)
        )
        return [*problems, *_altered_crops(db, progress), *_miscounts(db)]


def _replay(db: Connection, progress: Progress) -> tuple[dict[RowKind, dict[int, str]], str | None]:
    """The last seal that the log gives for each row, and the last model that it names."""
    seals: dict[RowKind, dict[int, str]] = {kind: {} for kind in SEALED}
    model, head = None, audit.head(db)
    for event in audit.events(db):
        if head and event.number % _REPORT_EVERY == 0:
            progress("Checking the log", event.number, head.number)
        data = event.data if event.intact else {}
        if event.action == "change model":
            model = data.get("model")
        seals["probe"].update(data.get("probes", ()))
        if "seal" in data:
            # Format 1 sealed a "person", who is now the record of that number.
            kind = next((kind for kind in seals if kind in data), None)
            seals[kind or "record"][data.get(kind or "person", 0)] = data["seal"]
    return seals, model


def _unsealed(db: Connection, kind: RowKind, logged: dict[int, str]) -> Iterator[str]:
    for row in db.stream(sql.gallery.EVERY[kind]):
        name, expected = f"{kind.title()} {row['id']}", logged.pop(row["id"], None)
        if expected is None:
            yield f"{name} is in the gallery, but the log does not account for it."
        elif expected != seal(kind, row):
            yield f"{name} has been changed since the log last recorded it."
    for number in (number for number, expected in logged.items() if expected):
        yield f"{kind.title()} {number} is gone from the gallery, but the log has no removal."


def _altered_crops(db: Connection, progress: Progress) -> Iterator[str]:
    total = read_state(db).faces
    for done, row in enumerate(db.stream(sql.gallery.CROPS)):
        if done % _REPORT_EVERY == 0:
            progress("Checking faces", done, total)
        found = hashlib.sha256(row["image"] if isinstance(row["image"], bytes) else b"").hexdigest()
        if (found, face_key(found)) != (row["crop_sha256"], row["face_key"]):
            yield f"The stored face of photo {row['id']} does not match its hash."


def _miscounts(db: Connection) -> Iterator[str]:
    if tuple(db.run(sql.gallery.COUNTS).fetchone()) != astuple(read_state(db))[:3]:
        yield "The gallery's counts of people and photos do not match what it holds."
