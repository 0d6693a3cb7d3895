"""Changes to a gallery. Each is logged in the transaction that makes it."""

import secrets
import sqlite3
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks, Point
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import audit
from analyst_app.storage.database import Connection
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.records import (
    PendingEyes,
    Person,
    Photo,
    StoredReview,
    clean_name,
    folded,
    from_json,
    origin_json,
    sort_key,
    to_json,
)
from analyst_app.storage.gallery.schema import TABLE, RowKind, seal
from analyst_app.storage.gallery.templates import TemplateCache
from analyst_app.storage.stored import StoredLandmarks, plain

_SEVERAL = "; "


@dataclass(frozen=True)
class Marked:
    """A photo's points, with all that is made from them."""

    landmarks: Landmarks
    placed_by: str
    crop: crops.Crop
    templates: dict[Encoder, Array] = field(default_factory=dict)

    @classmethod
    def of(cls, face: Face, landmarks: Landmarks, placed_by: str) -> "Marked":
        return cls(landmarks, placed_by, crops.Crop.of(face))

    @staticmethod
    def encode(batch: Sequence["Marked"], encoders: Sequence[Encoder]) -> None:
        """Add templates, made from the stored crop so that a rebuilt cache holds the same."""
        faces = [marked.crop.face() for marked in batch]
        for encoder in encoders if faces else ():
            for marked, template in zip(batch, encoder.encode(faces), strict=True):
                marked.templates[encoder] = template


class Editor:
    """One transaction, from `Gallery.edit`."""

    def __init__(self, db: Connection, cache: TemplateCache) -> None:
        self._db = db
        self._cache = cache
        self._counts: Counter[str] = Counter()
        self._digest: str | None = None
        self._new: dict[int, Mapping[Encoder, Array]] = {}
        self._vacated: list[int] = []
        self.erased = False

    def add_photo(
        self,
        subject: str,
        details: Mapping[str, str],
        origin: Origin,
        state: Marked | PendingEyes | None,
    ) -> bool:
        """Enrol a photo, or finish it if it waits. False if it adds no photo and no face.

        With no `state`, only the details of a photo that is there already are added.
        """
        subject = clean_name(subject)
        known = find_photo(self._db, subject, origin.sha256, origin.record)
        if known:
            self.add_details(known.person_id, details)
            if known.review is None or not isinstance(state, Marked):
                return False
            self.place(known.id, state)
            return True
        if state is None:
            return False
        person = self._person_named(subject, details)
        row = {"person": person, "enrolled_as": subject, "sha256": origin.sha256}
        photo = self._insert("photo", **row, origin=origin_json(origin), **self._occupy(state))
        self._log("enroll", "photo", photo, of_person=person, **_points(state))
        return True

    def place(self, photo: int, marked: Marked) -> None:
        """Give a photo its eyes, or correct them."""
        self._vacate(self._row("photo", photo))
        self._update("photo", photo, **self._occupy(marked))
        self._log("place points", "photo", photo, **_points(marked))

    def save_click(self, photo: int, point: Point | None) -> None:
        """Keep the first eye of a waiting photo until the second is clicked."""
        if review := self._row("photo", photo)["review"]:
            clicked = replace(from_json(review, StoredReview), first_click=point)
            self._update("photo", photo, review=to_json(clicked))

    def relink(self, photo: int, origin: Origin) -> None:
        self._update("photo", photo, origin=origin_json(origin))
        self._log("relink", "photo", photo)

    def describe(self, person: int, subject: str, details: Mapping[str, str]) -> None:
        """Rename a person, or replace their details."""
        subject, before = clean_name(subject), Person.from_row(self._row("person", person))
        if self._id_of(subject) not in (None, person):
            raise Refusal(f"The gallery already has a person named “{subject}”.")
        if (subject, details) != (before.subject, before.details):
            self._update("person", person, **_description(subject, details))
            self._log("rename" if subject != before.subject else "edit details", "person", person)

    def add_details(self, person: int, details: Mapping[str, str]) -> None:
        """Where sources disagree about a person, every value is kept."""
        before = Person.from_row(self._row("person", person))
        merged = dict(before.details)
        for key, value in details.items():
            known = merged.get(key, "")
            if value and f"{_SEVERAL}{value}{_SEVERAL}" not in f"{_SEVERAL}{known}{_SEVERAL}":
                merged[key] = f"{known}{_SEVERAL}{value}" if known else value
        self.describe(person, before.subject, merged)

    def remove_person(self, person: int) -> None:
        self._row("person", person)
        query = "SELECT id FROM photos WHERE person = ?"
        for (photo,) in self._db.execute(query, [person]).fetchall():
            self.remove_photo(photo)

    def remove_photo(self, photo: int) -> None:
        """Erase a photo, and its person if it was their last."""
        row = self._row("photo", photo)
        self._vacate(row)
        self._db.execute("DELETE FROM photos WHERE id = ?", [photo])
        self._log("remove photo", "photo", photo)
        self.erased = True
        person = row["person"]
        if not self._db.execute("SELECT 1 FROM photos WHERE person = ?", [person]).fetchone():
            self._db.execute("DELETE FROM people WHERE id = ?", [person])
            self._counts["people"] -= 1
            self._log("remove person", "person", person)

    def finish(self) -> None:
        """Files change before the commit: if it never comes, their checksums give them away."""
        if self._vacated or self.erased:
            self._cache.erase(self._db, self._vacated)
        for encoder in {encoder for made in self._new.values() for encoder in made}:
            if all(encoder in made for made in self._new.values()):
                rows = np.stack([made[encoder] for made in self._new.values()])
                self._cache.file(encoder).store(self._db, min(self._new), rows)
        if self.erased:
            self._rewrite_names()
        if self._digest:
            self._db.execute(
                "UPDATE gallery SET people = people + ?, faces = faces + ?,"
                " waiting = waiting + ?, digest = ?",
                [*(self._counts[name] for name in ("people", "faces", "waiting")), self._digest],
            )

    def _rewrite_names(self) -> None:
        """Write the tables of names and paths afresh, so that their old pages are zeroed whole.

        `secure_delete` clears a deleted row, but not the copies that SQLite left in the unused
        part of other pages when it moved the row. VACUUM would do, but would copy every crop.
        """
        self._db.execute("PRAGMA cache_size = -64000")  # KiB: the indexes refill in random order.
        for table in TABLE.values():
            self._db.execute(f"CREATE TEMP TABLE kept AS SELECT * FROM {table}")
            self._db.execute(f"DELETE FROM {table}")
            self._db.execute(f"INSERT INTO {table} SELECT * FROM kept")
            self._db.execute("DROP TABLE kept")

    def _person_named(self, subject: str, details: Mapping[str, str]) -> int:
        if person := self._id_of(subject):
            self.add_details(person, details)
            return person
        person = self._insert("person", **_description(subject, details))
        self._counts["people"] += 1
        self._log("add person", "person", person)
        return person

    def _occupy(self, state: Marked | PendingEyes) -> dict[str, object]:
        """The columns of a photo that has this face, or waits for this reason."""
        if isinstance(state, PendingEyes):
            self._counts["waiting"] += 1
            return {"review": to_json(StoredReview.of(state))}
        self._counts["faces"] += 1
        slot = crops.append(self._db, state.crop)
        self._new[slot] = state.templates
        points = {
            "landmarks": to_json(StoredLandmarks.of(state.landmarks)),
            "placed_by": state.placed_by,
        }
        return {"slot": slot, "review": None, **points, **state.crop.columns()}

    def _vacate(self, photo: sqlite3.Row) -> None:
        self._counts["waiting" if photo["slot"] is None else "faces"] -= 1
        if photo["slot"] is not None:
            crops.wipe(self._db, photo["slot"])
            self._vacated.append(photo["slot"])

    def _id_of(self, subject: str) -> int | None:
        row = self._db.execute("SELECT id FROM people WHERE subject = ?", [subject]).fetchone()
        return int(row["id"]) if row else None

    def _row(self, kind: RowKind, number: int) -> sqlite3.Row:
        rows = self._db.execute(f"SELECT * FROM {TABLE[kind]} WHERE id = ?", [number])
        return required(rows, kind)

    def _insert(self, kind: RowKind, **columns: object) -> int:
        columns["salt"] = secrets.token_hex(16)
        names, places = ", ".join(columns), ", ".join(f":{name}" for name in columns)
        added = self._db.execute(f"INSERT INTO {TABLE[kind]} ({names}) VALUES ({places})", columns)
        return added.lastrowid or 0

    def _update(self, kind: RowKind, number: int, **columns: object) -> None:
        changes = ", ".join(f"{name} = ?" for name in columns)
        values = [*columns.values(), number]
        self._db.execute(f"UPDATE {TABLE[kind]} SET {changes} WHERE id = ?", values)

    def _log(self, action: str, kind: RowKind, number: int, **data: object) -> None:
        entry = {kind: number, **data, "seal": seal(self._db, kind, number)}
        self._digest = audit.append(self._db, action, entry).hash


def find_photo(db: Connection, subject: str, sha256: str, record: int | None) -> Photo | None:
    """The same picture of the same person, under their present name or the one first given."""
    query = f"{Photo.QUERY} WHERE sha256 = ? AND ? IN (subject, enrolled_as)"
    photos = map(Photo.from_row, db.execute(query, (sha256, subject)).fetchall())
    return next((photo for photo in photos if photo.origin.record == record), None)


def required(rows: sqlite3.Cursor, kind: RowKind) -> sqlite3.Row:
    row: sqlite3.Row | None = rows.fetchone()
    if row is None:
        raise Refusal(f"That {kind} is no longer in the gallery.")
    return row


def _description(subject: str, details: Mapping[str, str]) -> dict[str, str]:
    return {
        "subject": subject,
        "details": to_json(dict(details)),
        "sort_key": sort_key(subject),
        "words": folded("\n".join([subject, *details.values()])),
    }


def _points(state: Marked | PendingEyes) -> dict[str, Any]:
    if isinstance(state, PendingEyes):
        return {"waits_for": "review"}
    points = plain(StoredLandmarks.of(state.landmarks))
    return {"points": points, "placed_by": state.placed_by}
