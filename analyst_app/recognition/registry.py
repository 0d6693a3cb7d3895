"""Every method, by name. The grid, the command line and the evaluation all read this list."""

from collections.abc import Iterable
from contextlib import suppress

from analyst_app.base.errors import Refusal
from analyst_app.recognition.method import Matcher, Method
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.recognition.methods.fused.method import FUSED_METHOD
from analyst_app.recognition.methods.gabor_graph.method import GABOR, GABOR_16, GABOR_32
from analyst_app.recognition.methods.gabor_subspace.method import GABOR_SUBSPACE
from analyst_app.recognition.methods.subspace.ica import ICA
from analyst_app.recognition.methods.subspace.kpca import KPCA
from analyst_app.recognition.methods.subspace.lda import LDA, LDA_SHIFT
from analyst_app.recognition.methods.subspace.likelihood import BAYES, PPCA
from analyst_app.recognition.methods.subspace.pc2a import PC2A
from analyst_app.recognition.methods.subspace.pca import PCA, PCA_MAHALANOBIS
from analyst_app.recognition.methods.subspace.pixels import PIXELS
from analyst_app.recognition.methods.subspace.selected import SELECTED, SELECTED_WHITENED
from analyst_app.recognition.models import ModelComponent, Models, NotApplicable
from analyst_app.recognition.protocols import Encoder

_LISTED: tuple[Method[Matcher], ...] = (
    FUSED_METHOD,
    EMBEDDING,
    GABOR_SUBSPACE,
    GABOR,
    GABOR_32,
    GABOR_16,
    SELECTED,
    SELECTED_WHITENED,
    PCA,
    PCA_MAHALANOBIS,
    PIXELS,
    PC2A,
    LDA,
    LDA_SHIFT,
    PPCA,
    BAYES,
    ICA,
    KPCA,
)
METHODS = {method.name: method for method in _LISTED}

FUSED = FUSED_METHOD.name
USUAL = (FUSED, "embedding", "gabor-subspace", "gabor", "selected")
"""The few that inform most."""


def all_names() -> tuple[str, ...]:
    return tuple(METHODS)


def checked(names: Iterable[str]) -> tuple[str, ...]:
    """Names as typed, once each; an unknown one is refused."""
    cleaned = tuple(dict.fromkeys(name.strip().lower() for name in names if name.strip()))
    for name in cleaned:
        if name not in all_names():
            raise Refusal(f"There is no method “{name}”. Choose from: {', '.join(all_names())}.")
    return cleaned


def summary(name: str) -> str:
    return METHODS[name].summary


def default_methods(models: Models) -> tuple[str, ...]:
    return tuple(name for name in USUAL if models.network or name != "embedding")


def behind(names: Iterable[str]) -> list[Method[Matcher]]:
    """The methods that must run to give these columns."""
    wanted = {each for name in names for each in (METHODS[name], *METHODS[name].members)}
    return [method for method in METHODS.values() if method in wanted]


def components_for(names: Iterable[str]) -> list[ModelComponent]:
    return list(dict.fromkeys(each for method in behind(names) for each in method.components))


def encoders_for(models: Models, names: Iterable[str]) -> list[Encoder]:
    """The stored templates that these methods may read."""
    encoders: list[Encoder] = []
    for method in behind(names):
        with suppress(NotApplicable):
            encoders += method.encoders(models) if method.encoders else ()
    return [encoder for encoder in dict.fromkeys(encoders) if encoder.stored]


def stored_encoders(models: Models) -> list[Encoder]:
    """The templates that a gallery keeps of every face, for the default methods."""
    return [
        each for each in encoders_for(models, default_methods(models)) if not each.calibration_size
    ]


def calibration_encoders(models: Models) -> list[Encoder]:
    """Costly templates of a sample of a gallery, which only searches with poor photos read."""
    return [each for each in encoders_for(models, default_methods(models)) if each.calibration_size]
