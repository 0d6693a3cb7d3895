"""Entries about what reviewers saw and said."""

from typing import Annotated, Literal

from msgspec import UNSET, Meta, UnsetType

from analyst_app.storage.case.records.common import CaseRecord, MarkedView, Source, StoredFace
from analyst_app.storage.case.records.unknowns import TrackNumber, UnknownNumber
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome, Support
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredLandmarks,
    StoredPoint,
    StoredProvenance,
)

Side = Literal["probe", "known"]


class Reviewer(Stored, frozen=True):
    """Who judged, and under which conditions."""

    name: str
    second: bool
    blind: bool


class Mark(Stored, frozen=True):
    """A point on an untouched picture."""

    picture: str
    """The `picture_key` of its origin."""
    point: StoredPoint


class Look(Stored, frozen=True):
    """How a picture was shown to a reviewer."""

    picture: str
    adjustments: StoredAdjustments
    mirrored: bool


class KnownFace(Stored, frozen=True):
    """The face that an unknown is held against. A loose photo has only a `subject`."""

    view: MarkedView
    crop: StoredFace
    quality: tuple[str, ...]
    subject: str
    identifier: str
    other_names: tuple[str, ...]
    details: dict[str, str]
    person_uid: str
    gallery: str


class OneToOne(CaseRecord, frozen=True, tag="one to one"):
    """An unknown was put beside one known face, with no search."""

    views: Annotated[tuple[MarkedView, ...], Meta(min_length=1)]
    faces: tuple[StoredFace, ...]
    quality: tuple[tuple[str, ...], ...]
    known: KnownFace
    tracks: tuple[TrackNumber, ...] = ()
    """As in a `Search`."""
    unknown: UnknownNumber | None = None

    def __post_init__(self) -> None:
        if not len(self.views) == len(self.faces) == len(self.quality):
            raise ValueError("each view needs its face and its quality notes")
        if len(self.tracks) != (len(self.views) if self.unknown else 0):
            raise ValueError("each view needs its track")

    @property
    def pooled(self) -> list[int]:
        return list(range(len(self.views)))

    @property
    def pooled_views(self) -> list[MarkedView]:
        return list(self.views)


class _SinceFormat2(CaseRecord, frozen=True, kw_only=True):
    pairing: int | UnsetType = UNSET
    """The number of a one-to-one comparison, in place of a search and a person."""


class ReviewStep(_SinceFormat2, frozen=True):
    """Something that a reviewer saw or said."""

    search: int | None
    person_id: int | None
    """None for the search as a whole."""
    reviewer: Reviewer


class ProbeAnalysed(ReviewStep, frozen=True, tag="probe analysed"):
    """Which components the probe shows at all. It concerns no candidate."""

    visible: tuple[FacialComponent, ...]
    not_visible: tuple[FacialComponent, ...]
    note: str
    looks: tuple[Look, ...]


class PhotoReviewed(ReviewStep, frozen=True, tag="photo reviewed"):
    source: Source
    landmarks: StoredLandmarks


class Displayed(ReviewStep, frozen=True, tag="picture shown"):
    """Each view of the probe that was put on screen, and each change to either side's look."""

    side: Side
    look: Look


class Observation(ReviewStep, frozen=True, tag="feature noted"):
    """Replaces the same reviewer's earlier one for this component."""

    component: FacialComponent
    finding: Finding | None = None
    note: str = ""
    marks: tuple[Mark, ...] = ()


class Conclusion(ReviewStep, frozen=True):
    outcome: Outcome
    note: str = ""
    support: Support | UnsetType = UNSET

    @property
    def verdict(self) -> tuple[Outcome, Support | None]:
        return self.outcome, self.support or None


class Opinion(Conclusion, frozen=True, tag="decision"):
    """One reviewer's own."""


class Resolution(Conclusion, frozen=True, tag="disagreement resolved"):
    """It stands until one of the opinions that it settled is changed."""


class Scored(ReviewStep, frozen=True, tag="scores shown"):
    pictures: tuple[str, str]
    """The keys of the probe's and the known one."""
    scores: dict[str, float]
    stranger_chance: float | None
    why_no_figure: str
    strangers: int
    warnings: tuple[str, ...]
    provenance: StoredProvenance
    """Its gallery is the reference, and is empty if there was none."""


class SecondReview(CaseRecord, frozen=True, tag="second review"):
    reviewer: str
    begun: bool
    """False when it ends."""
    blind: bool = False
