"""The axes along which each subspace method compares faces."""

from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array, Rows, unit
from analyst_app.recognition.methods.subspace.eigenfaces import eigenfaces
from analyst_app.recognition.methods.subspace.ica import IcaMatcher
from analyst_app.recognition.methods.subspace.likelihood import LikelihoodMatcher
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.methods.subspace.selected import SELECTED
from analyst_app.recognition.methods.subspace.selection import Variation
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.recognition.registry import METHODS
from analyst_app.recognition.subspaces import Subspace

FAMILIES = {
    "Eigenface": ("selected", "pca", "pca-mahalanobis"),
    "Fisherface": ("lda", "lda-shift"),
    "Intra-eigenface": ("bayes", "ppca"),
    "Independent component": ("ica",),
}
"""What one axis is called, and the methods that compare along such axes."""
DROPPING = ("pca", "pca-mahalanobis")


@dataclass(frozen=True, eq=False)
class Basis:
    method: str
    mean: Array
    axes: Array
    """(count, masked pixels): what each axis adds to a face."""
    filters: Array
    """(count, masked pixels): what reads each axis off a face, weighted as the method does."""
    eigenvalues: Array | None
    variation: Variation | None = None

    @property
    def noun(self) -> str:
        return next(noun for noun, methods in FAMILIES.items() if self.method in methods)

    def used(self, settings: Settings) -> Rows:
        """The axes that the method compares along, in the order that it takes them."""
        if self.variation and self.method == "selected":
            return self.variation.select(settings.eta, settings.features)
        first = settings.drop if self.method in DROPPING else 0
        return np.arange(len(self.axes))[first : first + settings.features]

    def rebuild(self, vectors: Array, used: Rows) -> Array:
        """The nearest faces that these axes can make. The axes need not be orthogonal."""
        axes = self.axes[used]
        amounts = np.linalg.lstsq(axes @ axes.T, axes @ (vectors - self.mean).T)[0]
        rebuilt: Array = self.mean + amounts.T @ axes
        return rebuilt

    def shares(self, pair: Array, used: Rows) -> Array:
        """Each axis's share of the squared distance between two faces; zero where unused."""
        readings = (pair - self.mean) @ self.filters[used].T
        if self.method == "ica":  # A cosine is a distance between directions.
            readings = unit(readings)
        squares = np.zeros(len(self.axes))
        squares[used] = np.square(readings[0] - readings[1])
        return squares / (squares.sum() or 1)


def basis_of(method: str, ranker: Ranker) -> Basis:
    """Raises `NotApplicable`, with the reason, when the gallery or model cannot give one."""
    match ranker.preparer.matcher(METHODS[method], Settings()):
        case IcaMatcher(space=space) as ica:
            return Basis(method, space.mean, ica.sources, ica.unmixing @ space.axes, None)
        case LikelihoodMatcher(space=space) | SubspaceMatcher(space=space) if (
            method in FAMILIES["Intra-eigenface"]
        ):
            # Their own mean is that of differences between photos: a blank.
            return _from(method, replace(space, mean=eigenfaces(ranker.models).mean), True)
        case SubspaceMatcher(space=space, whitened=whitened) if method in FAMILIES["Eigenface"]:
            variation = ranker.preparer.matcher(SELECTED, Settings()).variation
            return replace(_from(method, space, whitened), variation=variation)
        case SubspaceMatcher(space=space, whitened=whitened):
            return _from(method, space, whitened)
    raise NotApplicable(f"{method} does not compare faces along axes.")


def generic_basis(models: Models) -> Basis:
    """The eigenfaces as `pca` uses them, which no gallery affects."""
    return _from("pca", eigenfaces(models), whitened=False)


def _from(method: str, space: Subspace, whitened: bool) -> Basis:
    filters = space.axes / np.sqrt(space.variances)[:, None] if whitened else space.axes
    return Basis(method, space.mean, space.axes, filters, space.variances)
