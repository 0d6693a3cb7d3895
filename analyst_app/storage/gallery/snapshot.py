"""A gallery at one moment, as the recognition methods see it."""

from collections.abc import Sequence

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.memo import Memo
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.protocols import Encoder, sample
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.templates.reader import SlotReader

_SLICE = 20_000


class Snapshot:
    """Meets `GalleryFaces`. In a whole one, row n is slot n."""

    def __init__(self, reader: SlotReader, occupants: Array, slots: Rows | None = None) -> None:
        """From (3, rows) each row's person, photo and face key, which are -1 where vacant.

        With `slots`, it is an excerpt that has only those.
        """
        self.reader, self.state, self._slots = reader, reader.state, slots
        self.people: Rows = occupants[0]
        self.photo_ids: Rows = occupants[1]
        self.keys: Array = occupants[2].clip(0).astype(np.uint64)
        """(rows,) a number that depends only on each face's crop; 0 where vacant."""
        self.lineage = object()
        """The same in a later snapshot that has these very rows, and so teaches the same."""
        self._gathered = Memo()

    def faces(self, rows: Rows) -> Sequence[Face]:
        return self.reader.faces(self.slots(rows))

    def slots(self, rows: Rows) -> Rows:
        return rows if self._slots is None else self._slots[rows]

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        if encoder.calibration_size and rows is not None:
            made = self._calibration(encoder, silent)
            return np.stack([made[slot] for slot in self.slots(rows).tolist()])
        read = self.reader.stored if encoder.stored else self.reader.recent.get
        if rows is not None:
            return read(encoder, self.slots(rows))
        if encoder.stored and self._slots is None:
            return self.reader.stored(encoder, None)
        if encoder.stored:
            return self._gathered.get(encoder, self.reader.stored, encoder, self._slots)
        occupied = np.flatnonzero(self.people >= 0)
        some = read(encoder, self.slots(occupied))
        templates = np.zeros((len(self.people), *some.shape[1:]), some.dtype)
        templates[occupied] = some
        return templates

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        """Make whichever of these encoders' templates are missing or damaged."""
        self.reader.load([e for e in encoders if e.stored and not e.calibration_size], progress)
        for encoder in encoders:
            if encoder.calibration_size:
                self._calibration(encoder, progress)

    def _calibration(self, encoder: Encoder, progress: Progress) -> dict[int, Array]:
        return self.reader.calibration(encoder) or self.reader.calibrate(
            encoder, self.slots(sample(self, encoder.calibration_size or 0)), progress
        )


def whole_snapshot(db: Connection, reader: SlotReader) -> Snapshot:
    """Joined text is several times as fast as a million tuples. It is parsed in slices because
    parsing holds the GIL, which the window needs."""
    occupants = np.full((3, reader.end), -1, np.int64)
    for start in range(0, reader.end, _SLICE):
        lists = db.run(sql.gallery.OCCUPANTS, start=start, stop=start + _SLICE).fetchone()
        slots, *columns = (np.fromstring(text or "", np.int64, sep=",") for text in lists)
        occupants[:, slots] = columns
    return Snapshot(reader, occupants)
