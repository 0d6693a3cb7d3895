"""The parts that several kinds of entry share."""

from typing import Annotated

from msgspec import Meta

from analyst_app.evidence.picture import Origin
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredLandmarks,
    StoredOrigin,
    StoredPoint,
)

Sha256 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
"""With `EvidenceFile`, this keeps a stranger's log from naming a file outside its folder."""
_Side = Annotated[int, Meta(ge=1, le=10**9)]
_LARGEST_CROP = 2000


class CaseRecord(Stored, frozen=True, tag_field="action"):
    """The tag is the log entry's action."""


class Source(Stored, frozen=True):
    """One picture of an evidence file."""

    origin: StoredOrigin
    still: Sha256 | None = None
    """The decoded frame or NIST image, so that showing it never needs a decoder."""


class MarkedView(Stored, frozen=True, omit_defaults=True):
    source: Source
    landmarks: StoredLandmarks
    placed_by: dict[str, str]
    adjustments: StoredAdjustments
    # Since format 2:
    painted_out: tuple[tuple[float, float, Annotated[float, Meta(gt=0)]], ...] = ()
    """Discs as (x, y, radius), in the pixels of the picture before any turn."""
    size: tuple[_Side, _Side] | None = None
    """The picture's width and height, before any turn."""


class StoredFace(Stored, frozen=True):
    """A `Face`, with its pixels in a derived file."""

    pixels: Sha256
    landmarks: StoredLandmarks
    scale: float
    offset: StoredPoint

    def __post_init__(self) -> None:
        points = self.landmarks.live()
        if not (points.eye_distance > 0 and points.size < _LARGEST_CROP):
            raise ValueError("a crop's points cannot be a face")


def picture_key(origin: Origin | StoredOrigin) -> str:
    """The same for the same pixels, wherever their file lies."""
    place = (origin.frame, origin.field, origin.aspect and float(origin.aspect), origin.record)
    # Named, and left out where they are 1, so that the keys of format 1 still hold.
    later = ((name, getattr(origin, name)) for name in ("page", "stream", "revision", "member"))
    named = (f"{name}={value}" for name, value in later if value not in (None, 1))
    return ":".join(str(part) for part in (origin.sha256, *place, *named) if part is not None)
