"""Methods that blend cosines in several spaces, and whose scores can be checked against decoys."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.faces.face import Face
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import SampleMatcher
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.sketch import Sketch, blended

_HARDLY_CHANGED = (0.6, 0.88)
_SOFTNESS = 25.0
"""Alignments whose cosines are within about 1/25 of the best one count beside it."""


@dataclass(frozen=True, eq=False)
class Term:
    """One cosine of a blend."""

    share: float
    space: CosineMatcher
    templates: Array
    """(alignments, width) of the probe. A gallery face scores by those that suit it best."""

    @property
    def direction(self) -> Array:
        return self.space.direction(unit(self.templates.mean(0)))

    @property
    def mean_direction(self) -> Array:
        """Not of length one: a product with it is the mean of the alignments' cosines."""
        mean: Array = self.space.direction(self.templates).mean(0)
        return mean

    def cosines(self, rows: Rows | None) -> Array:
        each = self.space.cosines(self.space.direction(self.templates).T, rows)
        if len(self.templates) == 1:
            return each[:, 0]
        each *= _SOFTNESS
        soft: Array = np.log(np.exp(each, out=each) @ np.full(len(self.templates), 1, np.float32))
        return (soft - np.float32(np.log(len(self.templates)))) / np.float32(_SOFTNESS)


class BlendMatcher(SampleMatcher, ABC):
    main: CosineMatcher
    """The space in which two good photos are compared."""

    @abstractmethod
    def terms(self, sample: Sample) -> Sequence[Term]:
        """Their shares sum to one."""

    @abstractmethod
    def decoy(self, sample: Sample, term: Term) -> Array:
        """(width,) the mean template of the sample's decoys, for the space of a term."""

    @abstractmethod
    def careful_template(self, face: Face) -> Array:
        """(width,) for `main`, averaged over a few alignments."""

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        scores: Array = np.add.reduce([t.share * t.cosines(rows) for t in self.terms(sample)])
        return scores

    def sketch_sample(self, sample: Sample) -> list[Sketch]:
        return blended((t.share, [t.space.sketch(t.mean_direction)]) for t in self.terms(sample))

    def checked_scores(self, sample: Sample, amount: float) -> Array:
        """(rows,) the cosines, with `amount` of the decoys' direction taken out of the probe's."""
        parts = []
        for term in self.terms(sample):
            own, decoy = term.direction, term.space.direction(self.decoy(sample, term))
            shared = float(own @ decoy)
            # A picture that bending hardly changes holds little that is anybody's face.
            least = float(np.interp(shared, _HARDLY_CHANGED, (0, 1.1)))
            parts.append(term.share * term.space.cosines(own - max(amount, least) * shared * decoy))
        checked: Array = np.add.reduce(parts)
        return checked
