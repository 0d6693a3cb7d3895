"""A gallery's faces by slot. A search reads its shortlist, and then its candidates."""

from collections.abc import Sequence

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.faces.face import Face
from analyst_app.storage.connection import Transactions
from analyst_app.storage.gallery import crops

_MOST_DECODED = 128


class RecentFaces:
    """It keeps the latest few."""

    def __init__(self, database: Transactions) -> None:
        self._database = database
        self._decoded: dict[int, Face] = {}

    def crops(self, slots: Sequence[int]) -> dict[int, crops.Crop]:
        with self._database.glance() as db:
            return crops.read(db, slots)

    def get(self, slots: Rows) -> Sequence[Face]:
        wanted = slots.tolist()
        faces = {slot: face for slot in wanted if (face := self._decoded.get(slot))}
        if missing := [slot for slot in wanted if slot not in faces]:
            faces |= {slot: crop.face() for slot, crop in self.crops(missing).items()}
        if not all(slot in faces for slot in wanted):
            raise Refusal("A face was removed from the gallery meanwhile. Search again.")
        if len(self._decoded) > _MOST_DECODED:
            self._decoded = {}
        self._decoded.update(faces)
        return [faces[slot] for slot in wanted]
