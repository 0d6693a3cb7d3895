"""Every method, by name. The grid, the command line and the evaluation all read this list."""

from collections.abc import Iterable
from contextlib import suppress

from analyst_app.errors import Refusal
from analyst_app.recognition import fusion
from analyst_app.recognition.method import Encoder, Method
from analyst_app.recognition.methods.embedding import EMBEDDING
from analyst_app.recognition.methods.gabor import GABOR, GABOR_16, GABOR_32
from analyst_app.recognition.methods.gabor_subspace import GABOR_SUBSPACE
from analyst_app.recognition.methods.ica import ICA
from analyst_app.recognition.methods.kpca import KPCA
from analyst_app.recognition.methods.lda import LDA, LDA_SHIFT
from analyst_app.recognition.methods.likelihood import BAYES, PPCA
from analyst_app.recognition.methods.pc2a import PC2A
from analyst_app.recognition.methods.pca import PCA, PCA_MAHALANOBIS
from analyst_app.recognition.methods.pixels import PIXELS
from analyst_app.recognition.methods.selected import SELECTED, SELECTED_WHITENED
from analyst_app.recognition.model import NotApplicable, Part, Toolkit

_LISTED: tuple[Method, ...] = (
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

FUSED = "fused"
_FUSED_FROM = (*fusion.SCANNED, fusion.RESCORING)
_FUSED_SUMMARY = "The strongest methods at hand, normalised and weighted by the probe's quality."
_SHOWN_FIRST = ("embedding", "gabor-subspace", "gabor", "selected")


def all_names() -> tuple[str, ...]:
    return (FUSED, *METHODS)


def checked(names: Iterable[str]) -> tuple[str, ...]:
    """Names as typed, once each; an unknown one is refused."""
    cleaned = tuple(dict.fromkeys(name.strip().lower() for name in names if name.strip()))
    for name in cleaned:
        if name not in all_names():
            raise Refusal(f"There is no method “{name}”. Choose from: {', '.join(all_names())}.")
    return cleaned


def summary(name: str) -> str:
    return _FUSED_SUMMARY if name == FUSED else METHODS[name].summary


def default_methods(toolkit: Toolkit) -> tuple[str, ...]:
    """The few columns that inform most, `fused` first."""
    return (FUSED, *(name for name in _SHOWN_FIRST if toolkit.network or name != "embedding"))


def behind(names: Iterable[str]) -> list[Method]:
    """The methods that must run to give these columns."""
    wanted = {each for name in names for each in (_FUSED_FROM if name == FUSED else (name,))}
    return [method for name, method in METHODS.items() if name in wanted]


def parts_for(names: Iterable[str]) -> list[Part]:
    return list(dict.fromkeys(part for method in behind(names) for part in method.parts))


def encoders_for(toolkit: Toolkit, names: Iterable[str]) -> list[Encoder]:
    """The stored templates that these methods may read."""
    encoders: list[Encoder] = []
    for method in behind(names):
        with suppress(NotApplicable):
            encoders += method.encoders(toolkit)
    return [encoder for encoder in dict.fromkeys(encoders) if encoder.stored]


def stored_encoders(toolkit: Toolkit) -> list[Encoder]:
    """The templates that a gallery keeps of every face, for the default methods."""
    return [each for each in encoders_for(toolkit, default_methods(toolkit)) if not each.most_rows]


def calibration_encoders(toolkit: Toolkit) -> list[Encoder]:
    """Costly templates of a gallery's first rows, which only searches with poor photos read."""
    return [each for each in encoders_for(toolkit, default_methods(toolkit)) if each.most_rows]
