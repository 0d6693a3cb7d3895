"""What a search is asked, and what it answers."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from analyst_app.evidence.picture import Adjustments, Origin, Picture
from analyst_app.faces.face import Disc, Face, Landmarks
from analyst_app.recognition.open_set import STANDS_OUT, NonMatedModel
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import FUSED
from analyst_app.storage.gallery.details import Condition
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.locate import cut_face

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
    painted_out: tuple[Disc, ...] = ()
    """What is not face, in the pixels of the picture as it was read."""

    def cut(self) -> Face:
        """Its face as adjusted, without the paint."""
        return cut_face(self.adjustments.apply(self.picture.pixels), self.landmarks)

    def painted(self, face: Face) -> Face:
        """The face that was cut from this view, with its paint."""
        return face.painted(self.adjustments.turned_discs(self.painted_out, self.picture.size))


@dataclass(frozen=True, eq=False)
class Query:
    views: tuple[ProbeView, ...]
    methods: tuple[str, ...] = ()
    """The columns to score; none means the default ones."""
    rank_by: str = FUSED
    top: int = DEFAULT_TOP
    settings: Settings = field(default_factory=Settings)
    where: tuple[Condition, ...] = ()
    """Only people who could meet all of these are searched."""
    pool_all: bool = False
    """Whether to pool even a view that seems to show somebody else."""
    without_network: bool = False
    """Whether to go on if the gallery was made with a network and none is in use."""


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
    scores: Mapping[str, float] = field(default_factory=dict)
    ranks: Mapping[str, int] = field(default_factory=dict)
    """A shortlisted method is absent from `scores` and `ranks` for a person off its shortlist,
    and while the result is `checking` a method may be absent from either for everyone."""
    person_uid: str = ""
    identifier: str = ""
    """The person's id as users see it. `subject` and `details` are those of this photo's record."""
    other_names: tuple[str, ...] = ()
    origin: Origin | None = None
    """Which picture of the file this is. None for a candidate that was restored from a case."""


@dataclass(frozen=True, eq=False)
class SearchResult:
    query: Query
    faces: tuple[Face, ...]
    """The face of each view, whether or not it was left out."""
    candidates: tuple[Candidate, ...]
    methods: tuple[str, ...]
    """The columns that were scored, in order."""
    ranked_by: str
    score_ranges: Mapping[str, tuple[float, float]]
    """Each method's (typical, best) score in this search: the two ends of its bar."""
    shortlisted: Mapping[str, int]
    """Methods that scored only a shortlist, and how many people were on it."""
    unavailable: Mapping[str, str]
    provenance: Provenance
    people_searched: int
    warnings: tuple[str, ...] = ()
    disagreeing: tuple[int, ...] = ()
    """The views, from 0, that seem to show somebody else."""
    masked: tuple[int, ...] = ()
    """The views in which a face mask was noticed and left out."""
    searched_without: str = ""
    """In words, the network that the gallery was made with, if the search did without one."""
    non_mated: NonMatedModel | None = None
    chances: Mapping[int, float] = field(default_factory=dict)
    """By person id: how often a search for somebody absent would give so strong a candidate."""
    why_no_figure: str = ""
    exact_ranks: int | None = None
    """Where a server narrowed the search, a method's ranks beyond this are estimates."""

    @property
    def checking(self) -> bool:
        """Whether By chance and the costly columns are still to come. It is not kept meanwhile."""
        return self.non_mated is None and not self.why_no_figure

    @property
    def has_room_for_chance(self) -> bool:
        """Also during the check, so that nothing moves when the figures arrive."""
        return not self.why_no_figure

    @property
    def pooled(self) -> tuple[int, ...]:
        """The views that the scores come from."""
        left_out = () if self.query.pool_all else self.disagreeing
        return tuple(index for index in range(len(self.faces)) if index not in left_out)

    @property
    def pooled_faces(self) -> tuple[Face, ...]:
        return tuple(self.faces[index] for index in self.pooled)

    def chance(self, candidate: Candidate) -> float | None:
        return self.chances.get(candidate.person_id)

    def stands_out(self, candidate: Candidate) -> bool:
        return self.chances.get(candidate.person_id, 1.0) < STANDS_OUT

    @property
    def outlook(self) -> str | None:
        """The sentence above the grid, when no candidate is unusual or none can be judged."""
        if self.non_mated is None:
            return self.why_no_figure or None
        if any(map(self.stands_out, self.candidates)):
            return None
        absent = "among these" if self.query.where else "in this gallery"
        return (
            f"Nothing stands out: searches for people who are not {absent} "
            "often give scores like these."
        )
