"""The analyst's word on who is who. Each change is logged, and can be undone."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import replace

from analyst_app.base.errors import Refusal
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.details.values import JOINED
from analyst_app.storage.gallery.ledger import Ledger, booking_of, record_columns
from analyst_app.storage.gallery.people.booking import Booking
from analyst_app.storage.gallery.people.undo import Undo
from analyst_app.storage.gallery.records import Change, PersonRecord


class EditedMeanwhile(Refusal):
    def __init__(self, record: PersonRecord) -> None:
        facts = "".join(f"; {title}: {value}" for title, value in record.details.items())
        super().__init__(
            "Somebody else has changed this record meanwhile, so your changes were not saved. "
            f"It now reads “{record.subject}{facts}”."
        )
        self.record = record


def dismissed(db: Connection) -> set[tuple[int, int]]:
    """Pairs judged to be two people, lower id first, and (id, id) for one judged to be one.

    The latter lapses when the person's photos change.
    """
    return {
        (person, other)
        for person, other, photos in db.run(sql.gallery.DISMISSALS).fetchall()
        if person != other or photos == db.value(sql.gallery.PHOTO_ID_SUM, person=person)
    }


class Curator:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db = ledger, ledger.db
        self._undo = Undo(ledger)

    def edit_record(
        self, record: int, name: str, details: Mapping[str, str], seen: PersonRecord | None = None
    ) -> None:
        """Its person stays the same, even if someone else has that name.

        `seen` is the record as the analyst found it. If it is no longer so, nothing is saved.
        """
        row = self._ledger.row("record", record)
        if seen and (now := PersonRecord.from_row(row)) != seen:
            raise EditedMeanwhile(now)
        before, person = booking_of(row), row["person"]
        after = Booking.of(name, details, before.office_id, before.stands_alone, before.source)
        if after != before:
            with self._undo.recording(
                "rename" if after.name != before.name else "edit details", [person]
            ):
                self._ledger.update("record", row["id"], **record_columns(after))
                self._ledger.log("change record", "record", row["id"], person=person)
                if not any(JOINED in each["details"] for each in self._ledger.records_of(person)):
                    self._ledger.update("person", person, doubt=None)
                self._ledger.refresh(person)

    def merge(self, person: int, others: Iterable[int]) -> None:
        """The others' records become this person's, each with its own name and details."""
        kept, *absorbed = people = list(dict.fromkeys(map(int, (person, *others))))
        if not absorbed:
            raise Refusal("Merging takes at least two people.")
        with self._undo.recording("merge people", people):
            doubts = [self._ledger.row("person", each)["doubt"] for each in people]
            self._ledger.update("person", kept, doubt=next(filter(None, doubts), None))
            for other in absorbed:
                for record in self._ledger.records_of(other):
                    self._ledger.move_record(record["id"], kept)
                pairs = self._db.run(sql.gallery.DISMISSALS_OF, person=other).fetchall()
                for stranger in {each for pair in pairs for each in pair[:2]} - set(people):
                    self._dismiss(kept, stranger)
                self._ledger.refresh(other)
            self._ledger.refresh(kept)

    def split(self, photos: Iterable[int]) -> int:
        """Give some of one person's photos to a new person, whose id is returned."""
        rows = [self._ledger.row("photo", photo) for photo in dict.fromkeys(photos)]
        people = list({row["person"] for row in rows})
        if len(people) != 1:
            raise Refusal("Splitting takes photos of one person.")
        person, chosen = people[0], {row["id"] for row in rows}
        theirs = self._db.run(sql.gallery.PHOTOS_OF, person=person).fetchall()
        staying = {row["record"]: row["office_id"] for row in theirs if row["id"] not in chosen}
        if not staying:
            raise Refusal("At least one photo must stay with the person.")
        leaving = defaultdict(list)
        for row in rows:
            leaving[row["record"]].append(row["id"])
        with self._undo.recording("split person", people):
            people.append(new := self._ledger.add_person(theirs[0]["name"]))
            # Both halves show the joined details until the analyst has edited them.
            self._ledger.update("person", new, doubt=self._ledger.row("person", person)["doubt"])
            for record, its_photos in leaving.items():
                booking = booking_of(self._ledger.row("record", record))
                if booking.office_id in staying.values():  # An id never stands for two people.
                    booking = replace(booking, office_id="")
                if record in staying:
                    copy = self._ledger.add_record(booking, new, settled=True)
                    for photo in its_photos:
                        self._ledger.move_photo(photo, copy)
                else:
                    self._ledger.move_record(record, new, **record_columns(booking))
            self._dismiss(person, new)
            for each in people:
                self._ledger.refresh(each)
        return new

    def move_photo(self, photo: int, record: int) -> None:
        """File a photo in another record, whose name and details it then shows."""
        row, target = self._ledger.row("photo", photo), self._ledger.row("record", record)
        if row["record"] == target["id"]:
            return
        if len(self._db.column(sql.gallery.PHOTOS_OF, person=row["person"])) == 1:
            raise Refusal("That is the person's only photo. Merge the two people instead.")
        people = list(dict.fromkeys((target["person"], row["person"])))
        with self._undo.recording("refile photo", people):
            self._ledger.move_photo(row["id"], target["id"])
            self._ledger.drop_if_empty(row["record"])
            self._ledger.refresh(row["person"])

    def keep_apart(self, person: int, other: int) -> None:
        """Say that two people who look like one are not."""
        if person == other:
            raise Refusal("Keeping people apart takes two people.")
        with self._undo.recording("keep apart", people := [int(person), int(other)]):
            self._dismiss(*people)

    def keep_together(self, person: int) -> None:
        """Say that a person who looks like two is one."""
        with self._undo.recording("keep together", [person := int(person)]):
            self._ledger.update("person", person, doubt=None)
            self._dismiss(person, person, self._db.value(sql.gallery.PHOTO_ID_SUM, person=person))

    def undo(self, change: int | None = None) -> Change:
        return self._undo.undo(change)

    def _dismiss(self, one: int, other: int, photos: int = 0) -> None:
        pair = {"person": min(one, other), "other": max(one, other)}
        self._db.run(sql.gallery.FORGET_DISMISSAL, **pair)
        self._db.run(sql.gallery.DISMISS, **pair, photos=photos)
