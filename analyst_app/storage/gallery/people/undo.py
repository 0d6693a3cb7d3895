"""Keep people as they were before a change, and put them back."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

from analyst_app.base.errors import Refusal
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery.ledger import Ledger
from analyst_app.storage.gallery.people.namesakes import Claim
from analyst_app.storage.gallery.records import Change, RowKind, from_json, to_json
from analyst_app.storage.stored import Stored

Columns = dict[str, Any]


class Earlier(Stored, frozen=True):
    """The rows of the people whom a change involves."""

    people: list[Columns]
    records: list[Columns]
    photos: list[tuple[int, int]]
    """Each photo's id and its record's."""
    dismissals: list[tuple[int, int, int]]


def changes(db: Connection, count: int | None = None) -> list[Change]:
    """Those that still stand and can be undone in their turn, newest first."""
    rows = db.run(sql.gallery.LATEST_CHANGES, count=count) if count else db.run(sql.gallery.CHANGES)
    return [Change(id, action, from_json(people, tuple[int, ...])) for id, action, people in rows]


class Undo:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db = ledger, ledger.db

    @contextmanager
    def recording(self, action: str, people: list[int]) -> Iterator[None]:
        """Around a change to these people. Append to the list anyone whom it creates."""
        earlier = self._copy(people)
        for person in people:
            self._db.run(sql.gallery.SETTLE, whose=person)
        yield
        columns = {"people": to_json(people), "earlier": to_json(earlier)}
        change = self._ledger.insert("change", action=action, **columns)
        self._ledger.log(action, "change", change, person=people[0], people=people)

    def undo(self, number: int | None = None) -> Change:
        """Reverse a change; by default the latest."""
        standing = changes(self._db)
        change = next((each for each in standing if number in (None, each.id)), None)
        if change is None:
            raise Refusal(
                "That change can no longer be undone." if number else "There is nothing to undo."
            )
        for later in standing[: standing.index(change)]:
            if not set(later.people).isdisjoint(change.people):
                raise Refusal(f"Undo the later change to the same person first: {later.action}.")
        earlier = from_json(self._ledger.row("change", change.id)["earlier"], Earlier)
        self._restore(earlier)
        self._sort_out_newcomers(change, {record["id"] for record in earlier.records})
        others = self._reclaim_ids(earlier) - set(change.people)
        for person in (*change.people, *sorted(others)):
            self._ledger.refresh(person)
        self._ledger.delete("undo", "change", change.id, person=change.people[0], of=change.action)
        self.forget(others)
        return change

    def forget(self, people: Collection[int]) -> None:
        """Drop what is kept of these people, and of all whom a change has linked to them."""
        linked, standing = set(people), changes(self._db)
        while found := [each for each in standing if not linked.isdisjoint(each.people)]:
            for change in found:
                linked.update(change.people)
                standing.remove(change)
                self._ledger.delete("end undo", "change", change.id)

    def _copy(self, people: list[int]) -> Earlier:
        def rows(statement: Any) -> list[Row]:
            return [row for person in people for row in self._db.run(statement, person=person)]

        return Earlier(
            [dict(self._ledger.row("person", person)) for person in people],
            [dict(row) for row in rows(sql.gallery.RECORDS_OF)],
            [(row["id"], row["record"]) for row in rows(sql.gallery.PHOTOS_OF)],
            sorted({tuple(row) for row in rows(sql.gallery.DISMISSALS_OF)}),
        )

    def _restore(self, earlier: Earlier) -> None:
        for person in earlier.people:
            self._put_back("person", person)
            self._db.run(sql.gallery.FORGET_DISMISSALS, person=person["id"])
        for record in earlier.records:
            if self._put_back("record", record):
                self._db.run(sql.gallery.FOLLOW_RECORD, moved=record["id"], person=record["person"])
                self._ledger.log("restore record", "record", record["id"], person=record["person"])
        for photo, record_id in earlier.photos:
            if self._ledger.row("photo", photo)["record"] != record_id:
                self._ledger.move_photo(photo, record_id)
        for one, other, photos in earlier.dismissals:
            if all(self._db.row(sql.gallery.ROW["person"], id=each) for each in (one, other)):
                self._db.run(sql.gallery.DISMISS, person=one, other=other, photos=photos)

    def _put_back(self, kind: RowKind, columns: Columns) -> bool:
        """False if the row is as it was."""
        now = self._db.row(sql.gallery.ROW[kind], id=columns["id"])
        if now is None:
            self._ledger.insert(kind, **columns)
        elif dict(now) != columns:
            self._ledger.update(kind, now["id"], **columns)
        return now is None or dict(now) != columns

    def _sort_out_newcomers(self, change: Change, restored: set[int]) -> None:
        """A record made since the change goes to whoever has its id, or else its name."""
        records = [record for person in change.people for record in self._ledger.records_of(person)]
        old = [record for record in records if record["id"] in restored]
        for new in (record for record in records if record["id"] not in restored):
            if self._ledger.drop_if_empty(new["id"]):
                continue
            owners = {each["person"] for each in old if _same_person(each, new)}
            if len(owners) > 1 and not new["settled"]:
                owners = {self._ledger.add_person(new["name"])}
            if len(owners) == 1 and new["person"] not in owners:
                self._ledger.move_record(new["id"], owners.pop())

    def _reclaim_ids(self, earlier: Earlier) -> set[int]:
        """An id that left with its last photo may have been listed again. Gives who held it."""
        owners = {
            each["office_id"]: each["person"] for each in earlier.records if each["office_id"]
        }
        holders = set()
        for office_id, owner in owners.items():
            for record in self._db.run(sql.gallery.WITH_OFFICE_ID, office_id=office_id).fetchall():
                if record["person"] != owner:
                    self._ledger.move_record(record["id"], owner)
                    holders.add(record["person"])
        return holders


def _same_person(old: Row, new: Row) -> bool:
    if new["office_id"]:
        return bool(old["office_id"] == new["office_id"])
    claims = [Claim.of(each["born"], each["sex"]) for each in (old, new)]
    return old["name_key"] == new["name_key"] and Claim.agrees(*claims)
