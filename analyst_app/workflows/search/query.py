"""What a search is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from analyst_app.evidence.picture import Adjustments, Origin, Picture
from analyst_app.faces.face import Face, Landmarks
from analyst_app.recognition.open_set import STANDS_OUT, NonMatedModel
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.provenance import Provenance

DEFAULT_TOP = 20
MAX_TOP = 1000


@dataclass(frozen=True, eq=False)
class ProbeView:
    """One photo or frame of the unknown person."""

    picture: Picture
    """As read, before any adjustment."""
    landmarks: Landmarks
    """In the pixels of the adjusted picture."""
    placed_by: Mapping[str, str] = field(default_factory=dict)
    """Who placed each of `right_eye`, `left_eye` and `mouth`."""
    adjustments: Adjustments = field(default_factory=Adjustments)


@dataclass(frozen=True, eq=False)
class Query:
    views: tuple[ProbeView, ...]
    methods: tuple[str, ...] = ()
    """The columns to score; none means the default ones."""
    rank_by: str = FUSED
    top: int = DEFAULT_TOP
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True, eq=False)
class Candidate:
    """One person, shown by their closest photo. Every score is higher-is-closer."""

    rank: int
    person_id: int
    photo_id: int
    subject: str
    details: Mapping[str, str]
    path: str
    sha256: str
    face: Face
    score: float
    """The score of the method that ranked the list."""
    scores: Mapping[str, float]
    ranks: Mapping[str, int]
    """A shortlisted method is absent from `scores` and `ranks` for a person off its shortlist."""
    chance: float | None
    """How often a search for a stranger would give a top `fused` score this high."""
    person_uid: str = ""
    identifier: str = ""
    """The person's id as users see it. `subject` and `details` are those of this photo's record."""
    other_names: tuple[str, ...] = ()
    origin: Origin | None = None
    """Which picture of the file this is. None for a candidate that was restored from a case."""

    @property
    def stands_out(self) -> bool:
        return self.chance is not None and self.chance < STANDS_OUT


@dataclass(frozen=True, eq=False)
class SearchResult:
    query: Query
    faces: tuple[Face, ...]
    """The face that was searched, for each view."""
    candidates: tuple[Candidate, ...]
    methods: tuple[str, ...]
    """The columns that were scored, in order."""
    ranked_by: str
    score_ranges: Mapping[str, tuple[float, float]]
    """Each method's (typical, best) score in this search: the two ends of its bar."""
    shortlisted: Mapping[str, int]
    """Methods that scored only a shortlist, and how many people were on it."""
    unavailable: Mapping[str, str]
    non_mated: NonMatedModel | None
    warnings: tuple[str, ...]
    provenance: Provenance

    @property
    def outlook(self) -> str | None:
        """The sentence above the grid, when no candidate is unusual or none can be judged."""
        if self.non_mated is None:
            return "This gallery is too small or too uniform to say how unusual a score is."
        if any(candidate.stands_out for candidate in self.candidates):
            return None
        return (
            "Nothing stands out: searches for people who are not in this gallery "
            "often give scores like these."
        )
