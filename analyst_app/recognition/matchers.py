"""The two ways to compare templates. Either reads a gallery's matrix once and never copies it."""

import copy
from abc import ABC, abstractmethod
from typing import Self

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.recognition.method import SampleMatcher
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces
from analyst_app.recognition.sketch import Sketch

_BLOCK_VALUES = 1 << 17
"""A block of this many values stays in the processor's cache between two passes."""


class _TemplateMatcher(SampleMatcher, ABC):
    """Needs each template's length, and keeps those of the whole gallery."""

    def __init__(self, gallery: GalleryFaces, encoder: Encoder) -> None:
        self.gallery, self.encoder = gallery, encoder
        self._all_lengths: Array | None = None

    def over(self, gallery: GalleryFaces) -> Self:
        """The same measure, of other faces."""
        if gallery is self.gallery:
            return self
        other = copy.copy(self)
        other.gallery, other._all_lengths = gallery, None
        return other

    @abstractmethod
    def _lengths(self, templates: Array) -> Array: ...

    def _fetch(self, rows: Rows | None) -> tuple[Array, Array]:
        templates = np.asarray(self.gallery.templates(self.encoder, rows))
        if self._all_lengths is not None:
            return templates, self._all_lengths if rows is None else self._all_lengths[rows]
        lengths = np.empty(len(templates), np.float32)
        step = max(1, _BLOCK_VALUES // templates.shape[1])
        for start in range(0, len(templates), step):
            lengths[start : start + step] = self._lengths(templates[start : start + step])
        if rows is None:
            self._all_lengths = lengths
        return templates, lengths


class DistanceMatcher(_TemplateMatcher):
    """Minus the Euclidean distance, with (width,) `weights` on the squared differences."""

    def __init__(self, gallery: GalleryFaces, encoder: Encoder, weights: Array) -> None:
        super().__init__(gallery, encoder)
        self.weights = weights.astype(np.float32)

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        scores = self.squared_distances(sample, *self._fetch(rows))
        np.sqrt(scores, out=scores)
        return np.negative(scores, out=scores)

    def sketch_sample(self, sample: Sample) -> list[Sketch]:
        probe = sample.template(self.encoder)
        weighted = self.weights * probe
        return [Sketch(self.encoder, weighted, self.weights, float(weighted @ probe))]

    def squared_distances(self, sample: Sample, templates: Array, lengths: Array) -> Array:
        probe = sample.template(self.encoder)
        weighted = self.weights * probe
        squares: Array = templates @ (-2 * weighted)
        squares += lengths
        squares += weighted @ probe
        return np.maximum(squares, 0, out=squares)

    def _lengths(self, templates: Array) -> Array:
        squared: Array = np.square(templates) @ self.weights
        return squared


class CosineMatcher(_TemplateMatcher):
    """The cosine between templates, seen from a (width,) `centre` along (count, width) `axes`.

    With no centre it is the origin, and with no axes they are the templates' own.
    """

    def __init__(
        self,
        gallery: GalleryFaces,
        encoder: Encoder,
        axes: Array | None = None,
        centre: Array | None = None,
    ) -> None:
        super().__init__(gallery, encoder)
        self.axes = None if axes is None else axes.astype(np.float32)
        self.centre = centre

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        return self.cosines(self.direction(sample.template(self.encoder)), rows)

    def sketch_sample(self, sample: Sample) -> list[Sketch]:
        return [self.sketch(self.direction(sample.template(self.encoder)))]

    def sketch(self, direction: Array) -> Sketch:
        """Templates that have a centre are unit vectors, and all about as far from it."""
        if self.axes is not None and self.centre is None:
            length = np.square(self.axes).sum(0)
            return Sketch(self.encoder, self._taken_back(direction), length)
        return Sketch(self.encoder, self._taken_back(direction) / self._fetch(None)[1].mean())

    def seen(self, templates: Array) -> Array:
        """The gallery's (..., width) templates as (..., count) unit vectors."""
        return unit(self._moved(templates))

    def direction(self, templates: Array) -> Array:
        """The same, of a probe's."""
        return self.seen(templates)

    def cosines(self, directions: Array, rows: Rows | None = None) -> Array:
        """(rows, ...) against (count, ...) directions, taken back to the templates' space."""
        templates, lengths = self._fetch(rows)
        taken_back = self._taken_back(directions)
        cosines: Array = templates @ taken_back.astype(np.float32)
        if self.centre is not None:
            cosines -= self.centre @ taken_back
        cosines /= lengths if cosines.ndim == 1 else lengths[:, None]
        return cosines.clip(-1, 1, out=cosines)

    def _taken_back(self, directions: Array) -> Array:
        return directions if self.axes is None else self.axes.T @ directions

    def _moved(self, templates: Array) -> Array:
        centred = templates if self.centre is None else templates - self.centre
        return centred if self.axes is None else centred @ self.axes.T

    def _lengths(self, templates: Array) -> Array:
        seen = self._moved(templates)
        lengths: Array = np.sqrt(np.vecdot(seen, seen)) + 1e-6
        return lengths


def only(chosen: Rows | slice, weights: Array) -> Array:
    """The weights, with zero in every column but the chosen."""
    kept = np.zeros(len(weights), np.float32)
    kept[chosen] = weights[chosen]
    return kept
