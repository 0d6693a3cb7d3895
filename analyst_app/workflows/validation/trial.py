"""The photos of one validation, loaded, with whatever about them would mislead."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.lists.sources import read_source
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.models import GenericModel, Models
from analyst_app.storage.model_file import load_model
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.training.labelled import Failed, Loaded, load_faces, named_apart

_EXAMPLES = 5


@dataclass(frozen=True)
class Sources:
    """Each is a face list or a labelled folder."""

    gallery: Path
    probes: Path | None = None
    """Without it, `gallery` is split: `enrolled` photos of each person stay, and the rest probe."""
    generic: Path | None = None
    """Faces to fit a generic model on. With neither this nor `model`, the shipped one is used."""
    model: Path | None = None
    strangers: Path | None = None
    """Photos of people who are not in the gallery."""
    enrolled: int = 1
    encoding: str | None = None
    """Of any list that is not Unicode."""

    @property
    def title(self) -> str:
        if self.probes is None:
            return f"{self.gallery.name}, split into gallery and probes"
        return f"{self.probes.name} against {self.gallery.name}"


@dataclass(frozen=True, eq=False)
class Trial:
    sources: Sources
    gallery: Sequence[Loaded]
    probes: Sequence[Loaded]
    failed: Sequence[Failed] = ()
    """Probes that could not be loaded. Each counts as a miss."""
    generic: Sequence[Loaded] = ()
    strangers: Sequence[Loaded] = ()
    left_out: Sequence[str] = ()
    """A sentence for each other set that lost photos."""

    @classmethod
    def load(cls, sources: Sources, progress: Progress = silent) -> "Trial":
        paths = (sources.gallery, sources.probes, sources.strangers, sources.generic)
        # Every list is read before any photo, so that a wrong name is refused at once.
        listed = [read_source(path, sources.encoding, progress) if path else [] for path in paths]
        (gallery, lost), (probes, failed), (strangers, unsearched), (generic, unfitted) = (
            # A generic set comes from elsewhere, so its ids are its own.
            _load(entries, progress)
            for entries in named_apart(*listed[:3]) + named_apart(listed[3])
        )
        if not gallery:
            cause = f" {lost[0].reason}" if lost else ""
            raise Refusal(f"{sources.gallery} gives no usable face for a gallery.{cause}")
        if sources.probes is None:
            (gallery, probes), failed, lost = split(gallery, sources.enrolled), lost, []
        if not probes and not failed:
            raise Refusal(
                f"{sources.probes} lists no probes."
                if sources.probes
                else f"Nobody in {sources.gallery} has more than "
                f"{counted(sources.enrolled, 'photo')}, so none is left to search for."
            )
        losses = {"gallery": lost, "generic set": unfitted, "strangers": unsearched}
        left_out = [
            _listing(f"Left out of the {name}", "photo", [each.reason for each in failures])
            for name, failures in losses.items()
            if failures
        ]
        return cls(sources, gallery, probes, failed, generic, strangers, left_out)

    @cached_property
    def subjects(self) -> dict[str, int]:
        """Each gallery person's number in `gallery_faces`."""
        return {name: number for number, name in enumerate(self.gallery_faces().subjects.tolist())}

    @cached_property
    def entries(self) -> list[ListedPhoto]:
        """Every probe: those that loaded, then those that failed. Results are in this order."""
        return [each.entry for each in self.probes] + [each.entry for each in self.failed]

    @cached_property
    def owners(self) -> Rows:
        """A number for each of `entries`, the same for probes of one person."""
        return np.unique([entry.subject for entry in self.entries], return_inverse=True)[1]

    @cached_property
    def true_strangers(self) -> list[Loaded]:
        return [each for each in self.strangers if each.entry.subject not in self.subjects]

    def gallery_faces(self, progress: Progress = silent) -> MemoryGallery:
        subjects = [each.entry.subject for each in self.gallery]
        return MemoryGallery([each.face for each in self.gallery], subjects, progress)

    def models(self, methods: Iterable[str], progress: Progress = silent) -> Models:
        """From a generic list, only the components that these methods need are fitted."""
        if self.sources.generic is None:
            return load_models(load_model(self.sources.model) if self.sources.model else None)
        faces = [each.face for each in self.generic]
        subjects = [each.entry.subject for each in self.generic]
        components, name = registry.components_for(methods), self.sources.generic.name
        return load_models(GenericModel.fit(faces, subjects, components, name, progress))

    def warnings(self, model: GenericModel) -> list[str]:
        """What was not measured, and what makes the figures look better than they are."""
        absent = [each.entry for each in self.probes if each.entry.subject not in self.subjects]
        found = (
            ("Counted as misses, as they failed to load", "probe", [f.reason for f in self.failed]),
            (
                "Counted as misses, as their people are not in the gallery",
                "probe",
                [f"{entry.path.name} ({entry.subject})" for entry in absent],
            ),
            (
                "Shared by the generic set and the gallery, which flatters the figures",
                "person",
                [name for name in self.subjects if model.was_trained_on(name)],
            ),
            (
                "Left out of the strangers, as their people are in the gallery",
                "photo",
                [e.entry.path.name for e in self.strangers if e.entry.subject in self.subjects],
            ),
            *self._identical_files(),
        )
        return [*self.left_out, *(_listing(*each) for each in found if each[2])]

    def _identical_files(self) -> Iterator[tuple[str, str, list[str]]]:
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
            yield f"Identical in the {sides}, which distorts the figures", "file", copies


def _load(entries: Sequence[ListedPhoto], progress: Progress) -> tuple[list[Loaded], list[Failed]]:
    outcomes = load_faces(entries, progress)
    return (
        [each for each in outcomes if isinstance(each, Loaded)],
        [each for each in outcomes if isinstance(each, Failed)],
    )


def split(photos: Iterable[Loaded], enrolled: int) -> tuple[list[Loaded], list[Loaded]]:
    """(gallery, probes): the first photos of each person, and the rest."""
    seen: Counter[str] = Counter()
    sides: tuple[list[Loaded], list[Loaded]] = ([], [])
    for photo in photos:
        seen[photo.entry.subject] += 1
        sides[seen[photo.entry.subject] > enrolled].append(photo)
    return sides


def _listing(finding: str, noun: str, examples: Sequence[str]) -> str:
    count = counted(len(examples), noun, "people" if noun == "person" else "")
    shown = "; ".join(example.rstrip(".") for example in examples[:_EXAMPLES])
    more = f"; and {len(examples) - _EXAMPLES:,} more" if len(examples) > _EXAMPLES else ""
    return f"{finding}: {count}. {shown}{more}."
