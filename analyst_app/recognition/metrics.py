"""Identification rates, from the rank at which each probe found its own person."""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows

MISSED = np.iinfo(np.int32).max
"""The rank of a probe that could not be searched, or whose person was not there to find."""
_Z_95 = 1.96


def _within(ranks: Rows, people: int, weights: Array | None = None) -> Array:
    """The (weighted) number of probes within rank 1, 2, ... `people`."""
    return np.bincount(np.minimum(ranks, people + 1), weights, people + 2)[1:-1].cumsum()


@dataclass(frozen=True, eq=False)
class Curve:
    """A cumulative match characteristic: [k - 1] is the share of all probes within rank k."""

    rates: Array
    low: Array
    high: Array
    """The 95% confidence interval."""
    probes: int

    @classmethod
    def of(cls, ranks: Rows, owners: Rows, people: int) -> "Curve":
        """`owners` numbers each probe's person, and `people` is the gallery's size."""
        rates = _within(ranks, people) / len(ranks)
        count = len(ranks) / _design_effect(ranks, owners, rates)
        # Wilson's interval, which stays sensible at 0% and 100%.
        pull = _Z_95**2 / count
        centre = (rates + pull / 2) / (1 + pull)
        half = np.sqrt(pull * rates * (1 - rates) + pull**2 / 4) / (1 + pull)
        return cls(
            rates, (centre - half).clip(0, rates), (centre + half).clip(rates, 1), len(ranks)
        )

    def at(self, rank: int) -> tuple[float, float, float]:
        """(rate, low, high). Beyond the gallery's size the curve is flat."""
        index = min(rank, len(self.rates)) - 1
        return float(self.rates[index]), float(self.low[index]), float(self.high[index])


def _design_effect(ranks: Rows, owners: Rows, rates: Array) -> Array:
    """How many probes are worth one independent probe: one person's tend to fail together."""
    ranks = ranks[np.lexsort((ranks, owners))]
    _, owners, sizes = np.unique(np.sort(owners), return_inverse=True, return_counts=True)
    earlier = np.arange(len(ranks)) - (np.cumsum(sizes) - sizes)[owners]
    # The sum over people of (hits - rate x probes) squared, expanded so that it runs along ranks.
    hits_squared = _within(ranks, len(rates), 2 * earlier + 1)
    hits_by_size = _within(ranks, len(rates), sizes[owners])
    spread = hits_squared - 2 * rates * hits_by_size + rates**2 * (sizes @ sizes)
    effect: Array = np.maximum(spread / np.maximum(len(ranks) * rates * (1 - rates), 1e-6), 1)
    return effect


def rank_needed(ranks: Rows, percent: int) -> int | None:
    """The shortest list that holds this share of the probes' people; None if no list does."""
    needed = int(np.sort(ranks)[-(-percent * len(ranks) // 100) - 1])
    return None if needed == MISSED else needed
