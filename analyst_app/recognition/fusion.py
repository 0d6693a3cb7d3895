"""One score from several methods, weighted by the probe's resolution.

The methods that scan the whole gallery are standardised over it and averaged. The costly Gabor
correspondence search then reorders the leaders, so a gallery of any size is fused the same way.
"""

from collections.abc import Mapping

import numpy as np

from analyst_app.recognition.arrays import Array, Rows

SCANNED = ("embedding", "gabor-subspace")
RESCORING = "gabor"
_MOST_SAMPLED = 5000


def blend(scores: Mapping[str, Array], occupied: Rows, resolution: float) -> Array:
    """The weighted mean of the `SCANNED` methods' standard scores, for each row."""
    texture = _texture_share(resolution) if len(scores) > 1 else 1.0
    blended = np.zeros(len(next(iter(scores.values()))), np.float32)
    for name, values in scores.items():
        weight = 1 - texture if name == "embedding" and len(scores) > 1 else texture
        seen = values[occupied[:_MOST_SAMPLED]]
        blended += (values - seen.mean()) * (weight / max(float(seen.std()), 1e-6))
    return blended


def rescoring_weight(resolution: float, with_network: bool) -> float:
    """Per unit of the `RESCORING` score. Its fine patches only mislead on a small face.

    It is not standardised: when it barely separates the leaders, it should barely count.
    """
    weight = float(np.interp(resolution, (18, 28), (0, 10)))
    return weight * _texture_share(resolution) if with_network else weight


def _texture_share(resolution: float) -> float:
    """Beside a network. On a good photo it leaves little to add."""
    return float(np.interp(resolution, (12, 18, 30), (0.23, 0.17, 0.06)))
