"""A gallery at one moment, as the recognition methods see it."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.memory_gallery import RecentTemplates
from analyst_app.recognition.protocols import Encoder, sample
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.records import read_state
from analyst_app.storage.gallery.store import Store
from analyst_app.storage.gallery.templates.protocol import Kept, Stamp

_STEP = 256
"""Faces encoded between saves: the most that an interrupted update loses. It divides a block."""
_UPDATING = "Updating templates"
_CALIBRATING = "Calibrating for bad footage"
_CALIBRATION_STEP = 64
_ATTEMPTS = 4
_MOST_DECODED = 128
_SLICE = 20_000

Work = list[tuple[range, list[Encoder]]]


class Snapshot:
    """Meets `GalleryFaces`. Row n is slot n; `people` and `photo_ids` are -1 where vacant."""

    def __init__(self, db: Connection, store: Store) -> None:
        self.state = read_state(db)
        self.people, self.photo_ids, keys = _occupants(db)
        self.keys: Array = keys.clip(0).astype(np.uint64)
        """(rows,) a number that depends only on each face's crop; 0 where vacant."""
        self._location, self._database = store.location, store.database
        self._templates = store.templates
        self._stored: dict[Encoder, tuple[Stamp, Array]] = {}
        self._decoded: dict[int, Face] = {}
        self._recent = RecentTemplates(self.faces)
        self._calibration: dict[Encoder, dict[int, Array]] = {}
        # Calibration queues apart, so that an ordinary search never waits for it.
        self._making, self._calibrating = threading.Lock(), threading.Lock()
        self._updated = (0, 0)

    def faces(self, rows: Rows) -> Sequence[Face]:
        """The latest few are kept: a search reads its shortlist, and then its candidates."""
        wanted = rows.tolist()
        faces = {row: face for row in wanted if (face := self._decoded.get(row))}
        if missing := [row for row in wanted if row not in faces]:
            with self._database.glance() as db:
                faces |= {row: crop.face() for row, crop in crops.read(db, missing).items()}
        if not all(row in faces for row in wanted):
            raise Refusal("A face was removed from the gallery meanwhile. Search again.")
        if len(self._decoded) > _MOST_DECODED:
            self._decoded = {}
        self._decoded.update(faces)
        return [faces[row] for row in wanted]

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        if encoder.calibration_size and rows is not None:
            self._calibrate(encoder, silent)
            return np.stack([self._calibration[encoder][row] for row in rows.tolist()])
        if encoder.stored:
            if encoder not in self._stored:
                self.load([encoder], silent)
            templates = self._stored[encoder][1]
            return templates if rows is None else templates[rows]
        if rows is not None:
            return self._recent.get(encoder, rows)
        occupied = np.flatnonzero(self.people >= 0)
        made = self._recent.get(encoder, occupied)
        templates = np.zeros((len(self.people), *made.shape[1:]), made.dtype)
        templates[occupied] = made
        return templates

    @property
    def untouched(self) -> bool:
        """Whether the mapped files are still as they were when they were checked."""
        stored = list(self._stored.items())
        return all(self._templates.stamp(encoder) == stamp for encoder, (stamp, _) in stored)

    def unmap(self) -> None:
        """Windows lets nobody delete or replace a file while it is mapped."""
        self._stored.clear()

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        """Map these encoders' templates, first making whichever are missing or damaged."""
        self._load([e for e in encoders if e.stored and not e.calibration_size], progress)
        for encoder in encoders:
            if encoder.calibration_size:
                self._calibrate(encoder, progress)

    def _calibrate(self, encoder: Encoder, progress: Progress) -> None:
        """Only the faces that have joined the sample since it was last saved are encoded."""
        if encoder in self._calibration:
            return
        with self._waiting_for(self._calibrating, progress):
            wanted = sample(self, encoder.calibration_size or 0).tolist()
            kept = self._calibration.get(encoder) or self._templates.calibration(encoder)
            kept = {row: kept[row] for row in wanted if row in kept}
            missing = [row for row in wanted if row not in kept]
            for start in range(0, len(missing), _CALIBRATION_STEP):
                self._updated = (start, len(missing))
                progress(_CALIBRATING, *self._updated)
                rows = missing[start : start + _CALIBRATION_STEP]
                made = map_batches(lambda few: encoder.encode(self.faces(np.array(few))), rows)
                kept |= zip(rows, np.concatenate(list(made)), strict=True)
                if self._database.writable:
                    with self._database.write() as db:
                        # After an erasure this snapshot may hold a face that must not come back.
                        if read_state(db) == self.state:
                            self._templates.store_calibration(db, encoder, kept)
            self._calibration[encoder] = kept

    def _load(self, encoders: list[Encoder], progress: Progress) -> None:
        for _ in range(_ATTEMPTS):
            wanted = [encoder for encoder in encoders if encoder not in self._stored]
            lacking = {e: kept for e in wanted if (kept := self._map(e, progress)) is not None}
            if not lacking:
                return
            with self._waiting_for(self._making, progress) as waited:
                if not waited:
                    self._make(lacking, progress)
        raise Refusal(
            f"The templates in {self._location} keep changing as they are written. "
            "Another program may be using the gallery, or the disk may be failing."
        )

    def _map(self, encoder: Encoder, progress: Progress) -> Kept | None:
        """Take the templates if they are complete; otherwise return what there is of them."""
        kept = self._templates.kept(encoder, self.people >= 0, progress)
        if kept.missing.any():
            return kept
        self._stored[encoder] = (kept.stamp, kept.read())
        return None

    def _make(self, kept: dict[Encoder, Kept], progress: Progress) -> None:
        if not self._database.writable:
            self._make_in_memory(kept, progress)
            return
        for rows, made in self._encoded(_gaps(kept), progress):
            with self._database.write() as db:
                for encoder, templates in made.items():
                    self._templates.store(db, encoder, rows.start, templates)

    def _make_in_memory(self, kept: dict[Encoder, Kept], progress: Progress) -> None:
        """A read-only gallery can still be searched; the work is just not saved."""
        whole = {encoder: each.read().copy() for encoder, each in kept.items()}
        for rows, made in self._encoded(_gaps(kept), progress):
            for encoder, templates in made.items():
                if not whole[encoder].size:
                    whole[encoder] = np.zeros((len(self.people), templates.shape[1]), np.float32)
                whole[encoder][rows.start : rows.stop] = templates
        for encoder, templates in whole.items():
            self._stored[encoder] = (kept[encoder].stamp, templates)
            self._templates.remember(encoder, templates)

    def _encoded(
        self, work: Work, progress: Progress
    ) -> Iterator[tuple[range, dict[Encoder, Array]]]:
        done, total = 0, sum(len(rows) for rows, _ in work)

        def report(stage: str, within: int, _: int) -> None:
            self._updated = (done + within, total)
            progress(stage, *self._updated)

        for rows, encoders in work:
            report(_UPDATING, 0, 0)
            yield rows, self._encode(rows, encoders, report)
            done += len(rows)

    def _encode(
        self, rows: range, encoders: list[Encoder], progress: Progress
    ) -> dict[Encoder, Array]:
        with self._database.glance() as db:
            found = crops.read(db, rows)
        # Vacant rows need only the templates' width, which any face gives.
        chosen = list(found.values()) or [
            crops.Crop.of(self.faces(np.array([len(self.people) - 1]))[0])
        ]

        def encode(batch: Sequence[crops.Crop]) -> list[Array]:
            faces = [crop.face() for crop in batch]
            return [encoder.encode(faces) for encoder in encoders]

        batches = list(map_batches(encode, chosen, _UPDATING, progress))
        made = {}
        for encoder, parts in zip(encoders, zip(*batches, strict=True), strict=True):
            made[encoder] = np.zeros((len(rows), parts[0].shape[1]), np.float32)
            made[encoder][[slot - rows.start for slot in found]] = np.vstack(parts)[: len(found)]
        return made

    @contextmanager
    def _waiting_for(self, turn: threading.Lock, progress: Progress) -> Iterator[bool]:
        """A search that meets a running update follows its progress, and can be cancelled."""
        waited = False
        while not turn.acquire(timeout=0.05):
            waited = True
            progress(_UPDATING, *self._updated)
        try:
            yield waited
        finally:
            turn.release()


def _gaps(kept: dict[Encoder, Kept]) -> Work:
    """Runs of rows to make, in order. Encoders that lack the same run share its decoding."""
    runs: dict[tuple[int, int], list[Encoder]] = {}
    for encoder, each in kept.items():
        rows = np.flatnonzero(each.missing)
        for run in np.split(rows, np.flatnonzero(np.diff(rows // _STEP)) + 1):
            runs.setdefault((int(run[0]), int(run[-1]) + 1), []).append(encoder)
    return [(range(*run), runs[run]) for run in sorted(runs)]


def _occupants(db: Connection) -> Array:
    """(3, slots): each slot's person, photo and face key.

    Joined text is several times as fast as a million tuples. It is parsed in slices because
    parsing holds the GIL, which the window needs.
    """
    rows = db.value(sql.gallery.SLOTS)
    table = np.full((3, rows), -1, np.int64)
    for start in range(0, rows, _SLICE):
        lists = db.run(sql.gallery.OCCUPANTS, start=start, stop=start + _SLICE).fetchone()
        slots, *columns = (np.fromstring(text or "", np.int64, sep=",") for text in lists)
        table[:, slots] = columns
    return table
