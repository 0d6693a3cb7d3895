"""Look up a gallery's people and photos."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any, Literal

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.faces.face import Face
from analyst_app.storage import sql
from analyst_app.storage.connection import listed
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.people import browsing, curator, filing
from analyst_app.storage.gallery.people.booking import Booking, name_key
from analyst_app.storage.gallery.records import (
    Person,
    Photo,
    required,
)
from analyst_app.storage.gallery.store import Store

_PAGE = 1000
_LISTED = 20


class Catalogue:
    """It keeps nothing, so each answer is the gallery's as it is now."""

    def __init__(self, store: Store) -> None:
        self.location, self.database = store.location, store.database

    def next_slot(self) -> int:
        """Every face so far has a lower one."""
        with self.database.glance() as db:
            return int(db.value(sql.gallery.SLOTS))

    def owners(self, photo_ids: Sequence[int]) -> dict[int, int]:
        """The person of each of these photos that still has a face."""
        with self.database.glance() as db:
            return {row[0]: row[1] for row in db.run(sql.gallery.OWNERS, ids=listed(photo_ids))}

    def photo(self, photo_id: int) -> Photo:
        with self.database.glance() as db:
            return Photo.from_row(required(db.row(sql.gallery.PHOTO, id=int(photo_id)), "photo"))

    def photos(self, photo_ids: Sequence[int]) -> list[Photo]:
        with self.database.glance() as db:
            rows = {row["id"]: row for row in db.run(sql.gallery.PHOTOS, ids=listed(photo_ids))}
        return [Photo.from_row(required(rows.get(each), "photo")) for each in photo_ids]

    def face(self, photo_id: int) -> Face:
        with self.database.glance() as db:
            row = db.row(sql.gallery.CROP_OF_PHOTO, id=int(photo_id))
            crop = crops.checked(required(row, "photo"))
        return crop.face()

    def photos_of(self, person_id: int, *, waiting: bool = False) -> list[Photo]:
        """Those with a face, in the order enrolled; with `waiting`, those in the queue too."""
        with self.database.glance() as db:
            rows = db.run(sql.gallery.PHOTOS_OF, person=int(person_id))
            return [Photo.from_row(row) for row in rows if waiting or row["slot"] is not None]

    def photos_of_file(self, sha256: str) -> list[Photo]:
        with self.database.glance() as db:
            return list(map(Photo.from_row, db.run(sql.gallery.PHOTOS_OF_FILE, sha256=sha256)))

    def shared_files(self, since: int = 0) -> list[str]:
        """The hashes of files that gave faces to several people, one at or after this slot."""
        with self.database.glance() as db:
            return db.column(sql.gallery.SHARED_FILES, start=since)

    def pages(self) -> Iterator[list[Photo]]:
        """Every photo, in the order enrolled. No read stays open between pages."""
        after = 0
        while True:
            with self.database.glance() as db:
                rows = db.run(sql.gallery.PHOTOS_PAGE, after=after, count=_PAGE)
                page = list(map(Photo.from_row, rows))
            if not page:
                return
            yield page
            after = page[-1].id

    def find_photo(self, entry: ListedPhoto, sha256: str) -> Photo | None:
        """The photo that this entry has enrolled before, whatever became of its person since."""
        booking = Booking.of(entry.subject, entry.details, entry.person_id, entry.stands_alone)
        with self.database.glance() as db:
            row = filing.enrolled_photo(db, booking, filing.copies(db, sha256, entry.still_key))
            return Photo.from_row(row) if row else None

    def waiting(self) -> list[int]:
        """The review queue: ids of the photos that have no eyes yet."""
        return self._ids(sql.gallery.WAITING)

    def person(self, person_id: int) -> Person:
        with self.database.glance() as db:
            return Person.from_rows(db.run(sql.gallery.PERSON, person=int(person_id)).fetchall())

    def people_named(self, subject: str) -> list[int]:
        return self._ids(sql.gallery.PEOPLE_NAMED, name_key=name_key(subject))

    def person_named(self, subject: str) -> Person:
        """A name that several people have is refused, with their ids."""
        ids = self.people_named(subject)
        if not ids:
            raise Refusal(f"{self.location} has no person named “{subject}”.")
        if len(ids) > 1:
            labels = "".join(f"\n{self.person(each).label}" for each in sorted(ids)[:_LISTED])
            raise Refusal(f"{len(ids):,} people are named “{subject}”. Choose by id:{labels}")
        return self.person(ids[0])

    def person_with_id(self, identifier: str) -> Person:
        """By the id that a list gave them, or that an export shows."""
        with self.database.glance() as db:
            person = filing.person_with_id(db, name_key(identifier))
        if person is None:
            raise Refusal(f"{self.location} has no person with the id “{identifier}”.")
        return self.person(person)

    def people(self, start: int, count: int) -> list[int]:
        """A page of the people's ids, in order of name."""
        return self._ids(sql.gallery.PEOPLE_PAGE, count=count, start=start)

    def position_of(self, person_id: int) -> int | None:
        """Where `people` has this person, if they are still there."""
        with self.database.glance() as db:
            row = db.row(sql.gallery.ROW["person"], id=int(person_id))
            return (
                db.value(sql.gallery.POSITION, sort_key=row["sort_key"], id=row["id"])
                if row
                else None
            )

    def summaries(self, ids: Collection[int]) -> dict[int, browsing.PersonSummary]:
        with self.database.glance() as db:
            return browsing.summaries(db, ids)

    def names(self, kind: Literal["person", "photo"], ids: Collection[int]) -> dict[int, str]:
        with self.database.glance() as db:
            return browsing.names(db, kind, ids)

    def doubted(self) -> list[int]:
        """The people who may be several, in order of name. `Person.doubt` says why."""
        return self._ids(sql.gallery.DOUBTED)

    def count_doubted(self) -> int:
        with self.database.glance() as db:
            return int(db.value(sql.gallery.DOUBTS))

    def dismissed(self) -> set[tuple[int, int]]:
        """Pairs judged to be two people, lower id first, and (id, id) for one judged to be one."""
        with self.database.read() as db:
            return curator.dismissed(db)

    def _ids(self, statement: Any, **values: object) -> list[int]:
        with self.database.glance() as db:
            return db.column(statement, **values)
