"""Load the faces of a list into memory, for training and evaluation."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.placers import LIST
from analyst_app.workflows.locate import Locator, cut_face

NOT_A_PHOTO = "The entry is no photo of a named person."


@dataclass(frozen=True, eq=False)
class Loaded:
    entry: ListedPhoto
    origin: Origin
    landmarks: Landmarks
    placed_by: str
    face: Face


@dataclass(frozen=True, eq=False)
class Failed:
    entry: ListedPhoto
    reason: str
    cause: str
    """A sentence that names no file and no person, and so groups the failures."""


def named_apart(*lists: Sequence[ListedPhoto]) -> list[list[ListedPhoto]]:
    """The same lists, with one subject for each person and one person for each subject.

    A `person_id` decides. A row with none goes by its name, which must then be one person's.
    """
    first_names: dict[str, str] = {}
    bearers: dict[str, set[str]] = defaultdict(set)
    for entry in chain(*lists):
        if entry.person_id:
            first_names.setdefault(entry.person_id, entry.subject)
            bearers[entry.subject].add(entry.person_id)

    def subject(entry: ListedPhoto) -> str:
        ids = [entry.person_id] if entry.person_id else sorted(bearers[entry.subject])
        if len(ids) > 1 and not entry.problem:
            raise Refusal(
                f"{entry.path} is listed as “{entry.subject}”, who could be {ids[0]} or {ids[1]}. "
                "Give its row a person_id."
            )
        if len(ids) != 1:
            return entry.subject
        name = first_names[ids[0]]
        return name if len(bearers[name]) == 1 else f"{name} [{ids[0]}]"

    return [[replace(entry, subject=subject(entry)) for entry in each] for each in lists]


def load_faces(
    entries: Sequence[ListedPhoto], progress: Progress = silent, stage: str = "Reading photos"
) -> list[Loaded | Failed]:
    """One outcome for each entry, in order. Missing eyes are found; a bad file stops nothing."""
    locator = Locator.load()

    def load(batch: Sequence[ListedPhoto]) -> list[Loaded | Failed]:
        return [_load(entry, locator) for entry in batch]

    return [each for batch in map_batches(load, entries, stage, progress) for each in batch]


def _why_unread(entry: ListedPhoto) -> str:
    if entry.problem:
        return "The row of the list is faulty." if entry.subject else NOT_A_PHOTO
    return "The file cannot be read." if os.path.lexists(entry.path) else "The file is missing."


def _load(entry: ListedPhoto, locator: Locator) -> Loaded | Failed:
    try:
        picture = entry.read()
    except (Refusal, OSError) as error:
        return Failed(entry, describe(error), _why_unread(entry))
    landmarks, placed_by = entry.landmarks, LIST
    if landmarks is None:
        proposal, reason = locator.find_subject(picture.pixels)
        if proposal is None or reason:
            cause = re.sub(r"^\d+", "Several", reason or "")
            return Failed(entry, f"{entry.path}: {reason}", cause)
        landmarks, placed_by = proposal.landmarks, proposal.placed_by
    try:
        face = cut_face(picture.pixels, landmarks)
    except Refusal as error:
        return Failed(entry, f"{entry.path}: {error}", "The listed points cannot be a face there.")
    return Loaded(entry, picture.origin, landmarks, placed_by, face)
