"""A learned metric for a grid of jets: whiten each patch, and then the whole face.

Whitening divides every direction by how much one person's photos vary along it. A patch has few
enough dimensions for that to be estimated well from a small generic set; a whole face does not.
"""

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Rows, unit
from analyst_app.recognition.subspaces import person_means, whitened_lda

_PATCH = 2


def fit_metric(jets: Array, people: Rows, per_patch: int, width: int) -> Arrays:
    """From (samples, rows, columns, channels) jets, towards templates of `width` values."""
    patches = _patches(jets)
    means = patches.mean(1, keepdims=True, dtype=np.float32)
    axes = np.stack(
        [
            _steadiest(patch - mean, people, per_patch, 0.5)
            for patch, mean in zip(patches, means, strict=True)
        ]
    )
    local = {"patch means": means, "patch axes": axes}
    joined = np.concatenate(
        [_joined(local, part) for part in np.array_split(jets, 16) if len(part)]
    )
    mean = joined.mean(0)
    return {**local, "mean": mean, "axes": _steadiest(joined - mean, people, width, 0.7)}


def templates(metric: Arrays, jets: Array) -> Array:
    """(samples, width) unit vectors, whose dot product is the score."""
    return unit((_joined(metric, jets) - metric["mean"]) @ metric["axes"].T)


def _patches(jets: Array) -> Array:
    """(patches, samples, values)."""
    count, rows, columns, channels = jets.shape
    split = jets.reshape(count, rows // _PATCH, _PATCH, columns // _PATCH, _PATCH, channels)
    return split.transpose(1, 3, 0, 2, 4, 5).reshape(-1, count, _PATCH**2 * channels)


def _joined(metric: Arrays, jets: Array) -> Array:
    # Unit length gives a patch that is hidden or in shadow no more say than any other.
    local = unit((_patches(jets) - metric["patch means"]) @ metric["patch axes"].mT)
    return local.transpose(1, 0, 2).reshape(len(jets), -1)


def _steadiest(centred: Array, people: Rows, count: int, shrinkage: float) -> Array:
    """The (count, values) whitened axes along which people differ most."""
    means, own = person_means(centred, people)
    within = centred - means[own]
    _, axes = whitened_lda(centred.T @ centred, within.T @ within / len(within), shrinkage)
    return np.ascontiguousarray(axes[:count])
