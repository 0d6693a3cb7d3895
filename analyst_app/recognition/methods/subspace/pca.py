"""`pca` and `pca-mahalanobis`: the nearest neighbour along the leading eigenfaces."""

from functools import partial

from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    coefficient_encoder,
    coefficient_encoders,
    eigenfaces,
)
from analyst_app.recognition.methods.subspace.matcher import SubspaceMatcher
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.protocols import Settings


def _prepare(preparer: Preparer, settings: Settings, whitened: bool) -> SubspaceMatcher:
    space, encoder = eigenfaces(preparer.models), coefficient_encoder(preparer.models)
    if settings.drop >= len(space.axes):
        raise NotApplicable(
            f"The model has {len(space.axes)} eigenfaces, so dropping {settings.drop} leaves none."
        )
    used = slice(settings.drop, settings.drop + settings.features)
    return SubspaceMatcher(preparer.gallery, encoder, space, used, whitened)


PCA = Method(
    "pca",
    "Distance along the first eigenfaces: the directions in which faces differ most.",
    partial(_prepare, whitened=False),
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
PCA_MAHALANOBIS = Method(
    "pca-mahalanobis",
    "Distance along the first eigenfaces, each divided by its spread so that all count alike.",
    partial(_prepare, whitened=True),
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
