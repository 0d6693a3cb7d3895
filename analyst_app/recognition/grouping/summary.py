"""The little that grouping needs to know of a track."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.faces.face import Face
from analyst_app.faces.tracking.track import Sighting, quality_of
from analyst_app.recognition.methods.embedding.crops import embed_alternately
from analyst_app.recognition.models import Network

_CLEAR = 30.0
_ENOUGH = 1.7 * _CLEAR
"""Two clear faces tell nearly as much as five, and the network's passes are costly."""


@dataclass(frozen=True, eq=False)
class TrackSummary:
    template: Array | None
    quality: float
    """Of its best face."""
    scene: Hashable
    """One video stream, or one still."""
    first: Sighting
    last: Sighting
    goes_on: bool = False
    seconds: tuple[float, float] = (0.0, 0.0)
    """Of `first` and `last`."""

    @property
    def frames(self) -> range:
        """From its first to its last. A still has the one frame 0."""
        return range(self.first.frame or 0, (self.last.frame or 0) + 1)


def weight_of(quality: float) -> float:
    """In a mean of templates. Beyond a point, more detail tells a network no more."""
    return min(quality, _CLEAR)


def track_template(network: Network, faces: Sequence[Face]) -> Array:
    """The mean of one person's embeddings, in which a clear face counts for more."""
    weights = np.array([weight_of(quality_of(face)) for face in faces], np.float32)
    order = np.argsort(-weights, kind="stable")
    used = order[: np.searchsorted(weights[order].cumsum(), _ENOUGH) + 1].tolist()
    used *= 2 if len(used) == 1 else 1  # A lone face is also seen mirrored.
    return unit(weights[used] @ embed_alternately(network, [faces[at] for at in used]))
