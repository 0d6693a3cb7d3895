"""The photos of one validation, loaded, with whatever about them would mislead."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.models import GenericModel, Models
from analyst_app.recognition.protocols import GalleryFaces
from analyst_app.storage.gallery import Location, ServerAddress
from analyst_app.storage.gallery.formats import DATABASE
from analyst_app.storage.model_file import load_model
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.training.labelled import (
    NOT_A_PHOTO,
    Failed,
    Loaded,
    load_faces,
    named_apart,
)
from analyst_app.workflows.validation.cautions import Caution, by_cause, listing
from analyst_app.workflows.validation.enrolled import EnrolledGallery, EnrolledPhoto, gallery_at

TrialPhoto = Loaded | EnrolledPhoto
MOST_SPLIT_PROBES = 5000
"""From an enrolled gallery, which may hold far more than could be searched for in a day."""


@dataclass(frozen=True)
class Sources:
    """Each is a face list or a labelled folder. `gallery` may also be an enrolled gallery."""

    gallery: Location
    probes: Path | None = None
    """Without it, `gallery` is split: `enrolled` photos of each person stay, and the rest probe."""
    generic: Path | None = None
    """Faces to fit a generic model on. With neither this nor `model`, the usual one is used."""
    model: Path | None = None
    strangers: Path | None = None
    """Photos of people who are not in the gallery."""
    enrolled: int = 1
    readings: Mapping[Path, ReadOptions] = field(default_factory=dict)
    """How to read each list that does not say so itself."""

    @property
    def lists(self) -> list[Path]:
        """All but an enrolled gallery."""
        given = (self.gallery, self.probes, self.strangers, self.generic)
        return [it for it in dict.fromkeys(given) if isinstance(it, Path) and not gallery_at(it)]

    @property
    def title(self) -> str:
        if self.probes is None:
            return f"{self.name_of(self.gallery)}, split into gallery and probes"
        return f"{self.name_of(self.probes)} against {self.name_of(self.gallery)}"

    @staticmethod
    def name_of(path: Location) -> str:
        if isinstance(path, ServerAddress):
            return path.name
        return (path.parent if path.name == DATABASE else path).resolve().name


@dataclass(frozen=True, eq=False)
class Trial:
    sources: Sources
    gallery: Sequence[TrialPhoto]
    probes: Sequence[TrialPhoto]
    failed: Sequence[Failed] = ()
    """Probes that could not be used. Each counts as a miss."""
    generic: Sequence[TrialPhoto] = ()
    strangers: Sequence[TrialPhoto] = ()
    left_out: Sequence[Caution] = ()
    """The photos that each other set lost."""
    unenrolled: frozenset[str] = frozenset()
    """The people of whom the gallery lost a photo."""
    enrolled: EnrolledGallery | None = None
    list_hashes: Mapping[Location, str] = field(default_factory=dict)

    @classmethod
    def load(cls, sources: Sources, progress: Progress = silent) -> "Trial":
        folder = gallery_at(sources.gallery)
        enrolled = EnrolledGallery(folder, progress) if folder else None
        paths = (
            sources.gallery if isinstance(sources.gallery, Path) and not folder else None,
            sources.probes,
            sources.strangers,
            sources.generic,
        )
        # Every list is read before any photo, so that a wrong name is refused at once.
        listed = [_read(path, sources, progress) for path in paths]
        hashes: dict[Location, str] = {
            path: hash_file(path) for path in paths if path and path.is_file()
        }
        if enrolled:
            listed[:3] = enrolled.entries(), *map(enrolled.identified, listed[1:3])
        # A generic set comes from elsewhere, so its ids are its own.
        known, *others = named_apart(*listed[:3]) + named_apart(listed[3])
        gallery, lost = _sorted(
            enrolled.outcomes(known) if enrolled else load_faces(known, progress)
        )
        if not gallery:
            cause = f" {lost[0].reason}" if lost else ""
            raise Refusal(f"{sources.gallery} gives no usable face for a gallery.{cause}")
        (probes, failed), (strangers, unsearched), (generic, unfitted) = (
            _sorted(load_faces(entries, progress)) for entries in others
        )
        trial = cls(
            sources,
            gallery,
            probes,
            failed,
            generic,
            strangers,
            enrolled=enrolled,
            list_hashes=hashes,
        )
        return trial._settled(lost, {"strangers": unsearched, "generic set": unfitted})

    def _settled(self, lost: list[Failed], losses: dict[str, list[Failed]]) -> "Trial":
        """Split if it is to be, with each photo that failed as a miss or as left out."""
        sources, gallery, probes, failed = self.sources, self.gallery, self.probes, self.failed
        left_out = []
        if sources.probes is None:
            gallery, copies = _without_copies(gallery)
            left_out += listing("Left out, as copies of the person's other photos", "photo", copies)
            gallery, probes = split(gallery, sources.enrolled)
            if not self.enrolled:
                failed, lost = lost, []
            elif len(probes) > MOST_SPLIT_PROBES:
                words = (
                    f"Of {len(probes):,} probes, a random {MOST_SPLIT_PROBES:,} were searched for."
                )
                left_out.append(Caution(words))
                probes = sorted(probes, key=lambda each: each.origin.sha256)[:MOST_SPLIT_PROBES]
        # A README among the photos is nobody, so it cannot be missed.
        others = [each for each in failed if each.cause == NOT_A_PHOTO]
        failed = [each for each in failed if each.cause != NOT_A_PHOTO]
        if not probes and not (failed and sources.probes):
            raise Refusal(
                f"{sources.probes} lists no probes."
                if sources.probes
                else f"Nobody in {sources.gallery} has more than "
                f"{counted(sources.enrolled, 'usable photo')}, so none is left to search for."
            )
        for name, failures in {"gallery": lost, "probes": others, **losses}.items():
            left_out += by_cause(f"Left out of the {name}", "photo", failures)
        unenrolled = frozenset(each.entry.subject for each in lost)
        return replace(
            self,
            gallery=gallery,
            probes=probes,
            failed=failed,
            left_out=left_out,
            unenrolled=unenrolled,
        )

    @cached_property
    def subjects(self) -> dict[str, int]:
        """Each gallery person's number in `gallery_faces`."""
        names = np.unique([each.entry.subject for each in self.gallery]).tolist()
        return {name: number for number, name in enumerate(names)}

    @cached_property
    def entries(self) -> list[ListedPhoto]:
        """Every probe: those that loaded, then those that failed. Results are in this order."""
        return [each.entry for each in self.probes] + [each.entry for each in self.failed]

    @cached_property
    def owners(self) -> Rows:
        """A number for each of `entries`, the same for probes of one person."""
        return np.unique([entry.subject for entry in self.entries], return_inverse=True)[1]

    @cached_property
    def true_strangers(self) -> list[TrialPhoto]:
        return [each for each in self.strangers if each.entry.subject not in self.subjects]

    @cached_property
    def non_mated(self) -> list[TrialPhoto]:
        """Who is searched for while absent: the strangers, or else the probes' own people."""
        if self.sources.strangers:
            return self.true_strangers
        return [each for each in self.probes if each.entry.subject in self.subjects]

    def gallery_faces(self, progress: Progress = silent) -> GalleryFaces:
        subjects = [each.entry.subject for each in self.gallery]
        if self.enrolled:
            photos = [each for each in self.gallery if isinstance(each, EnrolledPhoto)]
            return self.enrolled.faces(photos, np.array([self.subjects[it] for it in subjects]))
        return MemoryGallery([each.face for each in self.gallery], subjects, progress)

    def models(self, methods: Iterable[str], progress: Progress = silent) -> Models:
        """From a generic list, only the components that these methods need are fitted."""
        if self.sources.generic is None:
            usual = self.enrolled.model if self.enrolled else None
            return load_models(load_model(self.sources.model) if self.sources.model else usual)
        faces = [each.face for each in self.generic]
        subjects = [each.entry.subject for each in self.generic]
        components, name = registry.components_for(methods), self.sources.generic.name
        return load_models(GenericModel.fit(faces, subjects, components, name, progress))

    def why_absent(self, subject: str) -> str:
        """For a probe whose person is not in the gallery."""
        if subject in self.unenrolled:
            return "The person's gallery photo could not be used."
        return "The person is not in the gallery."

    def cautions(self, model: GenericModel) -> list[Caution]:
        absent = (
            Failed(it, f"{it.path.name} ({it.subject})", self.why_absent(it.subject))
            for it in (each.entry for each in self.probes)
            if it.subject not in self.subjects
        )
        shared = [name for name in self.subjects if model.was_trained_on(name)]
        known = [e.entry.path.name for e in self.strangers if e.entry.subject in self.subjects]
        return [
            *self.left_out,
            *by_cause("Counted as misses", "probe", [*self.failed, *absent]),
            *listing(
                "Shared by the generic set and the gallery, which flatters the figures",
                "person",
                shared,
            ),
            *listing(
                "Left out of the strangers, as their people are in the gallery", "photo", known
            ),
            *self._identical_files(),
        ]

    def _identical_files(self) -> Iterator[Caution]:
        pairs = (
            ("probes and the gallery", self.probes, self.gallery),
            ("strangers and the gallery", self.true_strangers, self.gallery),
            ("generic set and the gallery", self.generic, self.gallery),
            ("generic set and the probes", self.generic, self.probes),
        )
        for sides, one, other in pairs:
            names = {(o.origin.sha256, o.origin.still_key): o.origin.name for o in other}
            copies = [
                f"{each.origin.name} = {names[key]}"
                for each in one
                if (key := (each.origin.sha256, each.origin.still_key)) in names
            ]
            yield from listing(
                f"Identical in the {sides}, which distorts the figures", "file", copies
            )


def _read(path: Path | None, sources: Sources, progress: Progress) -> list[ListedPhoto]:
    if path and gallery_at(path):
        raise Refusal(
            f"{path} is an enrolled gallery, which can only be the known people. "
            "Export its face list, and give that."
        )
    return read_source(path, sources.readings.get(path), progress) if path else []


def _sorted(outcomes: Sequence[TrialPhoto | Failed]) -> tuple[list[TrialPhoto], list[Failed]]:
    return (
        [each for each in outcomes if not isinstance(each, Failed)],
        [each for each in outcomes if isinstance(each, Failed)],
    )


def _without_copies(photos: Sequence[TrialPhoto]) -> tuple[list[TrialPhoto], list[str]]:
    """Also the copies' names. A photo that was filed twice would be sure to find itself."""
    first: dict[object, TrialPhoto] = {}
    copies = []
    for photo in photos:
        key = photo.entry.subject, photo.origin.sha256, photo.origin.still_key
        if first.setdefault(key, photo) is not photo:
            copies.append(photo.origin.name)
    return list(first.values()), copies


def split(photos: Iterable[TrialPhoto], enrolled: int) -> tuple[list[TrialPhoto], list[TrialPhoto]]:
    """(gallery, probes): the first photos of each person, and the rest."""
    seen: Counter[str] = Counter()
    sides: tuple[list[TrialPhoto], list[TrialPhoto]] = ([], [])
    for photo in photos:
        seen[photo.entry.subject] += 1
        sides[seen[photo.entry.subject] > enrolled].append(photo)
    return sides
