"""Likeness in units that mean the same for any network."""

import math
from dataclasses import dataclass

from analyst_app.base.arrays import Array
from analyst_app.recognition.models import Models


@dataclass(frozen=True, eq=False)
class LikenessScale:
    spread: float | None = None

    @classmethod
    def of(cls, models: Models) -> "LikenessScale | None":
        """None without a network."""
        return cls() if models.network else None

    def scores(self, one: Array, others: Array) -> Array:
        """In deviations of unrelated directions."""
        scores: Array = one @ others.T * math.sqrt(one.shape[-1])
        return scores


def alike_bar(comparisons: int) -> float:
    """The `likeness` from which two groups look alike, when so many pairs are compared."""
    return 4.6 + 0.2 * math.log(max(comparisons, 1))
