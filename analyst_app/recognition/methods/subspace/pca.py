"""`pca` and `pca-mahalanobis`: the nearest neighbour along the leading eigenfaces."""

from functools import partial

from analyst_app.recognition.matchers import by_distance, only
from analyst_app.recognition.methods.subspace.eigenfaces import (
    EIGENFACES,
    coefficient_encoder,
    coefficient_encoders,
    eigenfaces,
)
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.protocols import GalleryFaces, Matcher, Method, Settings


def _prepare(models: Models, gallery: GalleryFaces, settings: Settings, exponent: int) -> Matcher:
    variances = eigenfaces(models).variances
    if settings.drop >= len(variances):
        raise NotApplicable(
            f"The model has {len(variances)} eigenfaces, so dropping {settings.drop} leaves none."
        )
    used = slice(settings.drop, settings.drop + settings.features)
    return by_distance(gallery, coefficient_encoder(models), only(used, variances**exponent))


PCA = Method(
    "pca",
    "Distance along the first eigenfaces: the directions in which faces differ most.",
    partial(_prepare, exponent=0),
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
PCA_MAHALANOBIS = Method(
    "pca-mahalanobis",
    "Distance along the first eigenfaces, each divided by its spread so that all count alike.",
    partial(_prepare, exponent=-1),
    (EIGENFACES,),
    coefficient_encoders,
    tunable=True,
)
