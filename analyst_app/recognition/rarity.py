"""How often a search for someone who is not in the gallery would score this high.

All but the best few people in any search are strangers to the probe, so their scores show what
this very photo does against strangers in this very gallery. The top of such scores falls off
about exponentially (peaks over a threshold), and that tail gives the chance of a higher best.
"""

from dataclasses import dataclass

import numpy as np

from analyst_app.recognition.arrays import Array, best_first

FEWEST_PEOPLE = 30
STANDS_OUT = 0.01
"""A candidate stands out when it is rarer than this."""
_TAIL = 30
_UNTRUSTED = 2
"""The best scores may be the person themselves, perhaps under two names."""


@dataclass(frozen=True)
class Strangers:
    """The distribution of the best score in searches for people who are not in the gallery."""

    threshold: float
    scale: float
    count: int
    """How many people scored above the threshold."""

    @classmethod
    def estimate(cls, scores: Array) -> "Strangers | None":
        """From one search's score for each person; None when they are too few."""
        if len(scores) < FEWEST_PEOPLE:
            return None
        count = min(_TAIL, len(scores) // 2)
        top = scores[best_first(scores, count + 1)].astype(np.float64)
        excess = np.minimum(top[:count], top[_UNTRUSTED]) - top[count]
        scale = float(excess.sum() / (count - _UNTRUSTED))
        return cls(float(top[count]), scale, count) if scale > 1e-6 else None

    def chance(self, score: float) -> float:
        """The share of such searches whose best score would be at least this."""
        return float(self._survival(np.array(score)))

    def density(self, scores: Array) -> Array:
        """The distribution's curve over rising scores, for drawing."""
        slope: Array = -np.gradient(self._survival(scores), scores)
        return slope

    def span(self) -> tuple[float, float]:
        """The scores between which the curve is worth drawing."""
        return self.threshold, self.threshold + self.scale * (np.log(self.count) + 7)

    def _survival(self, scores: Array) -> Array:
        # The Lomax form allows for the scale being an estimate from few scores.
        freedom = self.count - _UNTRUSTED
        excess = np.maximum(scores - self.threshold, 0) / self.scale
        expected_above = self.count * (1 + excess / freedom) ** -freedom
        survival: Array = -np.expm1(-expected_above)
        return survival


def in_words(chance: float) -> str:
    """A chance as searches, rounded to what the estimate can bear."""
    if chance > 0.6:
        return "most searches"
    if chance < 0.001:
        return "under 1 search in 1,000"
    once_in = 1 / chance
    step = 10 ** int(np.log10(once_in))
    return f"about 1 search in {max(2, int(once_in // step) * step):,}"
