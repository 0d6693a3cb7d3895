"""The photos of a comparison, and what a reviewer notes on them."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from msgspec.structs import replace

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Origin, Picture
from analyst_app.evidence.reading import reread
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import Examination, History, seat
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.case.vocabulary import (
    CANDIDATE_OUTCOMES,
    SEARCH_OUTCOMES,
    FacialComponent,
    Outcome,
)
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.storage.stored import StoredLandmarks
from analyst_app.workflows.case.log_text import set_aside
from analyst_app.workflows.case.recording import keep_picture
from analyst_app.workflows.case.restore import restore_picture
from analyst_app.workflows.case.review import reviewer
from analyst_app.workflows.gallery.originals import read_original
from analyst_app.workflows.search.query import Candidate, ProbeView


@dataclass(frozen=True, eq=False)
class Shown:
    """One side of a comparison."""

    pixels: Pixels
    landmarks: Landmarks
    original: Picture | None
    """None when only the gallery's crop can be shown; `problem` says why."""
    problem: str = ""
    quarter_turns: int = 0
    """What it takes to see it upright."""

    @classmethod
    def of_probe(cls, view: ProbeView) -> "Shown":
        picture, adjustments = view.picture, view.adjustments
        landmarks = adjustments.to_original(view.landmarks, picture.size)
        return cls(picture.pixels, landmarks, picture, quarter_turns=adjustments.quarter_turns)

    @property
    def key(self) -> str | None:
        return picture_key(self.original.origin) if self.original else None


@dataclass(frozen=True, eq=False)
class Offered:
    """One of a person's photos, not yet read."""

    face: Face
    read: Callable[[], Picture]

    def show(self) -> Shown:
        try:
            original = self.read()
        except Refusal as refusal:
            return Shown(self.face.pixels, self.face.landmarks, None, str(refusal))
        return Shown(original.pixels, self.face.photo_landmarks, original)


def offered_photos(
    candidate: Candidate, gallery: Gallery | None, case: Case | None, search: int | None
) -> list[Offered]:
    """The photo that was ranked, then the person's others, from the case or the open gallery."""
    kept = case.history.review(search, candidate.person_id).photos if case and search else {}
    enrolled = _enrolled(candidate, gallery)
    exact = next((p.origin for p in enrolled if p.id == candidate.photo_id), candidate.origin)

    def was_ranked(origin: Origin) -> bool:
        """One NIST file may hold several of a person's pictures."""
        if exact:
            return picture_key(origin) == picture_key(exact)
        return origin.sha256 == candidate.sha256

    offers: dict[str, tuple[bool, Offered]] = {}
    for photo in enrolled:
        assert gallery
        offer = Offered(gallery.face(photo.id), partial(read_original, photo))
        offers[picture_key(photo.origin)] = was_ranked(photo.origin), offer
    for key, reviewed in kept.items():
        assert case
        read = partial(restore_picture, case, reviewed.source)
        ranked_here = was_ranked(reviewed.source.origin.live())
        face = candidate.face if ranked_here else Face.cut(read().pixels, reviewed.landmarks.live())
        offers[key] = ranked_here, Offered(face, read)
    ranked = [offer for is_ranked, offer in offers.values() if is_ranked]
    others = [offer for is_ranked, offer in offers.values() if not is_ranked]
    return [
        *(ranked or [Offered(candidate.face, partial(_unenrolled, candidate, search))]),
        *others,
    ]


def _enrolled(candidate: Candidate, gallery: Gallery | None) -> list[Photo]:
    """Those of whoever has the ranked photo now: a merge or a split may have moved it."""
    if gallery:
        for photo in gallery.photos_of_file(candidate.sha256):
            if photo.id == candidate.photo_id:
                return gallery.photos_of(photo.person_id)
    return []


def _unenrolled(candidate: Candidate, search: int | None) -> Picture:
    # The path comes from a case, perhaps a stranger's.
    if search is not None or candidate.origin is None or candidate.origin.path is None:
        raise Refusal("The original is not in the case. Open the gallery that was searched.")
    return reread(candidate.origin)


@dataclass(frozen=True)
class ReviewSession:
    """Who is being judged in which search, and in which mode. Its methods write to the case."""

    search: int
    person_id: int | None
    """None for the search as a whole."""
    blind: bool

    def review(self, history: History) -> Examination:
        return history.review(self.search, self.person_id)

    def look_at(self, case: Case, photo: Shown) -> None:
        """Keep a gallery photo that was put before a reviewer."""
        if photo.original and photo.key not in self.review(case.history).photos:
            source = keep_picture(case, photo.original, "gallery photo")
            points = StoredLandmarks.of(photo.landmarks)
            case.append(records.PhotoReviewed(*self._about(case), source, points))

    def note(self, case: Case, component: FacialComponent, **changes: Any) -> None:
        """Change the `finding`, `note` or `marks` of a component, and keep the rest."""
        before = self._observation(case, component)
        if (after := replace(before, **changes)) != before:
            case.append(after)

    def toggle_mark(self, case: Case, component: FacialComponent, mark: records.Mark) -> None:
        marks = self._observation(case, component).marks
        others = tuple(each for each in marks if each != mark)
        self.note(case, component, marks=others if mark in marks else (*marks, mark))

    def decide(self, case: Case, outcome: Outcome, reasons: str = "") -> None:
        whole = self.person_id is None
        if outcome not in (SEARCH_OUTCOMES if whole else CANDIDATE_OUTCOMES):
            raise Refusal(f"“{outcome}” is no outcome for a {'search' if whole else 'candidate'}.")
        if why := set_aside(case.history.run(self.search)):
            raise Refusal(f"Search {self.search} takes no opinion. {why}")
        who = reviewer(case.history, self.blind)
        case.append(records.Opinion(self.search, self.person_id, who, outcome, reasons.strip()))

    def _observation(self, case: Case, component: FacialComponent) -> records.Observation:
        search, person_id, who = self._about(case)
        earlier = self.review(case.history).noted(seat(who)).get(component)
        if earlier is None:
            return records.Observation(search, person_id, who, component)
        return replace(earlier, search=search, reviewer=who)

    def _about(self, case: Case) -> tuple[int, int, records.Reviewer]:
        assert self.person_id is not None
        return self.search, self.person_id, reviewer(case.history, self.blind)
