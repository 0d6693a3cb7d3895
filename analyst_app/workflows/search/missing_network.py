"""A gallery that was made with a network is searched without one only at the analyst's word."""

from collections.abc import Callable
from typing import TypeVar

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.storage.gallery import Gallery

T = TypeVar("T")

_UNNAMED = "a face network"


class NetworkMissing(Refusal):
    """Each front end adds its own way to install the network, and to go on without."""

    def __init__(self, gallery: str, network: str) -> None:
        super().__init__(
            f"“{gallery}” was made with {network}, which is not in use here. "
            "Without a network, the search misses many people whom it would find."
        )


def or_missing_network(work: Callable[[Progress], T], progress: Progress) -> T | NetworkMissing:
    """For the window's jobs, where this refusal is a question to ask and not a failure."""
    try:
        return work(progress)
    except NetworkMissing as missing:
        return missing


def network_made_with(gallery: Gallery) -> str:
    """In words, or empty. The first release logged a network's name only with a search."""
    if name := gallery.logged_network():
        return f"the network {name}"
    return _UNNAMED if gallery.has_templates(EMBEDDING.name) else ""


def done_without(network: str) -> str:
    return f"The gallery was made with {network}, and the analyst searched without it."
