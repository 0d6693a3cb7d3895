"""Entries about what reviewers saw and said."""

from analyst_app.storage.case.records.common import CaseRecord, Source
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.storage.stored import Stored, StoredLandmarks, StoredPoint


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


class PhotoReviewed(CaseRecord, frozen=True, tag="photo reviewed"):
    search: int
    person_id: int
    reviewer: Reviewer
    source: Source
    landmarks: StoredLandmarks


class Observation(CaseRecord, frozen=True, tag="feature noted"):
    """Replaces the same reviewer's earlier one for this component."""

    search: int
    person_id: int
    reviewer: Reviewer
    component: FacialComponent
    finding: Finding | None = None
    note: str = ""
    marks: tuple[Mark, ...] = ()


class Opinion(CaseRecord, frozen=True, tag="decision"):
    search: int
    person_id: int | None
    """None for a decision about the whole search."""
    reviewer: Reviewer
    outcome: Outcome
    note: str = ""


class SecondReview(CaseRecord, frozen=True, tag="second review"):
    reviewer: str
    begun: bool
    """False when it ends."""
    blind: bool = False
