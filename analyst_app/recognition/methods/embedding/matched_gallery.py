"""A gallery's embeddings, brought down to the quality of bad footage.

A network sees bad footage as a different kind of face. So some of the gallery's faces are filmed
by simulated cameras, and a linear map is fitted from each one's embedding to those of its copies.
A poor probe is compared with the mapped gallery, discounting the directions that the cameras
disturb. All this is learned from the user's gallery, so it suits any network.
"""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.protocols import Encoder, GalleryFaces
from analyst_app.recognition.subspaces import whitening

_RIDGE = 1.0
_OWN_COPIES, _OWN_SMALL = 0.15, 0.3
"""A filmed face's own copies know a little that no map can."""


@dataclass(frozen=True, eq=False)
class MatchedGallery:
    """The mapped gallery is never built: the probe is taken back through the map instead."""

    mapped: CosineMatcher
    filmed: Array
    """Better unit vectors for the first rows, which were filmed."""
    probe_mean: Array
    whiten: Array

    @classmethod
    def fit(
        cls, gallery: GalleryFaces, encoder: Encoder, rows: Rows, copies: Array, small: Array
    ) -> "MatchedGallery":
        """For each of `rows`: (copies, width) from faulty cameras, and one that is only small."""
        sharp, width = gallery.templates(encoder, rows), small.shape[1]
        mean, probe_mean = _mean(sharp), _mean(copies.mean(1))
        sharp, copies = sharp - mean, copies - probe_mean
        typical = copies.mean(1)
        # Ridge regression, which falls back on a plain fade where the gallery shows nothing.
        ridge = _RIDGE * np.eye(width, dtype=np.float32)
        fade = max(float(np.vdot(sharp, typical) / np.vdot(sharp, sharp)), 0.05)
        mapping = np.linalg.solve(sharp.T @ sharp + ridge, sharp.T @ typical + fade * ridge)
        expected = sharp @ mapping
        misses = (copies - expected[:, None]).reshape(-1, width)
        whiten = whitening(misses.T @ misses, 0.2 + width / len(misses))
        mapping = mapping @ whiten
        filmed = np.zeros((rows[-1] + 1, width), np.float32)
        filmed[rows] = unit(
            unit((expected + _OWN_COPIES * (typical - expected)) @ whiten)
            + _OWN_SMALL * unit((small - _mean(small)) @ whiten)
        )
        return cls(CosineMatcher(gallery, encoder, mapping.T, mean), filmed, probe_mean, whiten)

    def cosines(self, probe: Array, rows: Rows | None) -> Array:
        direction = unit((probe - self.probe_mean) @ self.whiten)
        cosines = self.mapped.cosines(direction, rows)
        if rows is None:
            cosines[: len(self.filmed)] = self.filmed @ direction
        else:
            own = rows < len(self.filmed)
            cosines[own] = self.filmed[rows[own]] @ direction
        return cosines


def _mean(vectors: Array) -> Array:
    """Pulled a little towards zero, or a gallery of one face would be centred away."""
    mean: Array = vectors.sum(0) / (len(vectors) + 1)
    return mean
