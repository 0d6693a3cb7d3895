"""Some of a gallery's faces as a gallery of their own, without making their templates again."""

from collections.abc import Collection, Sequence

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.memo import Memo
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.memory_gallery import RecentTemplates
from analyst_app.recognition.protocols import Encoder, GalleryFaces


class Selection:
    """Meets `GalleryFaces`. Its row n is `rows[n]` of the whole, and belongs to `people[n]`."""

    def __init__(
        self,
        whole: GalleryFaces,
        rows: Rows,
        people: Rows,
        recent: RecentTemplates,
        kept: Collection[Encoder] | None = None,
    ) -> None:
        """`recent` is of the whole's faces. If `kept` is given, it is asked for no other templates,
        since a gallery on disk would store them."""
        self.people, self.keys = people, whole.keys[rows]
        self._whole, self._rows, self._recent, self._kept = whole, rows, recent, kept
        self._stored = Memo()

    def faces(self, rows: Rows) -> Sequence[Face]:
        return self._whole.faces(self._rows[rows])

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        for encoder in filter(_is_of_every_face, encoders):
            self._stored.get(encoder, self._gather, encoder, progress)

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        if not _is_of_every_face(encoder):
            return self._recent.get(encoder, self._rows if rows is None else self._rows[rows])
        templates = self._stored.get(encoder, self._gather, encoder, silent)
        return templates if rows is None else templates[rows]

    def _gather(self, encoder: Encoder, progress: Progress) -> Array:
        if self._kept is None or encoder in self._kept:
            self._whole.load([encoder], progress)
            return self._whole.templates(encoder, self._rows)

        def encode(rows: Sequence[int]) -> Array:
            return encoder.encode(self.faces(np.array(rows)))

        stage = f"Making {encoder.name} templates"
        return np.concatenate(list(map_batches(encode, range(len(self._rows)), stage, progress)))


def _is_of_every_face(encoder: Encoder) -> bool:
    return encoder.stored and not encoder.calibration_size
