"""The first stage of `fused`: a standard score for every face, and what decoys account for."""

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition import tuning
from analyst_app.recognition.blends import BlendMatcher
from analyst_app.recognition.method import Matcher, Preparer
from analyst_app.recognition.methods.embedding.method import EmbeddingMatcher
from analyst_app.recognition.methods.fused.norms import GalleryNorms
from analyst_app.recognition.open_set import stranger_spread
from analyst_app.recognition.probe import PooledProbe
from analyst_app.recognition.sketch import Sketch, blended

_NETWORK_DECOYS, _TEXTURE_DECOYS = 1.0, 3.0
"""How much of the decoys' direction is taken out. Texture's are bent further, and share less."""


def spread(matcher: Matcher, probe: PooledProbe) -> tuple[float, float]:
    """The mean and deviation of a method's scan, summed so finely that order cannot matter."""

    def measure() -> tuple[float, float]:
        seen = matcher.scan(probe).take(probe.among.sample.rows).astype(np.float64)
        return float(seen.mean()), max(float(seen.std()), 1e-6)

    return probe.memo.get((spread, matcher), measure)


def _standardised(matcher: Matcher, probe: PooledProbe) -> Array:
    mean, deviation = spread(matcher, probe)
    return (matcher.scan(probe) - mean) / deviation


class GalleryScanner:
    def __init__(
        self, preparer: Preparer, texture: BlendMatcher, network: EmbeddingMatcher | None
    ) -> None:
        self.texture, self.network = texture, network
        self.strongest: BlendMatcher = network or texture
        self.tuning = tuning.WITH_NETWORK if network else tuning.WITHOUT_NETWORK
        space = self.strongest.main.over(preparer.reference)
        self.norms = preparer.learned.get(GalleryNorms, GalleryNorms, space)

    def shares(self, resolution: float) -> dict[BlendMatcher, float]:
        texture = self.tuning.texture_share.at(resolution)
        return {self.texture: texture} | ({self.network: 1 - texture} if self.network else {})

    def scores(self, probe: PooledProbe) -> Array:
        """(rows,) Do not write to them."""
        return probe.memo.get(self, self._blend, probe)

    def decoy_loss(self, probe: PooledProbe, matcher: BlendMatcher) -> Array:
        """(rows,) what one method's standard scores lose when the decoys' part is taken out."""
        return probe.memo.get((self, matcher), self._loss, probe, matcher)

    def sketches(self, probe: PooledProbe) -> list[Sketch]:
        shares = self.shares(probe.resolution).items()
        return blended((share / spread(m, probe)[1], m.sketches(probe)) for m, share in shares)

    def _loss(self, probe: PooledProbe, matcher: BlendMatcher) -> Array:
        amount, pooled = _TEXTURE_DECOYS if matcher is self.texture else _NETWORK_DECOYS, []
        for view, share in probe.shares.items():
            probe.progress("Checking the scores", 0, 0)
            pooled.append(share * matcher.checked_scores(view, amount))
        # In the strangers' spread: in a small gallery the leaders would widen it, and hide a loss.
        standard = []
        for scores in (matcher.scan(probe), np.add.reduce(pooled)):
            mean, deviation = stranger_spread(probe.among.sample.best(scores))
            standard.append((scores - mean) / max(deviation, 1e-6))
        loss: Array = standard[0] - standard[1]
        return loss

    def _blend(self, probe: PooledProbe) -> Array:
        shares = self.shares(probe.resolution).items()
        parts = [share * _standardised(each, probe) for each, share in shares]
        blended: Array = np.add.reduce(parts)
        return blended
