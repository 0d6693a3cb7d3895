"""Compare an unknown, or any photo, with one known face. No gallery is searched."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Adjustments
from analyst_app.faces.face import Face
from analyst_app.faces.placers import all_placed_by
from analyst_app.faces.quality_checks import quality_checks
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.examinations import Topic
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.case.runs import numbered
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.workflows.case import recording
from analyst_app.workflows.case.examining.comparison import Offered, enrolled_with, offers_of
from analyst_app.workflows.case.placing import placed
from analyst_app.workflows.case.restore import restore_view
from analyst_app.workflows.gallery.originals import read_original
from analyst_app.workflows.search.query import ProbeView


@dataclass(frozen=True, eq=False)
class KnownPerson:
    view: ProbeView
    subject: str
    identifier: str = ""
    other_names: tuple[str, ...] = ()
    details: Mapping[str, str] = field(default_factory=dict)
    person_uid: str = ""
    gallery: str = ""

    @classmethod
    def in_photo(cls, view: ProbeView, name: str = "") -> "KnownPerson":
        """They go by the file's name unless given one."""
        origin = view.picture.origin
        upright = view.adjustments.to_original(view.landmarks, view.picture.size)
        plain = replace(view, landmarks=upright, adjustments=Adjustments(), painted_out=())
        return cls(plain, name.strip() or Path(origin.name).stem)

    @classmethod
    def in_gallery(cls, gallery: Gallery, photo: Photo) -> "KnownPerson":
        if photo.landmarks is None:
            raise Refusal(f"{photo.origin.label} needs its eyes marked first.")
        placed_by = all_placed_by(photo.placed_by or "", photo.landmarks)
        view = ProbeView(read_original(photo), photo.landmarks, placed_by)
        names = photo.subject, photo.identifier, photo.other_names
        return cls(view, *names, photo.details, photo.person_uid, gallery.name)


@dataclass(frozen=True, eq=False)
class Pair:
    views: tuple[ProbeView, ...]
    known: KnownPerson
    faces: tuple[Face, ...]
    known_face: Face
    unknown: int | None = None
    """Whose views were chosen, in the open case."""

    @classmethod
    def of(
        cls, views: tuple[ProbeView, ...], known: KnownPerson, unknown: int | None = None
    ) -> "Pair":
        return cls(views, known, tuple(map(face_of, views)), face_of(known.view), unknown)

    @cached_property
    def known_key(self) -> str:
        return picture_key(self.known.view.picture.origin)


def face_of(view: ProbeView) -> Face:
    view.picture.refuse_lost(view.adjustments.to_original(view.landmarks, view.picture.size))
    return view.painted(view.cut())


def record_pair(case: Case, pair: Pair) -> int:
    """Gives its number in the case, from 1. The probe is an unknown's, found or made."""
    known, history = pair.known, case.history
    for view in (*pair.views, known.view):
        if (sha256 := view.picture.origin.sha256) in history.withdrawn:
            raise Refusal(f"{history.exhibits[sha256].label} was withdrawn.")
    views = tuple(recording.record_points(case, view) for view in pair.views)
    role: records.Role = "gallery photo" if known.person_uid else "known photo"
    known_face = records.KnownFace(
        recording.keep_view(case, known.view, role),
        recording.keep_face(case, pair.known_face),
        _quality(pair.known_face),
        *(known.subject, known.identifier, known.other_names),
        *(dict(known.details), known.person_uid, known.gallery),
    )
    crops = tuple(recording.keep_face(case, face) for face in pair.faces)
    said = records.OneToOne(views, crops, tuple(map(_quality, pair.faces)), known_face)
    return len(case.decide(lambda history: placed(history, said, pair.unknown)).pairings)


def restore_pair(case: Case, number: int) -> Pair:
    pairing = numbered(case.history.pairings, number)
    said = pairing.pair.known
    names = said.subject, said.identifier, said.other_names
    view = restore_view(case, said.view)
    known = KnownPerson(view, *names, said.details, said.person_uid, said.gallery)
    views = tuple(restore_view(case, each) for each in pairing.pair.views)
    return Pair.of(views, known, pairing.unknown)


def known_photos(
    pair: Pair, gallery: Gallery | None, case: Case | None, number: int | None
) -> list[Offered]:
    """The photo that was chosen, then a gallery person's others."""
    known, picture = pair.known, pair.known.view.picture
    casework = case.history.casework if case and number else None
    kept = casework.examination(Topic(None, None, number)).photos if casework else {}
    enrolled = enrolled_with(
        gallery, picture.origin.sha256, lambda photo: photo.person_uid == known.person_uid
    )
    offers = offers_of(gallery, enrolled, case, kept.values())
    others = (offer for origin, offer in offers if picture_key(origin) != pair.known_key)
    return [Offered(pair.known_face, lambda: picture), *others]


def _quality(face: Face) -> tuple[str, ...]:
    return tuple(f"{check.topic}: {check.text}" for check in quality_checks(face))
