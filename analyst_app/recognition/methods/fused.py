"""`fused`: one score from several methods, weighted by the probe's resolution.

The methods that scan the whole gallery are standardised over it and averaged. The costly Gabor
correspondence search then reorders the leaders, so a gallery of any size is fused the same way.
Every constant was chosen on a split of the generic lists.
"""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.method import Matcher, Method, Preparer
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.recognition.methods.gabor_graph.method import GABOR
from analyst_app.recognition.methods.gabor_subspace.method import GABOR_SUBSPACE
from analyst_app.recognition.open_set import NonMatedModel
from analyst_app.recognition.probe import PooledProbe
from analyst_app.recognition.protocols import Settings, sample

SHORTLIST = 32
"""The people who are rescored: always as many, so that a longer list changes no score."""
_MOST_SAMPLED = 5000


@dataclass(frozen=True)
class Weights:
    texture: float
    """The share of `gabor-subspace`; `embedding` has the rest."""
    rescoring: float
    """Per unit of the `gabor` score, which is not standardised: when it barely separates the
    leaders, it should barely count."""

    @classmethod
    def at(cls, resolution: float, with_network: bool) -> "Weights":
        # On a good photo a network leaves little to add. On a poor one, fine patches mislead.
        texture = np.interp(resolution, (12, 18, 30), (0.23, 0.17, 0.06)) if with_network else 1
        rescoring = np.interp(resolution, (18, 34, 50), (0, 16, 40))
        return cls(float(texture), float(texture * rescoring))

    @property
    def usual_stretch(self) -> float:
        """How much longer than a bell curve's the tail of non-mated scores tends to be."""
        return 1.05 + 0.75 * self.texture**2 + 0.028 * self.rescoring


@dataclass(frozen=True, eq=False)
class _Fusion:
    weights: Weights
    scores: Array
    """(rows,) with the leaders rescored, and the rest as they were."""
    leaders: Rows
    least_bonus: float


class FusedMatcher(Matcher):
    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        self.network = preparer.matcher(EMBEDDING, settings) if preparer.models.network else None
        self.texture = preparer.matcher(GABOR_SUBSPACE, settings)
        self.rescoring = preparer.matcher(GABOR, settings)
        self._sampled = sample(preparer.gallery, _MOST_SAMPLED)

    def score(self, probe: PooledProbe, rows: Rows | None = None) -> Array:
        fusion = self._fusion(probe)
        # The rest count as the worst leader, so that none overtakes a person who was rescored.
        scores = fusion.scores + fusion.least_bonus
        scores[fusion.leaders] = fusion.scores[fusion.leaders]
        return scores if rows is None else scores[rows]

    def non_mated(self, probe: PooledProbe) -> NonMatedModel | None:
        fusion = self._fusion(probe)
        return NonMatedModel.estimate(probe.among.best(fusion.scores), fusion.weights.usual_stretch)

    def _fusion(self, probe: PooledProbe) -> _Fusion:
        return probe.memo.get(self._fuse, self._fuse, probe)

    def _fuse(self, probe: PooledProbe) -> _Fusion:
        weights = Weights.at(probe.resolution, self.network is not None)
        scores = self._standardised(self.texture.scan(probe), weights.texture)
        if self.network:
            scores += self._standardised(self.network.scan(probe), 1 - weights.texture)
        if not weights.rescoring:
            return _Fusion(weights, scores, np.array([], np.intp), 0.0)
        leaders = probe.among.leading_rows(scores, SHORTLIST)
        rescored = self.rescoring.score(probe, leaders)
        bonus = weights.rescoring * (rescored - np.median(rescored))
        scores[leaders] += bonus
        return _Fusion(weights, scores, leaders, float(bonus.min()))

    def _standardised(self, scores: Array, share: float) -> Array:
        seen = scores[self._sampled]
        scaled: Array = (scores - seen.mean()) * (share / max(float(seen.std()), 1e-6))
        return scaled


FUSED_METHOD = Method(
    "fused",
    "The strongest methods at hand, normalised and weighted by the probe's quality.",
    FusedMatcher,
    members=(EMBEDDING, GABOR_SUBSPACE, GABOR),
)
