"""The gallery's database, format 1."""

from typing import Literal

from analyst_app.storage import audit
from analyst_app.storage.database import Connection
from analyst_app.storage.migration import Format

DATABASE = "gallery.db"
TEMPLATES = "templates"

_TABLES = """
CREATE TABLE gallery (  -- One row, so that opening never counts anything.
    people INTEGER NOT NULL,
    faces INTEGER NOT NULL,
    waiting INTEGER NOT NULL,
    digest TEXT NOT NULL,  -- The hash of the last log entry that changed the gallery.
    model TEXT  -- The SHA-256 of its own generic model; NULL for the shipped one.
);
CREATE TABLE people (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    subject TEXT NOT NULL UNIQUE,
    details TEXT NOT NULL,
    sort_key TEXT NOT NULL,
    words TEXT NOT NULL,  -- Name and details, folded for the filter.
    salt TEXT NOT NULL
);
CREATE INDEX people_in_order ON people (sort_key);
CREATE TABLE photos (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    person INTEGER NOT NULL,
    enrolled_as TEXT NOT NULL,  -- So that a renamed person's photo is not enrolled again.
    sha256 TEXT NOT NULL,
    origin TEXT NOT NULL,
    landmarks TEXT,
    placed_by TEXT,
    review TEXT,  -- Why it waits for eyes, and the points so far.
    slot INTEGER,  -- Its row in `crops` and in every template file; NULL while it waits.
    geometry TEXT,
    crop_sha256 TEXT,
    salt TEXT NOT NULL
);
CREATE INDEX photos_by_person ON photos (person);
CREATE INDEX photos_by_content ON photos (sha256);
CREATE INDEX photos_by_slot ON photos (slot, person);
CREATE TABLE crops (slot INTEGER PRIMARY KEY, image BLOB NOT NULL);
CREATE TABLE template_blocks (
    file TEXT NOT NULL,
    block INTEGER NOT NULL,
    width INTEGER NOT NULL,
    filled INTEGER NOT NULL,
    crc32 INTEGER NOT NULL,
    PRIMARY KEY (file, block)
) WITHOUT ROWID;
"""
FORMAT = Format("gallery", b"FAga", _TABLES + audit.SCHEMA, bulky=("log", "crops"))

RowKind = Literal["person", "photo"]
TABLE: dict[RowKind, str] = {"person": "people", "photo": "photos"}
SEALED: dict[RowKind, str] = {
    "person": "salt, subject, details",
    "photo": "salt, person, sha256, origin, landmarks, placed_by, slot, geometry, crop_sha256",
}


def seal(db: Connection, kind: RowKind, number: int) -> str | None:
    """What the log says of a row in place of its content; None once the row is gone.

    It shows whether the row was altered, and says nothing once the row's random salt is erased.
    """
    row = db.execute(f"SELECT {SEALED[kind]} FROM {TABLE[kind]} WHERE id = ?", [number]).fetchone()
    return audit.fingerprint(row) if row else None
