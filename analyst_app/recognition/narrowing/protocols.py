"""What a server must do, so that a search needs only a sample of a gallery and its leaders."""

from typing import NamedTuple, Protocol, runtime_checkable

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.protocols import GalleryFaces
from analyst_app.recognition.sketch import Sketch


class Scanned(NamedTuple):
    """Some faces, in any order."""

    slots: Rows
    people: Rows
    scores: Array

    def only(self, chosen: Array) -> "Scanned":
        return Scanned(*(column[chosen] for column in self))


class RemotePeople(Protocol):
    """The people of one search."""

    @property
    def count(self) -> int: ...

    @property
    def sample(self) -> GalleryFaces:
        """Every face of those whom `People.sample` would choose."""

    def scan(self, sketch: Sketch, floor: float) -> Scanned:
        """All their faces that score at least `floor`."""

    def scores(self, sketch: Sketch, slots: Rows) -> Array: ...

    def sample_with(self, people: Rows) -> GalleryFaces:
        """The sample, and every face of these people."""


@runtime_checkable
class RemoteGallery(GalleryFaces, Protocol):
    """Its own rows are only those that methods learn from."""

    def searched(self, among: Rows | None) -> RemotePeople:
        """The people with these ids, or everybody. The same object while those stay the same."""
