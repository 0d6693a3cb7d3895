"""Changes to a gallery. Each is logged in the transaction that makes it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from msgspec.structs import replace

from analyst_app.base.arrays import Array
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks, Point
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery import crops, searches
from analyst_app.storage.gallery.ledger import PHOTO_MOVED, RECORD_MOVED, Ledger
from analyst_app.storage.gallery.people.booking import Booking
from analyst_app.storage.gallery.people.curator import Curator
from analyst_app.storage.gallery.people.filing import Filing, copies, enrolled_photo
from analyst_app.storage.gallery.people.undo import Undo
from analyst_app.storage.gallery.records import (
    PendingEyes,
    StoredReview,
    from_json,
    origin_json,
    to_json,
)
from analyst_app.storage.gallery.store import Store
from analyst_app.storage.stored import StoredLandmarks, plain

_PERSONAL = ("people", "records", "photos", "probes", "changes")
"""The tables that hold names, details, paths or hashes."""

ENROLLED, PLACED = "enroll", "place points"
"""The log's actions by which a face arrives."""
_ERASED = "remove photo"
VACATING = (PLACED, _ERASED)
"""Those by which one goes."""
DISTURBING = (*VACATING, RECORD_MOVED, PHOTO_MOVED)
"""Those by which one goes, or becomes somebody else's."""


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

    def __init__(self, db: Connection, store: Store) -> None:
        self._db, self._store, self._templates = db, store, store.templates
        self._ledger = Ledger(db)
        self.people = Curator(self._ledger)
        self._new: dict[int, Mapping[Encoder, Array]] = {}
        self._vacated: list[int] = []
        self.erased_files: set[str] = set()
        self._beyond_undo: set[int] = set()
        self._photos_of_erased_people: list[Row] = []

    @property
    def erased(self) -> bool:
        return bool(self.erased_files)

    def add_photo(
        self,
        subject: str,
        details: Mapping[str, str],
        origin: Origin,
        state: Marked | PendingEyes | None,
        *,
        person_id: str = "",
        stands_alone: bool = False,
        source: str = "",
    ) -> bool:
        """Enrol a photo, or finish it if it waits. False if it adds no photo and no face.

        A picture whose face is in the gallery already needs no `state`. The other arguments are
        those of a `ListedPhoto`.
        """
        booking = Booking.of(subject, details, person_id, stands_alone, source)
        filing, same_picture = (
            Filing(self._ledger),
            copies(self._db, origin.sha256, origin.still_key),
        )
        if known := enrolled_photo(self._db, booking, same_picture):
            if filing.complete(known, booking):
                self._beyond_undo.add(known["person"])
            if known["review"] is None or not isinstance(state, Marked):
                return False
            self.place(known["id"], state)
            return True
        if (state := state or self._face_among(same_picture)) is None:
            return False
        record = filing.record_for(booking, origin.sha256)
        person = self._ledger.row("record", record)["person"]
        photo = self._ledger.insert(
            "photo",
            record=record,
            person=person,
            enrolled_as=booking.name,
            listed_as=booking.content_key,
            sha256=origin.sha256,
            origin=origin_json(origin),
            **self._occupy(state),
        )
        self._ledger.log(ENROLLED, "photo", photo, of_person=person, **_points(state))
        return True

    def place(self, photo: int, marked: Marked) -> None:
        """Give a photo its eyes, or correct them."""
        self._vacate(self._ledger.row("photo", photo))
        self._ledger.update("photo", photo, **self._occupy(marked))
        self._ledger.log(PLACED, "photo", photo, **_points(marked))

    def save_click(self, photo: int, point: Point | None) -> None:
        """Keep the first eye of a waiting photo until the second is clicked."""
        if review := self._ledger.row("photo", photo)["review"]:
            clicked = replace(from_json(review, StoredReview), first_click=point)
            self._ledger.update("photo", photo, review=to_json(clicked))

    def relink(self, photo: int, origin: Origin) -> None:
        self._ledger.update("photo", photo, origin=origin_json(origin))
        self._ledger.log("relink", "photo", photo)

    def remove_person(self, person: int) -> None:
        person = self._ledger.row("person", person)["id"]
        photos = self._db.run(sql.gallery.PHOTOS_OF, person=person).fetchall()
        for photo in photos:
            self._erase(photo)
        self._photos_of_erased_people += photos
        self._ledger.refresh(person, "remove person")

    def remove_photo(self, photo: int) -> None:
        """Erase a photo, and its record and its person if it was their last."""
        row = self._ledger.row("photo", photo)
        if len(self._db.column(sql.gallery.PHOTOS_OF, person=row["person"])) == 1:
            self.remove_person(row["person"])
        else:
            self._erase(row)
            self._ledger.refresh(row["person"])

    def finish(self) -> None:
        """Files change before the commit: if it never comes, their checksums give them away."""
        if self._vacated or self.erased:
            self._templates.erase(self._db, self._vacated)
        for encoder in {encoder for made in self._new.values() for encoder in made}:
            if all(encoder in made for made in self._new.values()):
                rows = np.stack([made[encoder] for made in self._new.values()])
                self._templates.store(self._db, encoder, min(self._new), rows)
        if self._beyond_undo:
            Undo(self._ledger).forget(self._beyond_undo)
        if self.erased:
            searches.forget_probes(self._ledger, self.erased_files)
            Filing(self._ledger).forget_listings(self._photos_of_erased_people)
            self._db.rewrite(_PERSONAL)
        self._ledger.finish()

    def _erase(self, photo: Row) -> None:
        self._store.require_eraser()
        self._vacate(photo)
        self._ledger.delete(_ERASED, "photo", photo["id"])
        self._ledger.drop_if_empty(photo["record"])
        self.erased_files.add(photo["sha256"])
        self._beyond_undo.add(photo["person"])

    def _face_among(self, photos: list[Row]) -> Marked | None:
        for photo in (photo for photo in photos if photo["slot"] is not None):
            (crop,) = crops.read(self._db, [photo["slot"]]).values()
            points = from_json(photo["landmarks"], StoredLandmarks)
            return Marked(points.live(), photo["placed_by"], crop)
        return None

    def _occupy(self, state: Marked | PendingEyes) -> dict[str, object]:
        """The columns of a photo that has this face, or waits for this reason."""
        if isinstance(state, PendingEyes):
            self._ledger.counts["waiting"] += 1
            return {"review": to_json(StoredReview.of(state))}
        self._ledger.counts["faces"] += 1
        slot = crops.append(self._db, state.crop)
        self._new[slot] = state.templates
        return {
            "slot": slot,
            "review": None,
            "landmarks": to_json(StoredLandmarks.of(state.landmarks)),
            "placed_by": state.placed_by,
            **state.crop.columns(),
        }

    def _vacate(self, photo: Row) -> None:
        self._ledger.counts["waiting" if photo["slot"] is None else "faces"] -= 1
        if photo["slot"] is not None:
            self._db.wipe("crops", "image", photo["slot"])
            self._vacated.append(photo["slot"])


def _points(state: Marked | PendingEyes) -> dict[str, Any]:
    if isinstance(state, PendingEyes):
        return {"waits_for": "review"}
    return {"points": plain(StoredLandmarks.of(state.landmarks)), "placed_by": state.placed_by}
