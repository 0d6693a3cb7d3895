"""Discriminant eigenface selection (Wang, Plataniotis and Venetsanopoulos 2005, section 4)."""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows


@dataclass(frozen=True, eq=False)
class Variation:
    """How faces vary along each candidate eigenface. All are (eigenfaces,) variances."""

    between: Array
    """Between the people of the generic set (equation 6)."""
    within: Array
    """Within the people of the generic set (equation 9)."""
    gallery: Array
    """Between the people of the gallery (equation 12)."""

    def blended(self, eta: float) -> Array:
        """The numerator of equation 3."""
        return eta * self.between.astype(np.float64) + (1 - eta) * self.gallery

    def select(self, eta: float, count: int) -> Rows:
        """Up to `count` eigenfaces, in the order that forward selection takes them (4.3)."""
        between, within = self.blended(eta), self.within.astype(np.float64)
        chosen = [0]
        for _ in range(1, min(count, len(between))):
            criterion = (between[chosen].sum() + between) / (within[chosen].sum() + within)  # (3)
            criterion[chosen] = -np.inf
            chosen.append(int(criterion.argmax()))
        return np.array(chosen, np.intp)
