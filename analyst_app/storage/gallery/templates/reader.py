"""A gallery's faces and templates at one moment, by slot, wherever they are kept."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.recognition.memory_gallery import RecentTemplates
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.records import read_state
from analyst_app.storage.gallery.templates.protocol import TemplateStore
from analyst_app.storage.gallery.templates.recent_faces import RecentFaces

STEP = 256
"""Faces encoded between saves: the most that an interrupted update loses. It divides a block."""
UPDATING = "Updating templates"
_CALIBRATING = "Calibrating for bad footage"
_CALIBRATION_STEP = 64


class SlotReader(ABC):
    def __init__(self, db: Connection, database: Transactions, templates: TemplateStore) -> None:
        self.state = read_state(db)
        self.end: int = db.value(sql.gallery.SLOTS)
        """Later faces get slots from this one on."""
        # Not methods of its own: in a cycle, the caches would outlive this moment of the gallery.
        faces = RecentFaces(database)
        self.faces, self._crops = faces.get, faces.crops
        self.recent = RecentTemplates(faces.get)
        self._database, self._templates = database, templates
        self._calibration: dict[Encoder, dict[int, Array]] = {}
        # Calibration queues apart, so that an ordinary search never waits for it.
        self._making, self._calibrating = threading.Lock(), threading.Lock()
        self._updated = (0, 0)

    @abstractmethod
    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        """Make whichever of these stored templates are missing or damaged."""

    @abstractmethod
    def is_whole(self, encoder: Encoder, progress: Progress) -> bool:
        """Whether `load` would have nothing to make."""

    @abstractmethod
    def stored(self, encoder: Encoder, slots: Rows | None) -> Array:
        """(slots, width), of these or of every slot. Zeros where there is no face."""

    @property
    def untouched(self) -> bool:
        """Whether what was loaded is still as it was when it was checked."""
        return True

    def unmap(self) -> None:  # noqa: B027
        """Windows lets nobody delete or replace a file while it is mapped."""

    def calibration(self, encoder: Encoder) -> dict[int, Array] | None:
        """By slot, once it is made."""
        return self._calibration.get(encoder)

    def calibrate(self, encoder: Encoder, sample: Rows, progress: Progress) -> dict[int, Array]:
        """Only the faces that have joined the sample since it was last saved are encoded."""
        with self._waiting_for(self._calibrating, progress):
            wanted = sample.tolist()
            kept = self._calibration.get(encoder) or self._templates.calibration(encoder)
            kept = {slot: kept[slot] for slot in wanted if slot in kept}
            missing = [slot for slot in wanted if slot not in kept]
            for start in range(0, len(missing), _CALIBRATION_STEP):
                self._updated = (start, len(missing))
                progress(_CALIBRATING, *self._updated)
                slots = missing[start : start + _CALIBRATION_STEP]
                made = map_batches(lambda few: encoder.encode(self.faces(np.array(few))), slots)
                kept |= zip(slots, np.concatenate(list(made)), strict=True)
                if self._database.writable:
                    with self._database.write() as db:
                        # After an erasure this moment may hold a face that must not come back.
                        if read_state(db) == self.state:
                            self._templates.store_calibration(db, encoder, kept)
            self._calibration[encoder] = kept
            return kept

    def _encode(
        self,
        chosen: Sequence[crops.Crop],
        encoders: Sequence[Encoder],
        progress: Progress,
        part: tuple[int, int],
    ) -> dict[Encoder, Array]:
        """These crops come after so many of so many. Encoders share their decoding."""

        def report(stage: str, within: int, _: int) -> None:
            self._updated = (part[0] + within, part[1])
            progress(stage, *self._updated)

        def encode(batch: Sequence[crops.Crop]) -> list[Array]:
            faces = [crop.face() for crop in batch]
            return [encoder.encode(faces) for encoder in encoders]

        report(UPDATING, 0, 0)
        batches = map_batches(encode, chosen, UPDATING, report)
        return dict(zip(encoders, map(np.vstack, zip(*batches, strict=True)), strict=True))

    @contextmanager
    def _waiting_for(self, turn: threading.Lock, progress: Progress) -> Iterator[bool]:
        """A search that meets a running update follows its progress, and can be cancelled."""
        waited = False
        while not turn.acquire(timeout=0.05):
            waited = True
            progress(UPDATING, *self._updated)
        try:
            yield waited
        finally:
            turn.release()
