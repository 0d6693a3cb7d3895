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

    def decoy_share(self, sample: Sample) -> float:
        """The part of a true match's cosine that the decoys share."""
        return sum(
            term.share * float(term.direction @ term.space.direction(self.decoy(sample, term))) ** 2
            for term in self.terms(sample)
        )

    def trait_scores(self, sample: Sample, rows: Rows | None = None) -> tuple[Array, Array]:
        """(rows,) twice: the cosines, and the part of them that the sample's decoys share.

        The second is what taking the decoys' direction out of the probe's would take off.
        """
        both = []
        for term in self.terms(sample):
            own, decoy = term.direction, term.space.direction(self.decoy(sample, term))
            cosines = term.space.cosines(np.stack([own, decoy], axis=1), rows)
            both.append(cosines * np.array([term.share, term.share * (own @ decoy)], np.float32))
        whole, shared = np.add.reduce(both).T
        return whole, shared
