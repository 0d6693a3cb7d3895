"""How often a search for someone who is not in the gallery would score this high.

All but the best few people in any search are strangers to the probe, so their scores show what
this very photo does against strangers in this very gallery. A bell curve fitted to them turns each
score into a surprise, minus the log of its tail area. Were the curve exact, surprises above a
threshold would be exponential with mean one. Look-alikes stretch that mean, so it is estimated
from the best strangers, and then gives the chance of a higher best score.
"""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, best_first

FEWEST_PEOPLE = 30
STANDS_OUT = 0.01
"""A candidate stands out when it is rarer than this."""
_TAIL = 30
_UNTRUSTED = 8
"""The best scores may be the person themselves, under up to this many names."""
_PRIOR_WEIGHT = 30
"""The usual stretch counts for as much as this many scores."""


@dataclass(frozen=True)
class NonMatedModel:
    """The distribution of the best score in searches for people who are not in the gallery."""

    people: int
    mean: float
    deviation: float
    threshold: float
    count: int
    """How many people scored above the threshold."""
    stretch: float

    @classmethod
    def estimate(
        cls, scores: Array, usual_stretch: float, sampled: Array | None = None, people: int = 0
    ) -> "NonMatedModel | None":
        """From one search's score for each person; None when they are too few or all alike.

        Given the `sampled` scores of so many `people`, only the best of `scores` are needed.
        """
        people = people or len(scores)
        if people < FEWEST_PEOPLE:
            return None
        count = min(_TAIL, people // 2)
        top = scores[best_first(scores, count + 1)]
        untrusted = _untrusted(count)
        mean, deviation = stranger_spread(scores if sampled is None else sampled)
        if deviation < 1e-3:
            return None
        surprises = _surprise((np.minimum(top, top[untrusted]) - mean) / deviation, people)
        excess = float((surprises - surprises[-1]).sum()) + _PRIOR_WEIGHT * usual_stretch
        return cls(people, mean, deviation, float(top[-1]), count, excess / _evidence(count))

    def chance(self, scores: Array | float) -> Array:
        """The share of such searches whose best score would be at least each of these."""
        # A few people cannot vouch for a very small chance, whatever the curve says.
        return np.maximum(self._survival(np.ravel(scores)), 0.1 / self.people).reshape(
            np.shape(scores)
        )

    def chance_of_one(self, score: float) -> float:
        """The share of strangers who would reach a score. It knows only the tail, so no more."""
        expected = -np.log1p(-self._survival(np.array([score]))[0])
        return max(float(expected), 0.1) / self.people

    def score_at(self, chance: float) -> float:
        """The best score that this share of such searches would reach."""
        scores = self.threshold + self.deviation * np.linspace(0, 12, 240)
        return float(np.interp(-chance, -self._survival(scores), scores))

    def density(self, scores: Array) -> Array:
        """The distribution's curve over rising scores, for drawing."""
        slope: Array = -np.gradient(self._survival(scores), scores)
        return slope

    def span(self) -> tuple[float, float]:
        """The scores between which the curve is worth drawing."""
        return self.threshold, self.score_at(0.001)

    def _survival(self, scores: Array) -> Array:
        standard = (np.append(scores, [self.threshold]) - self.mean) / self.deviation
        surprises = _surprise(standard, self.people)
        excess = (surprises[:-1] - surprises[-1]).clip(0) / self.stretch
        # The Lomax form allows for the stretch being an estimate from few scores.
        evidence = _evidence(self.count)
        survival: Array = -np.expm1(-self.count * (1 + excess / evidence) ** -evidence)
        return survival


def any_false_lead(searches: int) -> float:
    """The chance that a stranger stands out in at least one of so many searches."""
    return 1 - (1 - STANDS_OUT) ** searches


def stranger_spread(scores: Array) -> tuple[float, float]:
    """The mean and deviation of (people,) scores, which the best few cannot widen."""
    untrusted = _untrusted(min(_TAIL, len(scores) // 2))
    cap = np.partition(scores, len(scores) - 1 - untrusted)[-1 - untrusted]
    trusted = np.minimum(scores, cap).astype(np.float64)
    return float(trusted.mean()), float(trusted.std()) * (1 + untrusted / len(scores))


def _untrusted(count: int) -> int:
    return min(_UNTRUSTED, count // 3)


def _evidence(count: int) -> int:
    return count - _untrusted(count) + _PRIOR_WEIGHT


def _surprise(standard: Array, people: int) -> Array:
    """By Student's curve, since the mean and deviation come from only so many people."""
    from scipy.special import stdtr

    surprise: Array = -np.log(stdtr(people - 1, -standard.astype(np.float64)) + 1e-300)
    return surprise


def in_words(chance: float) -> str:
    """A chance as searches, rounded to what the estimate can bear."""
    if chance > 0.6:
        return "most searches"
    if chance < 0.001:
        return "under 1 search in 1,000"
    return f"about 1 search in {one_in(chance):,}"


def one_in(chance: float) -> int:
    """Rounded down to one digit."""
    step = 10 ** int(np.log10(1 / chance))
    return max(2, int(1 / chance // step * step))
