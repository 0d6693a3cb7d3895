"""A gallery held in memory, and the cache for templates that are made on demand."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face, keys_of
from analyst_app.recognition.protocols import Encoder, sample

_CACHE_BYTES = 256 << 20


class RecentTemplates:
    """On-demand templates of the rows asked for lately, within a memory budget."""

    def __init__(self, faces: Callable[[Rows], Sequence[Face]]) -> None:
        self._faces = faces
        self._kept: OrderedDict[tuple[Encoder, int], Array] = OrderedDict()
        self._bytes = 0
        self._lock = threading.Lock()

    def get(self, encoder: Encoder, rows: Rows) -> Array:
        with self._lock:
            keys = [(encoder, row) for row in rows.tolist()]
            missing = sorted({row for _, row in keys if (encoder, row) not in self._kept})
            if missing:
                made = map_batches(
                    lambda some: encoder.encode(self._faces(np.array(some))), missing
                )
                for row, template in zip(missing, chain.from_iterable(made), strict=True):
                    self._kept[encoder, row] = template.copy()
                    self._bytes += template.nbytes
            for key in keys:
                self._kept.move_to_end(key)
            templates = np.stack([self._kept[key] for key in keys])
            while self._bytes > _CACHE_BYTES:
                self._bytes -= self._kept.popitem(last=False)[1].nbytes
            return templates


class MemoryGallery:
    """A gallery that exists only for one evaluation."""

    def __init__(
        self, faces: Sequence[Face], subjects: Sequence[str], progress: Progress = silent
    ) -> None:
        self.subjects, self.people = np.unique(np.array(subjects), return_inverse=True)
        self.keys = keys_of(faces)
        self._faces = faces
        self._progress = progress
        self._templates: dict[Encoder, Array] = {}
        self._recent = RecentTemplates(self.faces)
        self._lock = threading.RLock()

    def faces(self, rows: Rows) -> Sequence[Face]:
        return [self._faces[row] for row in rows]

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        with self._lock:
            for encoder in encoders:
                if encoder not in self._templates:
                    rows = np.arange(len(self._faces))
                    if encoder.calibration_size:
                        rows = sample(self, encoder.calibration_size)
                    stage = f"Making {encoder.name} templates"
                    made = np.concatenate(
                        list(map_batches(encoder.encode, self.faces(rows), stage, progress))
                    )
                    templates = np.zeros((len(self._faces), made.shape[1]), made.dtype)
                    templates[rows] = made
                    self._templates[encoder] = templates

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        if encoder not in self._templates:
            if rows is not None and not encoder.stored:
                return self._recent.get(encoder, rows)
            self.load([encoder], self._progress)
        return self._templates[encoder] if rows is None else self._templates[encoder][rows]
