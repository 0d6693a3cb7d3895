"""File what a source lists under the right person, and recognise what was listed before.

An id decides. Without one, records of one name are one person unless their date of birth or sex
disagree. A new namesake can put earlier records in doubt, so those are then grouped again.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace

from analyst_app.evidence.picture import StillKey
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery.details.values import JOINED
from analyst_app.storage.gallery.ledger import Ledger, booking_of
from analyst_app.storage.gallery.people.booking import Booking, name_key
from analyst_app.storage.gallery.people.namesakes import Claim, company
from analyst_app.storage.gallery.records import from_json, read_origin

_NEW = -1
"""In a claim, a person who has an id but is not in the gallery yet."""


def person_with_id(db: Connection, identifier: str) -> int | None:
    """By an office's id, or by the one that an export gave them."""
    if not identifier:
        return None
    person: int | None = db.value(sql.gallery.PERSON_WITH_OFFICE_ID, office_id=identifier)
    return person or db.value(sql.gallery.PERSON_WITH_UID, uid=identifier)


def copies(db: Connection, sha256: str, still: StillKey) -> list[Row]:
    """The photos of this very picture. `still` says which, of a file that holds several."""
    rows = db.run(sql.gallery.PHOTOS_OF_FILE, sha256=sha256).fetchall()
    return [row for row in rows if read_origin(row["origin"]).still_key == still]


def enrolled_photo(db: Connection, booking: Booking, photos: list[Row]) -> Row | None:
    """Of a picture's copies, the one that this row has listed, whatever became of it since."""

    def says_the_same(photo: Row) -> bool:
        ids = (booking.office_id, photo["office_id"])
        if all(ids) and person_with_id(db, booking.office_id) != photo["person"]:
            return False
        if booking.name_key not in (name_key(photo["enrolled_as"]), name_key(photo["name"])):
            # Format 1 gave NIST files other names than they get today.
            return photo["listed_as"] is None and read_origin(photo["origin"]).record is not None
        # Format 1 joined the details, and did not keep them as they were listed.
        return photo["listed_as"] is None or not booking.contradicts(booking_of(photo).details)

    listed = (photo for photo in photos if booking.content_key in (photo["listed_as"] or ""))
    return next(listed, None) or next(filter(says_the_same, photos), None)


class Filing:
    def __init__(self, ledger: Ledger) -> None:
        self._ledger, self._db = ledger, ledger.db

    def record_for(self, booking: Booking, sha256: str) -> int:
        """The record that a photo of this file belongs in, which is made if need be."""
        if person := person_with_id(self._db, booking.office_id):
            if booking.office_id == self._ledger.row("person", person)["uid"]:
                booking = replace(booking, office_id="")
            return self._under(person, booking, settled=True)
        settled = bool(booking.office_id)
        if booking.stands_alone:
            photos = () if settled else self._db.run(sql.gallery.PHOTOS_OF_FILE, sha256=sha256)
            person = next((photo["person"] for photo in photos if photo["stands_alone"]), None)
            return self._under(person, booking, settled)
        if not self._db.row(sql.gallery.PEOPLE_NAMED, name_key=booking.name_key):
            return self._ledger.add_record(booking, self._new_person(booking), settled)
        if settled:
            return self._under(self._awaiting_id(booking), booking, settled)
        return self._by_name(booking)

    def complete(self, photo: Row, booking: Booking) -> bool:
        """Take what a later row adds to a photo's record. False if it adds nothing."""
        if booking.content_key in (photo["listed_as"] or ""):
            return False
        if self._ledger.row("person", photo["person"])["doubt"] and JOINED in photo["details"]:
            return False  # It may be several people's record, and the row is about one of them.
        if photo["listed_as"] is not None:
            listed_as = f"{photo['listed_as']} {booking.content_key}"
            self._ledger.update("photo", photo["id"], listed_as=listed_as)
        before = booking_of(photo)
        after = replace(before, details={**before.details, **booking.details, **before.details})
        owner = person_with_id(self._db, booking.office_id)
        if not before.office_id and not (owner and photo["settled"]):
            after = replace(
                after, office_id="" if booking.office_id == photo["uid"] else booking.office_id
            )
        if after == before:
            return False
        if photo["settled"]:
            record = self._under(photo["person"], after, settled=True)
        else:
            record = self.record_for(after, photo["sha256"])
        self._ledger.move_photo(photo["id"], record)
        left = self._ledger.row("record", photo["record"])["person"]
        if self._ledger.drop_if_empty(photo["record"]):
            self._ledger.refresh(left)
        return True

    def forget_listings(self, erased: list[Row]) -> None:
        """A photo that was moved or split off must not say that it was once listed as theirs."""
        keys = {key for photo in erased for key in (photo["listed_as"] or "").split()}
        names = {name_key(photo[column]) for photo in erased for column in ("name", "enrolled_as")}
        gone = {key for key in names if not self._db.row(sql.gallery.PEOPLE_NAMED, name_key=key)}
        for photo in self._db.run(sql.gallery.REFILED).fetchall() if erased else ():
            listed_as = (photo["listed_as"] or "").split()
            if name_key(photo["enrolled_as"]) in gone or not keys.isdisjoint(listed_as):
                now = {"enrolled_as": photo["name"], "listed_as": photo["content_key"]}
                self._ledger.update("photo", photo["id"], **now)

    def _by_name(self, booking: Booking) -> int:
        earlier = None
        for alike in self._db.run(
            sql.gallery.UNSETTLED_ALIKE, name_key=booking.name_key, **booking.traits
        ):
            if alike["content_key"] == booking.content_key:
                return int(alike["id"])
            if alike["person"] == earlier:  # They are not in doubt, or each would stand alone.
                return self._under(earlier, booking, settled=False, regroup=False)
            earlier = alike["person"]
        claim, known = booking.claim(), _Namesakes(self._db, booking.name_key)
        mates = company(claim, {*known.holders, claim})
        settled = [mate.person for mate in mates if mate.person]
        person = min(settled or known.people(mates), default=None)
        return self._under(person, booking, settled=False, regroup=claim not in known.holders)

    def _awaiting_id(self, booking: Booking) -> int | None:
        """Someone known by name alone, whom a row with a new id turns out to describe."""
        if not self._db.row(sql.gallery.UNSETTLED, name_key=booking.name_key):
            return None
        claim, known = (
            booking.claim(_NEW),
            _Namesakes(self._db, booking.name_key),
        )
        claims = {*known.holders, claim}
        mates = (c for c in known.spellings if c.agrees(claim) and claim in company(c, claims))
        return min(known.people(mates) - known.settled, default=None)

    def _new_person(self, booking: Booking) -> int:
        return self._ledger.add_person(booking.name, booking.office_id)

    def _under(
        self, person: int | None, booking: Booking, settled: bool, regroup: bool = True
    ) -> int:
        person = person or self._new_person(booking)
        keys = {"person": person, "content_key": booking.content_key}
        if same := self._db.value(sql.gallery.SAME_RECORD, **keys):
            return int(same)
        if settled and not booking.office_id:  # The analyst has said whose photo this is.
            self._db.run(sql.gallery.SETTLE, whose=person)
        record, row = (
            self._ledger.add_record(booking, person, settled),
            self._ledger.row("person", person),
        )
        names = {name_key(name) for name in from_json(row["names"], list[str])}
        if booking.name_key not in names or booking.office_id not in ("", row["identifier"]):
            self._ledger.refresh(person)
        if settled:  # All that is known of a settled person counts under each of their names.
            for key in sorted({*names, booking.name_key}):
                self._regroup(key, person)
        elif regroup:
            self._regroup(booking.name_key, person, booking.claim())
        return record

    def _regroup(self, key: str, person: int, new: Claim | None = None) -> None:
        """Apply the rule again to the records of a name, or to those that a new claim bears on."""
        if not self._db.row(sql.gallery.UNSETTLED, name_key=key):
            return
        known = _Namesakes(self._db, key)
        near = {each for each in known.holders if new is None or new.agrees(each)}
        settled = [each for each in near if each.person]
        near |= {each for each in known.spellings if any(map(each.agrees, settled))}
        people = {person, *known.people(near)}
        groups: dict[frozenset[Claim] | int, list[Row]] = defaultdict(list)
        for each in (each for each in known.spellings if known.holders[each] & people):
            mates = company(each, known.holders)
            for record in known.records(each):
                groups[mates or record["id"]].append(record)
        # Every home is chosen before any record moves.
        homes = [self._home(mates, records, known) for mates, records in groups.items()]
        touched: set[int] = set()
        for home, records in zip(homes, groups.values(), strict=True):
            home = home or self._ledger.add_person(records[0]["name"])
            for record in (record for record in records if record["person"] != home):
                self._ledger.move_record(record["id"], home)
                touched |= {home, record["person"]}
        for each_person in sorted(touched):
            self._ledger.refresh(each_person)

    def _home(
        self, mates: frozenset[Claim] | int, records: list[Row], known: "_Namesakes"
    ) -> int | None:
        """A person's id stays with their first record, which is the one that cases have seen."""
        if not isinstance(mates, int) and (
            settled := [each.person for each in mates if each.person]
        ):
            return settled[0]
        first = min(records, key=lambda record: record["id"])
        person: int = first["person"]
        founded = self._db.value(sql.gallery.FIRST_RECORD, person=person) == first["id"]
        return person if founded and person not in known.settled else None


class _Namesakes:
    """The claims that the records of one name make."""

    def __init__(self, db: Connection, key: str) -> None:
        self._db, self._key = db, key
        self.holders: dict[Claim, set[int]] = defaultdict(set)
        self.spellings: dict[Claim, set[tuple[str, str]]] = defaultdict(set)
        """For each claim that is not settled, how its records give their birth and sex."""
        settled: dict[int, Claim] = {}
        for person, is_settled, born, sex in db.run(sql.gallery.NAMESAKES, name_key=key):
            claim = Claim.of(born, sex, person if is_settled else None)
            if is_settled:
                settled[person] = claim.joined(settled.get(person, claim))
            else:
                self.holders[claim].add(person)
                self.spellings[claim].add((born, sex))
        self.holders |= {claim: {person} for person, claim in settled.items()}
        self.settled = set(settled)

    def people(self, claims: Iterable[Claim]) -> set[int]:
        return {person for claim in claims for person in self.holders.get(claim, ())}

    def records(self, claim: Claim) -> list[Row]:
        query, key = sql.gallery.UNSETTLED_ALIKE, self._key
        found = (self._db.run(query, name_key=key, born=b, sex=s) for b, s in self.spellings[claim])
        return [record for rows in found for record in rows]
