"""A folder's templates, checked, mended and mapped into memory."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.templates.files import Kept, Stamp, TemplateCache
from analyst_app.storage.gallery.templates.reader import STEP, SlotReader

_ATTEMPTS = 4


class FolderReader(SlotReader):
    _templates: TemplateCache

    def __init__(
        self, db: Connection, database: Transactions, templates: TemplateCache, folder: Path
    ) -> None:
        super().__init__(db, database, templates)
        self._folder = folder
        self._stored: dict[Encoder, tuple[Stamp, Array]] = {}

    def stored(self, encoder: Encoder, slots: Rows | None) -> Array:
        if encoder not in self._stored:
            self.load([encoder], silent)
        templates = self._stored[encoder][1]
        return templates if slots is None else templates[slots]

    @property
    def untouched(self) -> bool:
        stored = list(self._stored.items())
        return all(self._templates.stamp(encoder) == stamp for encoder, (stamp, _) in stored)

    def unmap(self) -> None:
        self._stored.clear()

    def is_whole(self, encoder: Encoder, progress: Progress) -> bool:
        return self._map(encoder, progress) is None

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        for _ in range(_ATTEMPTS):
            wanted = [encoder for encoder in encoders if encoder not in self._stored]
            lacking = {e: kept for e in wanted if (kept := self._map(e, progress)) is not None}
            if not lacking:
                return
            with self._waiting_for(self._making, progress) as waited:
                if not waited:
                    self._make(lacking, progress)
        raise Refusal(
            f"The templates in {self._folder} keep changing as they are written. "
            "Another program may be using the gallery, or the disk may be failing."
        )

    def _map(self, encoder: Encoder, progress: Progress) -> Kept | None:
        """Take the templates if they are complete; otherwise return what there is of them."""
        kept = self._templates.kept(encoder, self.end, progress)
        if kept.missing.any():
            return kept
        self._stored[encoder] = (kept.stamp, kept.read())
        return None

    def _make(self, kept: dict[Encoder, Kept], progress: Progress) -> None:
        if not self._database.writable:
            self._make_in_memory(kept, progress)
            return
        for rows, made in self._encoded(kept, progress):
            with self._database.write() as db:
                for encoder, templates in made.items():
                    self._templates.store(db, encoder, rows.start, templates)

    def _make_in_memory(self, kept: dict[Encoder, Kept], progress: Progress) -> None:
        """A read-only gallery can still be searched; the work is just not saved."""
        whole = {encoder: each.read().copy() for encoder, each in kept.items()}
        for rows, made in self._encoded(kept, progress):
            for encoder, templates in made.items():
                if not whole[encoder].size:
                    whole[encoder] = np.zeros((self.end, templates.shape[1]), np.float32)
                whole[encoder][rows.start : rows.stop] = templates
        for encoder, templates in whole.items():
            self._stored[encoder] = (kept[encoder].stamp, templates)

    def _encoded(
        self, kept: dict[Encoder, Kept], progress: Progress
    ) -> Iterator[tuple[range, dict[Encoder, Array]]]:
        work = _gaps(kept)
        done, total = 0, sum(len(rows) for rows, _ in work)
        for rows, encoders in work:
            found = self._crops(rows)
            # Vacant rows need only the templates' width, which any face gives.
            chosen = [*found.values()] or [crops.Crop.of(self.faces(np.array([self.end - 1]))[0])]
            whole = {}
            for encoder, made in self._encode(chosen, encoders, progress, (done, total)).items():
                whole[encoder] = np.zeros((len(rows), made.shape[1]), np.float32)
                whole[encoder][[slot - rows.start for slot in found]] = made[: len(found)]
            yield rows, whole
            done += len(rows)


def _gaps(kept: dict[Encoder, Kept]) -> list[tuple[range, list[Encoder]]]:
    """Runs of rows to make, in order. Encoders that lack the same run share its decoding."""
    runs: dict[tuple[int, int], list[Encoder]] = {}
    for encoder, each in kept.items():
        rows = np.flatnonzero(each.missing)
        for run in np.split(rows, np.flatnonzero(np.diff(rows // STEP)) + 1):
            runs.setdefault((int(run[0]), int(run[-1]) + 1), []).append(encoder)
    return [(range(*run), runs[run]) for run in sorted(runs)]
