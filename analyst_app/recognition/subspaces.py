"""Linear subspaces of face vectors. None of them forms a pixels-by-pixels matrix."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Rows, unit

MOST_SAMPLES = 4000
"""The eigenproblem is cubic in the samples, and more than this hardly moves the leading axes."""
_RANK_TOLERANCE = 1e-6
"""Products are float32, so an eigenvalue below this share of the largest is rounding."""
_SHRINKAGE = 1e-3


@dataclass(frozen=True, eq=False)
class Subspace:
    mean: Array
    """(width,)"""
    axes: Array
    """(count, width), unit rows, the most important first."""
    variances: Array
    """(count,) of the training data along each axis."""
    spectrum: Array
    """The variances of all axes that the data spanned, kept or not."""

    @classmethod
    def of(cls, arrays: Arrays) -> "Subspace":
        """From a model component that holds `arrays()`."""
        spectrum = arrays["spectrum"]
        return cls(arrays["mean"], arrays["axes"], spectrum[: len(arrays["axes"])], spectrum)

    def arrays(self) -> Arrays:
        return {"mean": self.mean, "axes": self.axes, "spectrum": self.spectrum}

    def project(self, vectors: Array) -> Array:
        """(..., width) to (..., count)."""
        coefficients: Array = vectors @ self.axes.T - self._origin
        return coefficients

    @cached_property
    def _origin(self) -> Array:
        """Centring after projection spares a copy of the vectors."""
        origin: Array = self.axes @ self.mean
        return origin


def evenly(count: int, most: int) -> Rows:
    """Up to `most` of the numbers below `count`, evenly spread."""
    return np.linspace(0, count - 1, min(count, most)).round().astype(np.intp)


def leading_eigenvectors(matrix: Array) -> tuple[Array, Array]:
    """A symmetric matrix's positive eigenvalues, largest first, and their vectors as rows."""
    values, vectors = np.linalg.eigh(matrix)  # scipy's would hold the GIL.
    rank = _rank(values)
    return values[::-1][:rank], vectors.T[::-1][:rank]


def fix_signs(axes: Array) -> Array:
    """Make each row's largest entry positive, in place, so that all solvers agree."""
    for axis in axes:
        if axis.max() < -axis.min():
            np.negative(axis, out=axis)
    return axes


def principal_components(vectors: Array, most: int | None = None, energy: float = 1.0) -> Subspace:
    """PCA of (samples, width) vectors, through the samples' Gram matrix (Turk and Pentland).

    Keeps the fewest axes that hold more than `energy` of the variance, and at most `most`.
    """
    mean = vectors.mean(0, dtype=np.float32)
    centred = vectors[evenly(len(vectors), MOST_SAMPLES)].astype(np.float32, copy=False)
    centred -= mean
    scatter, mixtures = leading_eigenvectors(centred @ centred.T)
    enough = int(np.searchsorted(np.cumsum(scatter), energy * scatter.sum(), side="right")) + 1
    count = len(scatter[: enough if energy < 1 else None][:most])
    axes = (mixtures[:count] / np.sqrt(scatter[:count, None])) @ centred
    spectrum = scatter / len(centred)
    return Subspace(mean, fix_signs(axes), spectrum[:count], spectrum)


def person_means(vectors: Array, people: Rows) -> tuple[Array, Rows]:
    """(people, width) means, and each sample's row among them."""
    _, own, counts = np.unique(people, return_inverse=True, return_counts=True)
    starts = np.cumsum(counts) - counts
    order = np.argsort(own, kind="stable")
    sums = vectors[order[starts]]
    # One pass for every person's second photo, one for the third: far quicker than `reduceat`.
    for nth in range(1, counts.max()):
        having = np.flatnonzero(counts > nth)
        sums[having] += vectors[order[starts[having] + nth]]
    return sums / counts[:, None].astype(vectors.dtype), own


def scatter_parts(vectors: Array, people: Rows) -> tuple[Array, Array]:
    """Each sample as (its person's offset from the mean, its own offset from its person).

    The two parts' covariances are the between- and within-person scatter matrices.
    """
    means, own = person_means(vectors, people)
    return means[own] - vectors.mean(0), vectors - means[own]


def whitening(scatter: Array, shrinkage: float, power: float = 0.5) -> Array:
    """(width, width) columns that make a covariance round, but for `shrinkage` of its mean.

    A `power` under a half goes only part of the way.
    """
    variances, directions = np.linalg.eigh(scatter)
    floor = shrinkage * variances.mean() + 1e-12
    columns: Array = directions / (variances.clip(0) + floor) ** power
    return columns


def whitened_lda(spread: Array, within: Array, shrinkage: float) -> tuple[Array, Array]:
    """Fisher's discriminants, by whitening `within` and then turning (Fukunaga 1990, 10.2).

    From the (width, width) scatter between people, or in all, and that within them. Gives the
    (width,) ratios of the two, largest first, and their (width, width) axes as rows, each scaled to
    a within-person variance of one. `shrinkage` keeps a direction in which the few photos at hand
    happen not to vary from counting for everything.
    """
    columns = whitening(within, shrinkage)
    ratios, turns = np.linalg.eigh(columns.T @ spread @ columns)
    return ratios[::-1], (columns @ turns).T[::-1]


def fisherfaces(coefficients: Array, people: Rows, space: Subspace) -> Subspace:
    """LDA of (samples, count) coefficients in a PCA `space` (Belhumeur et al. 1997).

    Its variances are Fisher ratios.
    """
    between, within = scatter_parts(coefficients.astype(np.float64), people)
    ratios, turns = whitened_lda(between.T @ between, within.T @ within, _SHRINKAGE)
    rank = _rank(ratios) if within.any() else 0
    axes = unit(turns[:rank]).astype(np.float32) @ space.axes
    return Subspace(space.mean, fix_signs(axes), ratios[:rank], ratios[:rank])


def _rank(eigenvalues: Array) -> int:
    return int(np.count_nonzero(eigenvalues > max(_RANK_TOLERANCE * eigenvalues.max(), 1e-9)))
