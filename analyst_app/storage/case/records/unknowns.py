"""Entries about the faces in the evidence, and whose they are.

Tracks are numbered from 0 in the order in which the log brings them in, and unknowns from 1.
"""

from dataclasses import replace
from typing import Annotated, Literal, Self

from msgspec import Meta

from analyst_app.faces.face import Landmarks
from analyst_app.storage.case.records.common import CaseRecord, MarkedView, Sha256, StoredFace
from analyst_app.storage.stored import (
    Stored,
    StoredOrigin,
)

UnknownNumber = Annotated[int, Meta(ge=1, le=10**9)]
TrackNumber = Annotated[int, Meta(ge=0)]
Step = Literal["proposed", "merged", "split", "added"]
"""Only the first is the program's."""


class StoredSighting(Stored, frozen=True, array_like=True, gc=False):
    """One face in one picture. A clip has thousands, so each is a short row."""

    frame: int | None
    seconds: float | None
    right_x: float
    right_y: float
    left_x: float
    left_y: float
    size: Annotated[float, Meta(gt=0)]
    """`Landmarks.size`, which the eyes of a turned head do not tell."""

    @classmethod
    def of(cls, frame: int | None, seconds: float | None, points: Landmarks) -> Self:
        places = (
            round(float(each), 1) for each in (*points.right_eye, *points.left_eye, points.size)
        )
        return cls(frame, None if seconds is None else round(seconds, 3), *places)

    @property
    def eyes(self) -> Landmarks:
        return Landmarks((self.right_x, self.right_y), (self.left_x, self.left_y))

    @property
    def landmarks(self) -> Landmarks:
        """With a mouth straight below the eyes, so that their size is the face's."""
        eyes = self.eyes
        (x, y), (mouth_x, mouth_y) = eyes.eye_centre, eyes.mouth_or_typical
        reach = self.size / max(eyes.eye_distance, 0.1)
        return replace(eyes, mouth=(x + (mouth_x - x) * reach, y + (mouth_y - y) * reach))


class KeptFace(Stored, frozen=True):
    """One of a track's best sightings, ready to be shown or searched.

    A scan keeps no whole frame.
    """

    view: MarkedView
    crop: StoredFace
    quality: float | None
    """As the scan judged it. None for a face that the analyst chose."""


class StoredTrack(Stored, frozen=True, omit_defaults=True):
    """One face followed through a clip, or one face in a still."""

    sightings: Annotated[tuple[StoredSighting, ...], Meta(min_length=1)]
    """In order, in the pixels of the picture as its kept faces were turned."""
    faces: Annotated[tuple[KeptFace, ...], Meta(min_length=1)]
    """Best first."""
    template: bytes = b""
    """Little-endian half floats."""
    network: str = ""
    """The fingerprint of the network that made the template."""
    goes_on: bool = False
    """It is a piece of a long stay, whose rest starts in the next frame."""

    @property
    def origin(self) -> StoredOrigin:
        """Of its best picture."""
        return self.faces[0].view.source.origin


class Scanned(CaseRecord, frozen=True, tag="faces found"):
    exhibit: Sha256
    tracks: tuple[StoredTrack, ...]
    problems: tuple[str, ...]
    resume_at: tuple[int, int] | None
    """The part of the file, and the frame in it, from which to go on. None at the end."""
    seconds: float = 0.0
    """How far into its footage the scan has come."""
    damaged: int = 0
    """Frames since the last such entry that could not be decoded."""


class Move(Stored, frozen=True):
    tracks: Annotated[tuple[TrackNumber, ...], Meta(min_length=1)]
    to: UnknownNumber


class Cut(Stored, frozen=True):
    """The sightings from `frame` on become a new track."""

    track: TrackNumber
    frame: int
    faces: tuple[KeptFace, ...]
    """For a side that would have no kept face."""


class Regrouped(CaseRecord, frozen=True, tag="faces grouped", omit_defaults=True):
    step: Step
    moves: tuple[Move, ...]
    added: StoredTrack | None = None
    cut: Cut | None = None


class Named(CaseRecord, frozen=True, tag="unknown named"):
    unknown: UnknownNumber
    name: str


class Dismissed(CaseRecord, frozen=True, tag="unknowns dismissed"):
    unknowns: tuple[UnknownNumber, ...]
    dismissed: bool
    """False when they are brought back."""
    reason: str = ""


class Undone(CaseRecord, frozen=True, tag="undone"):
    entry: Annotated[int, Meta(ge=1)]


class Sought(CaseRecord, frozen=True, tag="person sought"):
    """The case's sightings were ranked against a photo or a gallery person."""

    who: str
    photos: tuple[Sha256, ...]
    closest: tuple[tuple[TrackNumber, float], ...]
