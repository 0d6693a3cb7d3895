"""What a case's log can say. The fields are the stored format."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

from analyst_app.evidence.picture import Origin
from analyst_app.storage.audit import Event
from analyst_app.storage.case.vocabulary import FacialComponent, Finding, Outcome
from analyst_app.storage.migration import MIGRATED
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredLandmarks,
    StoredNonMated,
    StoredOrigin,
    StoredPoint,
    StoredProvenance,
    StoredSettings,
    plain,
)

# These two patterns are what keeps a stranger's log from naming a file outside its folder.
Sha256 = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]
EvidenceFile = Annotated[
    str, Meta(pattern=r"\Aevidence/[A-Za-z0-9_-]{0,41}[0-9a-f]{16}(\.[a-z0-9]{1,8})?\Z")
]
_LARGEST_CROP = 2000
Role = Literal["probe", "gallery photo"]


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


class ListedCandidate(Stored, frozen=True, omit_defaults=True):
    """A candidate as the search gave it."""

    rank: int
    person_id: int
    photo_id: int
    subject: str
    details: dict[str, str]
    path: str
    sha256: str
    face: StoredFace
    score: float
    scores: dict[str, float]
    ranks: dict[str, int]
    chance: float | None
    # Since format 2:
    person_uid: str = ""
    identifier: str = ""
    other_names: tuple[str, ...] = ()
    parted_with: tuple[str, ...] = ()
    """The keys of pictures that this case had seen as theirs, and that are so no longer."""
    origin: StoredOrigin | None = None
    """Which picture of the file was ranked. Its path is left out."""

    @property
    def picture(self) -> str:
        """Its `picture_key`. Format 1 gave only the file's hash."""
        return picture_key(self.origin) if self.origin else self.sha256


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


class CaseRecord(Stored, frozen=True, tag_field="action"):
    """The tag is the log entry's action."""


class Details(CaseRecord, frozen=True, tag="case details"):
    number: str
    examiner: str
    reason: str

    @property
    def unstated(self) -> list[str]:
        return [name for name in self.__struct_fields__ if not getattr(self, name)]


class Exhibit(CaseRecord, frozen=True, tag="evidence added"):
    file: EvidenceFile
    sha256: Sha256
    size: int
    role: Role
    name: str
    copied_from: str


class PointsPlaced(CaseRecord, frozen=True, tag="points placed"):
    view: MarkedView


class Adjusted(CaseRecord, frozen=True, tag="probe adjusted"):
    source: Source
    adjustments: StoredAdjustments


class Search(CaseRecord, frozen=True, tag="search", omit_defaults=True):
    views: Annotated[tuple[MarkedView, ...], Meta(min_length=1)]
    asked_methods: tuple[str, ...]
    rank_by: str
    top: int
    settings: StoredSettings
    provenance: StoredProvenance
    gallery_folder: str
    faces: tuple[StoredFace, ...]
    quality: tuple[tuple[str, ...], ...]
    """The quality notes of each view."""
    methods: dict[str, str]
    """The columns that were scored, in order, each with its summary."""
    ranked_by: str
    candidates: tuple[ListedCandidate, ...]
    score_ranges: dict[str, tuple[float, float]]
    shortlisted: dict[str, int]
    unavailable: dict[str, str]
    strangers: StoredNonMated | None
    outlook: str | None
    warnings: tuple[str, ...]
    # Since format 2:
    gallery_uid: str = ""
    where: tuple[str, ...] = ()
    """The filter's conditions, as the command line takes them."""
    people_searched: int | None = None
    disagreeing: tuple[int, ...] = ()
    """The views, from 0, that seemed to show somebody else: left out, unless `pool_all`."""
    pool_all: bool = False
    masked: tuple[int, ...] = ()
    searched_without: str = ""

    def __post_init__(self) -> None:
        if not len(self.views) == len(self.faces) == len(self.quality):
            raise ValueError("each view needs its face and its quality notes")
        if not self.pooled_views:
            raise ValueError("every view is left out")

    @property
    def pooled_views(self) -> list[MarkedView]:
        left_out = () if self.pool_all else self.disagreeing
        return [view for index, view in enumerate(self.views) if index not in left_out]


class Repeated(CaseRecord, frozen=True, tag="search repeated"):
    search: int
    same: bool
    changes: tuple[str, ...]
    rerun: int | None
    """The number of the search that holds the new list, when it differed."""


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


class CaseNote(CaseRecord, frozen=True, tag="note"):
    author: str
    text: str


class Validation(CaseRecord, frozen=True, tag="validation attached"):
    title: str
    header: Annotated[tuple[str, ...], Meta(min_length=1)]
    rows: tuple[tuple[str, ...], ...]
    notes: tuple[str, ...]
    chart: Sha256 | None

    def __post_init__(self) -> None:
        if any(len(row) != len(self.header) for row in self.rows):
            raise ValueError("a row is not as long as the header")


class Export(CaseRecord, frozen=True, tag="export"):
    kind: str
    path: str
    sha256: Sha256


class Migrated(CaseRecord, frozen=True, tag=MIGRATED):
    before: int
    after: int
    software: str


Record = (
    Details
    | Migrated
    | Exhibit
    | PointsPlaced
    | Adjusted
    | Search
    | Repeated
    | PhotoReviewed
    | Observation
    | Opinion
    | SecondReview
    | CaseNote
    | Validation
    | Export
)


def encode(record: Record) -> tuple[str, dict[str, Any]]:
    """A log entry's action and data."""
    data = plain(record)
    return data.pop("action"), data


def decode(event: Event) -> Record:
    """Raises ValueError for an entry that this version could not have written."""
    try:
        data = {**event.data, "action": event.action}
        record: Record = msgspec.convert(data, Record)
    except (ValueError, TypeError, RecursionError) as error:
        raise ValueError(f"Log entry {event.number} cannot be understood: {error}.") from error
    return record


def picture_key(origin: Origin | StoredOrigin) -> str:
    """The same for the same pixels, wherever their file lies."""
    place = (origin.frame, origin.field, origin.aspect and float(origin.aspect), origin.record)
    # Named, and left out where they are 1, so that the keys of format 1 still hold.
    later = ((name, getattr(origin, name)) for name in ("page", "stream", "revision", "member"))
    named = (f"{name}={value}" for name, value in later if value not in (None, 1))
    return ":".join(str(part) for part in (origin.sha256, *place, *named) if part is not None)
