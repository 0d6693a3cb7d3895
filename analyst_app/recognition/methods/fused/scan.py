"""The first stage of `fused`: a standard score for every face, with and without the check."""

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition import tuning
from analyst_app.recognition.blends import BlendMatcher
from analyst_app.recognition.methods.embedding.method import EmbeddingMatcher
from analyst_app.recognition.probe import PooledProbe


def spread(scores: Array, rows: Rows) -> tuple[float, float]:
    """The mean and deviation of some rows' scores, summed so finely that order cannot matter."""
    seen = scores.take(rows).astype(np.float64)
    return float(seen.mean()), max(float(seen.std()), 1e-6)


def standardised(scores: Array, rows: Rows) -> Array:
    mean, deviation = spread(scores, rows)
    return (scores - mean) / deviation


class Scanner:
    def __init__(self, texture: BlendMatcher, network: EmbeddingMatcher | None) -> None:
        self.texture, self.network = texture, network
        self.strongest: BlendMatcher = network or texture
        self.tuning = tuning.WITH_NETWORK if network else tuning.WITHOUT_NETWORK

    def shares(self, resolution: float) -> dict[BlendMatcher, float]:
        texture = self.tuning.texture_share.at(resolution)
        return {self.texture: texture} | ({self.network: 1 - texture} if self.network else {})

    def scores(self, probe: PooledProbe) -> Array:
        """(rows,) Do not write to them."""
        return probe.memo.get(self, self._blend, probe)

    def checked_scores(self, probe: PooledProbe) -> Array:
        """(rows,) the same, less what a decoy of the probe would score too."""
        return probe.memo.get((self, self.tuning), self._check, probe)

    def _check(self, probe: PooledProbe) -> Array:
        parts = []
        for matcher, share in self.shares(probe.resolution).items():
            graded = (
                self.tuning.texture_decoy if matcher is self.texture else self.tuning.network_decoy
            )
            pooled = []
            for sample, weight in probe.shares.items():
                probe.progress("Checking the scores", 0, 0)
                pooled.append(weight * matcher.checked_scores(sample, graded.at(sample.resolution)))
            parts.append(share * standardised(np.add.reduce(pooled), probe.among.rows))
        checked: Array = np.add.reduce(parts)
        return checked

    def _blend(self, probe: PooledProbe) -> Array:
        shares = self.shares(probe.resolution).items()
        parts = [share * standardised(each.scan(probe), probe.among.rows) for each, share in shares]
        blended: Array = np.add.reduce(parts)
        return blended
