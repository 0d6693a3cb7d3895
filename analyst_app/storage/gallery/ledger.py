"""The rows that one transaction changes. Each is sealed in the log, and the counts keep step."""

import secrets
from collections import Counter
from typing import Any

from analyst_app.storage import audit, sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery.people.booking import Booking, name_key, sort_key
from analyst_app.storage.gallery.records import RowKind, from_json, read_header, required, to_json
from analyst_app.storage.gallery.seals import seal

UID_PREFIX = "FA-"
"""Keeps a spreadsheet from reading a person's id as a number."""
RECORD_ADDED, RECORD_MOVED, PHOTO_MOVED = "add record", "move record", "move photo"


class Ledger:
    def __init__(self, db: Connection) -> None:
        self.db = db
        self.counts: Counter[str] = Counter()
        self._digest: str | None = None

    def row(self, kind: RowKind, number: int) -> Row:
        return required(self.db.row(sql.gallery.ROW[kind], id=int(number)), kind)

    def insert(self, kind: RowKind, **columns: object) -> int:
        fresh: dict[str, object] = {"salt": secrets.token_hex(16)}
        if kind == "person":
            fresh = {}
            self.counts["people"] += 1
        return int(self.db.value(sql.gallery.INSERT[kind], **fresh | columns))

    def update(self, kind: RowKind, number: int, **columns: object) -> None:
        self.db.run(sql.gallery.UPDATE[kind], row=number, **columns)

    def delete(self, action: str, kind: RowKind, number: int, **data: object) -> None:
        self.db.run(sql.gallery.DELETE[kind], id=number)
        self.log(action, kind, number, **data)

    def log(self, action: str, kind: RowKind, number: int, /, **data: object) -> None:
        row = self.db.row(sql.gallery.ROW[kind], id=number)
        event = audit.append(
            self.db, action, {kind: number, **data, "seal": row and seal(kind, row)}
        )
        if kind in ("record", "photo"):
            self._digest = event.hash

    def finish(self) -> None:
        if self._digest:
            state = read_header(self.db)
            counts = {name: state[name] + more for name, more in self.counts.items()}
            self.db.run(sql.gallery.SET_STATE, digest=self._digest, **counts)

    def add_person(self, name: str, office_id: str = "") -> int:
        """For a record that is about to be filed under them."""
        uid = UID_PREFIX + secrets.token_hex(8)
        return self.insert("person", uid=uid, **person_columns([name], office_id or uid))

    def add_record(self, booking: Booking, person: int, settled: bool) -> int:
        record = self.insert("record", person=person, settled=settled, **record_columns(booking))
        self.log(RECORD_ADDED, "record", record, person=person)
        return record

    def records_of(self, person: int) -> list[Row]:
        return self.db.run(sql.gallery.RECORDS_OF, person=person).fetchall()

    def move_record(self, record: int, person: int, **columns: object) -> None:
        self.update("record", record, person=person, **columns)
        self.db.run(sql.gallery.FOLLOW_RECORD, moved=record, person=person)
        self.log(RECORD_MOVED, "record", record, person=person)

    def move_photo(self, photo: int, record: int) -> None:
        person = self.row("record", record)["person"]
        self.update("photo", photo, record=record, person=person)
        self.log(PHOTO_MOVED, "photo", photo, to_record=record, of_person=person)

    def drop_if_empty(self, record: int) -> bool:
        empty = not self.db.row(sql.gallery.PHOTOS_IN_RECORD, record=record)
        if empty:
            self.delete(
                "remove record", "record", record, person=self.row("record", record)["person"]
            )
        return empty

    def refresh(self, person: int, leaving: str = "merge person") -> None:
        """Make a person's names and id follow their records. With no record left, they go."""
        records, before = self.records_of(person), self.row("person", person)
        if not records:
            self.db.run(sql.gallery.DELETE["person"], id=person)
            self.db.run(sql.gallery.FORGET_DISMISSALS, person=person)
            self.counts["people"] -= 1
            audit.append(self.db, leaving, {"person": person})
            return
        first = name_key(from_json(before["names"], list[str])[0])
        names: dict[str, str] = {}
        for record in sorted(records, key=lambda record: record["name_key"] != first):
            names.setdefault(record["name_key"], record["name"])
        ids = [record["office_id"] for record in records if record["office_id"]] or [before["uid"]]
        identifier = before["identifier"] if before["identifier"] in ids else ids[0]
        self.update("person", person, **person_columns(list(names.values()), identifier))


def person_columns(names: list[str], identifier: str) -> dict[str, Any]:
    return {"identifier": identifier, "names": to_json(names), "sort_key": sort_key(names[0])}


def record_columns(booking: Booking) -> dict[str, Any]:
    return {
        "name": booking.name,
        "details": to_json(dict(booking.details)),
        "office_id": booking.office_id,
        "stands_alone": booking.stands_alone,
        "source": booking.source,
        **booking.lookups,
    }


def booking_of(row: Row) -> Booking:
    """From a record's row, or from a photo's with its record."""
    details = from_json(row["details"], dict[str, str])
    return Booking(row["name"], details, row["office_id"], bool(row["stands_alone"]), row["source"])
