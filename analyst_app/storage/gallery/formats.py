"""The gallery's format, and how the earlier one becomes it.

A step has SQL of its own: it must make the same tables for good, whatever today's have become.
"""

import secrets
from collections import Counter
from itertools import combinations
from typing import Any

from analyst_app import __version__
from analyst_app.base.progress import Progress
from analyst_app.evidence.lists.columns import PERSON_ID, is_id, title_key
from analyst_app.storage import audit, sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery.crops import face_key
from analyst_app.storage.gallery.details.values import JOINED
from analyst_app.storage.gallery.ledger import UID_PREFIX
from analyst_app.storage.gallery.people.booking import Booking, name_key
from analyst_app.storage.gallery.people.namesakes import same_birth
from analyst_app.storage.gallery.records import from_json, to_json
from analyst_app.storage.migration import Format
from analyst_app.storage.sqlite import FileConnection

DATABASE = "gallery.db"
TEMPLATES = "templates"
_MIGRATING = "Converting the gallery to the current format"

_TABLES_2 = """
ALTER TABLE main.people RENAME TO people_1;
DROP INDEX main.people_in_order;
DROP INDEX main.photos_by_person;
DROP INDEX main.photos_by_slot;
ALTER TABLE main.gallery ADD COLUMN uid TEXT NOT NULL DEFAULT '';
ALTER TABLE main.gallery ADD COLUMN format_1_entries INTEGER NOT NULL DEFAULT 0;
ALTER TABLE main.photos RENAME COLUMN person TO record;
ALTER TABLE main.photos ADD COLUMN person INTEGER NOT NULL DEFAULT 0;
ALTER TABLE main.photos ADD COLUMN listed_as TEXT;
ALTER TABLE main.photos ADD COLUMN face_key BIGINT;
UPDATE photos SET person = record;
CREATE INDEX photos_by_record ON photos (record);
CREATE TABLE people (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL, identifier TEXT NOT NULL,
    names TEXT NOT NULL, sort_key TEXT NOT NULL, doubt TEXT
);
CREATE TABLE records (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, person INTEGER NOT NULL, name TEXT NOT NULL,
    details TEXT NOT NULL, office_id TEXT NOT NULL, source TEXT NOT NULL, salt TEXT NOT NULL,
    settled BOOLEAN NOT NULL, stands_alone BOOLEAN NOT NULL, name_key TEXT NOT NULL,
    born TEXT NOT NULL, sex TEXT NOT NULL, words TEXT NOT NULL, content_key TEXT NOT NULL
);
CREATE TABLE probes (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, sha256 TEXT NOT NULL, salt TEXT NOT NULL
);
CREATE TABLE changes (
    id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, action TEXT NOT NULL, people TEXT NOT NULL,
    earlier TEXT NOT NULL, salt TEXT NOT NULL
);
CREATE TABLE dismissals (
    person INTEGER NOT NULL, other INTEGER NOT NULL, photos BIGINT NOT NULL,
    PRIMARY KEY (person, other)
);
INSERT INTO main.sqlite_sequence SELECT 'people', seq FROM sqlite_sequence WHERE name = 'people_1';
INSERT INTO main.sqlite_sequence SELECT 'records', seq FROM sqlite_sequence WHERE name = 'people_1'
"""
_INDEXES_2 = """
CREATE UNIQUE INDEX people_by_uid ON people (uid);
CREATE INDEX people_in_order ON people (sort_key, id);
CREATE INDEX people_in_doubt ON people (sort_key) WHERE doubt IS NOT NULL;
CREATE INDEX records_by_person ON records (person, content_key);
CREATE INDEX records_by_name ON records (name_key, settled, stands_alone, born, sex, person);
CREATE INDEX records_by_office_id ON records (office_id);
CREATE INDEX photos_by_slot ON photos (slot, person, face_key);
CREATE INDEX probes_by_content ON probes (sha256);
CREATE INDEX dismissals_by_other ON dismissals (other);
DROP TABLE people_1
"""
_PERSON_2 = "INSERT INTO people VALUES (:id, :uid, :identifier, :names, :sort_key, :doubt)"
_RECORD_2 = """
INSERT INTO records VALUES (
    :id, :id, :subject, :details, :office_id, '', :salt, :settled, 0, :name_key, :born, :sex,
    :words, :content_key
)"""


def begin(db: Connection) -> None:
    """Fill a new gallery's tables."""
    uid = secrets.token_hex(16)
    event = audit.append(db, "create gallery", {"software": __version__, "uid": uid})
    empty = dict.fromkeys(("people", "faces", "waiting", "format_1_entries"), 0)
    db.run(sql.gallery.BEGIN, **empty, digest=event.hash, uid=uid)


def _to_format_2(db: Connection, progress: Progress) -> None:
    """Each person becomes a person with one record, both under the old number.

    Nothing is sealed anew, so whatever was altered before still shows. The new ids are derived and
    not drawn, so that a read-only copy has the same ones each time that it is opened.
    """
    assert isinstance(db, FileConnection)  # No server ever held format 1.
    progress(_MIGRATING, 0, 0)
    db.execute("PRAGMA cache_size = -64000")
    for statement in _TABLES_2.split(";"):
        db.execute(statement)
    db.create_function("face_key", 1, face_key)
    db.execute("UPDATE photos SET face_key = face_key(crop_sha256) WHERE slot IS NOT NULL")
    names = Counter(name_key(name) for (name,) in db.execute("SELECT subject FROM people_1"))
    photos = "SELECT count(*) FROM photos WHERE record = people_1.id"
    total = names.total()
    taken: set[str] = set()
    for done, old in enumerate(db.execute(f"SELECT *, ({photos}) AS photos FROM people_1")):
        progress(_MIGRATING, done, total)
        columns = _person_2(old, names, taken)
        taken.add(columns["office_id"])
        db.execute(_PERSON_2, columns)
        db.execute(_RECORD_2, columns)
    for statement in _INDEXES_2.split(";"):
        db.execute(statement)
    # The first seal is the first thing in the log that no other gallery can share.
    sealed = """SELECT hash FROM log WHERE content LIKE '%"seal"%' ORDER BY number LIMIT 1"""
    db.execute(
        f"UPDATE gallery SET uid = substr(coalesce(({sealed}), digest), 1, 32),"
        " format_1_entries = (SELECT coalesce(max(number), 0) FROM log)"
    )


def _person_2(old: Row, names: Counter[str], taken: set[str]) -> dict[str, Any]:
    """An id never stands for two people, so one that is `taken` stays a mere detail."""
    details = from_json(old["details"], dict[str, str])
    ids = _listed_ids(details)
    usable = len(ids) == 1 and ids[0] == name_key(ids[0]) and ids[0] not in taken
    booking = Booking(old["subject"], details, ids[0] if usable else "")
    uid = UID_PREFIX + audit.fingerprint(("uid", old["id"], old["salt"]))[:16]
    doubt = _doubt(booking, ids) if old["photos"] > 1 else None
    return {
        **dict(old),
        **booking.lookups,
        "uid": uid,
        "office_id": booking.office_id,
        "identifier": booking.office_id or uid,
        "names": to_json([booking.name]),
        "doubt": doubt,
        # People whose names differ only in spacing were two, and stay two.
        "settled": bool(ids or doubt) or names[booking.name_key] > 1,
    }


def _listed_ids(details: dict[str, str]) -> list[str]:
    """Format 1 kept a list's `person_id` column as a detail."""
    cells = (value for title, value in details.items() if title_key(title) == title_key(PERSON_ID))
    return [each for cell in cells for each in cell.split(JOINED) if is_id(each)]


def _doubt(booking: Booking, ids: list[str]) -> str | None:
    """Why details that format 1 joined may be those of several people."""
    joined = [title for title, value in booking.details.items() if JOINED in value]
    claim = booking.claim()
    if not all(same_birth(*pair) for pair in combinations(claim.births, 2)):
        return "Rows with different dates of birth were joined under this name."
    if len(claim.sexes) > 1:
        return "Rows with different sexes were joined under this name."
    if len(ids) > 1:
        return "Rows with different ids were joined under this name."
    if joined and not (claim.births or ids):
        return f"Rows that differ in “{joined[0]}” were joined, with no date of birth to compare."
    return None


FORMAT = Format("gallery", b"FAga", (_to_format_2,), bulky=("log", "crops", "template_blocks"))
