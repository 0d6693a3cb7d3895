"""The photos of a comparison."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Adjustments, Origin, Picture
from analyst_app.evidence.reading import reread
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.workflows.case.restore import restore_picture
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
    adjustments: Adjustments = field(default_factory=Adjustments)
    """Those that it was marked with. Its turns are what it takes to see it upright."""

    @classmethod
    def of_probe(cls, view: ProbeView) -> "Shown":
        picture, adjustments = view.picture, view.adjustments
        landmarks = adjustments.to_original(view.landmarks, picture.size)
        return cls(picture.pixels, landmarks, picture, adjustments=adjustments)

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
    enrolled = enrolled_with(gallery, candidate.sha256, lambda it: it.id == candidate.photo_id)
    exact = next((p.origin for p in enrolled if p.id == candidate.photo_id), candidate.origin)

    def was_ranked(origin: Origin) -> bool:
        """One NIST file may hold several of a person's pictures."""
        if exact:
            return picture_key(origin) == picture_key(exact)
        return origin.sha256 == candidate.sha256

    offers = offers_of(gallery, enrolled, case, kept.values())
    ranked = [offer for origin, offer in offers if was_ranked(origin)]
    others = [offer for origin, offer in offers if not was_ranked(origin)]
    read = ranked[0].read if ranked else partial(_unenrolled, candidate, search)
    return [Offered(candidate.face, read), *ranked[1:], *others]


def offers_of(
    gallery: Gallery | None,
    enrolled: Iterable[Photo],
    case: Case | None,
    kept: Iterable[records.PhotoReviewed],
) -> list[tuple[Origin, Offered]]:
    """Each picture once. The case's copy is preferred."""
    offers: dict[str, tuple[Origin, Offered]] = {}
    for photo in enrolled:
        assert gallery
        offer = Offered(gallery.face(photo.id), partial(read_original, photo))
        offers[picture_key(photo.origin)] = photo.origin, offer
    for reviewed in kept:
        assert case
        read, origin = partial(restore_picture, case, reviewed.source), reviewed.source.origin
        face = Face.cut(read().pixels, reviewed.landmarks.live())
        offers[picture_key(origin)] = origin.live(), Offered(face, read)
    return list(offers.values())


def enrolled_with(
    gallery: Gallery | None, sha256: str, is_meant: Callable[[Photo], bool]
) -> list[Photo]:
    """The photos of whoever has that photo now: a merge or a split may have moved it."""
    if gallery:
        for photo in filter(is_meant, gallery.photos_of_file(sha256)):
            return gallery.photos_of(photo.person_id)
    return []


def _unenrolled(candidate: Candidate, search: int | None) -> Picture:
    # The path comes from a case, perhaps a stranger's.
    if search is not None or candidate.origin is None or candidate.origin.path is None:
        raise Refusal("The original is not in the case. Open the gallery that was searched.")
    return reread(candidate.origin)
