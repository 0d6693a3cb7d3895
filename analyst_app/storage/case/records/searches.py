"""Entries about searches of a gallery."""

from typing import Annotated

from msgspec import Meta

from analyst_app.storage.case.records.common import (
    CaseRecord,
    MarkedView,
    Source,
    StoredFace,
    picture_key,
)
from analyst_app.storage.case.records.unknowns import TrackNumber, UnknownNumber
from analyst_app.storage.stored import (
    Stored,
    StoredAdjustments,
    StoredNonMated,
    StoredOrigin,
    StoredProvenance,
    StoredSettings,
)


class PointsPlaced(CaseRecord, frozen=True, tag="points placed"):
    view: MarkedView


class Adjusted(CaseRecord, frozen=True, tag="probe adjusted"):
    source: Source
    adjustments: StoredAdjustments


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


class Search(CaseRecord, frozen=True, tag="search", omit_defaults=True):
    views: Annotated[tuple[MarkedView, ...], Meta(min_length=1)]
    asked_methods: tuple[str, ...]
    rank_by: str
    top: int
    settings: StoredSettings
    provenance: StoredProvenance
    gallery_folder: str
    """Or its URL, which never holds a password."""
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
    tracks: tuple[TrackNumber, ...] = ()
    """The track of each pooled view. The next free number makes the view a track of its own."""
    unknown: UnknownNumber | None = None
    """Whose those tracks were at the time."""
    exact_ranks: int | None = None
    """A method's ranks beyond this are estimates."""

    def __post_init__(self) -> None:
        if not len(self.views) == len(self.faces) == len(self.quality):
            raise ValueError("each view needs its face and its quality notes")
        if not self.pooled_views:
            raise ValueError("every view is left out")
        if len(self.tracks) != (len(self.pooled) if self.unknown else 0):
            raise ValueError("each pooled view needs its track")

    @property
    def pooled(self) -> list[int]:
        left_out = () if self.pool_all else self.disagreeing
        return [index for index in range(len(self.views)) if index not in left_out]

    @property
    def pooled_views(self) -> list[MarkedView]:
        return [self.views[index] for index in self.pooled]


class Repeated(CaseRecord, frozen=True, tag="search repeated"):
    search: int
    same: bool
    changes: tuple[str, ...]
    rerun: int | None
    """The number of the search that holds the new list, when it differed."""


class Alert(Stored, frozen=True):
    """A candidate who newly stands out, in a search that a recheck recorded."""

    search: int
    person_id: int


class LookAlike(Stored, frozen=True):
    unknown: UnknownNumber
    other_case: str
    other_unknown: str


class Rechecked(CaseRecord, frozen=True, tag="unsolved faces rechecked"):
    provenance: StoredProvenance
    unknowns: tuple[UnknownNumber, ...]
    alerts: tuple[Alert, ...]
    look_alikes: tuple[LookAlike, ...]
    problems: tuple[str, ...]
