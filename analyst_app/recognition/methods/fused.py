"""One score from several methods, weighted by the probe's resolution.

The methods that scan the whole gallery are standardised over it and averaged. The costly Gabor
correspondence search then reorders the leaders, so a gallery of any size is fused the same way.
Every constant was chosen on a split of the generic lists.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows

NETWORK, TEXTURE, RESCORING = "embedding", "gabor-subspace", "gabor"
SCANNED = (NETWORK, TEXTURE)
_MOST_SAMPLED = 5000


@dataclass(frozen=True)
class Fusion:
    texture: float
    """The share of `TEXTURE`; `NETWORK` has the rest."""
    rescoring: float
    """Per unit of the `RESCORING` score, which is not standardised: when it barely separates the
    leaders, it should barely count."""

    @classmethod
    def at(cls, resolution: float, with_network: bool) -> "Fusion":
        # On a good photo a network leaves little to add. On a poor one, fine patches mislead.
        texture = np.interp(resolution, (12, 18, 30), (0.23, 0.17, 0.06)) if with_network else 1
        rescoring = np.interp(resolution, (18, 34, 50), (0, 16, 40))
        return cls(float(texture), float(texture * rescoring))

    @property
    def usual_stretch(self) -> float:
        """How much longer than a bell curve's the tail of strangers' scores tends to be."""
        return 1.05 + 0.75 * self.texture**2 + 0.028 * self.rescoring

    def blend(self, scores: Mapping[str, Array], occupied: Rows) -> Array:
        """The weighted mean of the `SCANNED` methods' standard scores, for each row."""
        blended = np.zeros(len(scores[TEXTURE]), np.float32)
        for name, share in ((NETWORK, 1 - self.texture), (TEXTURE, self.texture)):
            if share:
                seen = scores[name][occupied[:_MOST_SAMPLED]]
                blended += (scores[name] - seen.mean()) * (share / max(float(seen.std()), 1e-6))
        return blended
