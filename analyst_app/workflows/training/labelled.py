"""Load the faces of a list into memory, for training and evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.placers import LIST
from analyst_app.workflows.locate import Locator, cut_face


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


def load_faces(
    entries: Sequence[ListedPhoto], progress: Progress = silent, stage: str = "Reading photos"
) -> list[Loaded | Failed]:
    """One outcome for each entry, in order. Missing eyes are found; a bad file stops nothing."""
    locator = Locator.load()

    def load(batch: Sequence[ListedPhoto]) -> list[Loaded | Failed]:
        return [_load(entry, locator) for entry in batch]

    return [each for batch in map_batches(load, entries, stage, progress) for each in batch]


def _load(entry: ListedPhoto, locator: Locator) -> Loaded | Failed:
    try:
        picture = entry.read()
    except (Refusal, OSError) as error:
        return Failed(entry, describe(error))
    landmarks, placed_by = entry.landmarks, LIST
    if landmarks is None:
        proposal, reason = locator.find_subject(picture.pixels)
        if proposal is None or reason:
            return Failed(entry, f"{entry.path}: {reason}")
        landmarks, placed_by = proposal.landmarks, proposal.placed_by
    try:
        face = cut_face(picture.pixels, landmarks)
    except Refusal as error:
        return Failed(entry, f"{entry.path}: {error}")
    return Loaded(entry, picture.origin, landmarks, placed_by, face)
