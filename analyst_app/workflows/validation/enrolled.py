"""A laboratory's own gallery as a trial's known people. Its originals are not read."""

import weakref
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.base.progress import Progress
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import RecentTemplates
from analyst_app.storage.gallery import (
    Gallery,
    Location,
    Photo,
    ServerAddress,
    Snapshot,
    is_gallery,
)
from analyst_app.storage.gallery.formats import DATABASE
from analyst_app.storage.gallery.people.booking import name_key
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.training.labelled import Failed
from analyst_app.workflows.validation.selection import Selection

_WAITING = "It waits in the gallery's review queue."


def gallery_at(path: Location) -> Location | None:
    """If this is a gallery, or its database."""
    if isinstance(path, ServerAddress):
        return path
    folder = path.parent if path.name == DATABASE else path
    return folder if is_gallery(folder) else None


@dataclass(frozen=True, eq=False)
class EnrolledPhoto:
    """Like `Loaded`, but a large gallery's faces would not fit in memory."""

    entry: ListedPhoto
    origin: Origin
    landmarks: Landmarks
    placed_by: str
    snapshot: Snapshot
    row: int

    @property
    def face(self) -> Face:
        return self.snapshot.faces(np.array([self.row]))[0]


class EnrolledGallery:
    """The gallery as it was when the trial began. It stays open while the trial is held."""

    def __init__(self, location: Location, progress: Progress) -> None:
        self.store = Gallery.open(location, progress)
        weakref.finalize(self, self.store.close)
        self.snapshot = self.store.snapshot()
        self.uid, self.model = self.store.uid(), self.store.model()
        self._photos: list[Photo] = []
        state = self.snapshot.state
        for page in self.store.pages():
            progress("Reading the gallery", len(self._photos), state.faces + state.waiting)
            self._photos += page

    def entries(self) -> list[ListedPhoto]:
        return [
            ListedPhoto(
                each.origin.path or Path(each.origin.name),
                each.subject,
                each.landmarks,
                each.details,
                each.origin.record,
                person_id=each.identifier,
            )
            for each in self._photos
        ]

    def outcomes(self, entries: Sequence[ListedPhoto]) -> list[EnrolledPhoto | Failed]:
        """One for each of `entries()`, whose subjects may have been changed since."""
        rows = {photo: row for row, photo in enumerate(self.snapshot.photo_ids.tolist())}
        return [
            EnrolledPhoto(entry, it.origin, it.landmarks, it.placed_by or "", self.snapshot, row)
            if it.landmarks and (row := rows.get(it.id)) is not None
            else Failed(entry, f"{entry.path}: {_WAITING}", _WAITING)
            for entry, it in zip(entries, self._photos, strict=True)
        ]

    def identified(self, entries: Sequence[ListedPhoto]) -> list[ListedPhoto]:
        """With the gallery's id for whoever it knows by that id or, failing one, by that name.

        A row's own id is overruled only by a person whom no list ever gave an id.
        """
        ids = {name_key(each.identifier): each.identifier for each in self._photos}
        unnumbered = {it.identifier for it in self._photos if it.identifier == it.person_uid}
        bearers: dict[str, set[str]] = defaultdict(set)
        for each in self._photos:
            for name in chain([each.subject], each.other_names):
                bearers[name_key(name)].add(each.identifier)

        def identifier(entry: ListedPhoto) -> str:
            if known := ids.get(name_key(entry.person_id)):
                return known
            named = bearers[name_key(entry.subject)]
            if len(named) == 1 and (not entry.person_id or named <= unnumbered):
                return min(named)
            return entry.person_id

        return [replace(entry, person_id=identifier(entry)) for entry in entries]

    def faces(self, photos: Sequence[EnrolledPhoto], people: Rows) -> Selection:
        """It reads the templates that every search reads, and leaves no others behind."""
        rows, recent = np.array([each.row for each in photos]), RecentTemplates(self.snapshot.faces)
        kept = registry.stored_encoders(load_models(self.model))
        return Selection(self.snapshot, rows, people, recent, kept)
