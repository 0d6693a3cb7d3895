"""One score from several methods: each normalised over the gallery, then weighted."""

from collections.abc import Mapping

import numpy as np

from analyst_app.recognition.arrays import Array

_MOST_SAMPLED = 5000


def weights(resolution: float) -> dict[str, float]:
    return {"embedding": 1.0, "gabor-subspace": 0.3, "gabor": 0.1}


def fuse(scores: Mapping[str, Array], occupied: Array, resolution: float) -> Array:
    """Weighted mean of standard scores, a row each."""
    weight = weights(resolution)
    total = sum(weight[name] for name in scores)
    fused: Array = sum(
        weight[name] / total * _standard(values, occupied) for name, values in scores.items()
    )
    return fused


def _standard(scores: Array, occupied: Array) -> Array:
    seen = scores[occupied[:_MOST_SAMPLED]]
    standard: Array = (scores - seen.mean()) / max(float(seen.std()), 1e-6)
    return standard
