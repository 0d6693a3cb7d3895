"""Add photos to a gallery: read, find the eyes, cut and encode on every core, save as it goes."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from analyst_app.base.errors import ChoiceNeeded, Refusal, describe
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.base.wording import counted
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.columns import MEMBER, PAGE
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Origin, Picture
from analyst_app.evidence.reading import reread
from analyst_app.faces.face import Landmarks
from analyst_app.faces.placers import LIST
from analyst_app.storage.gallery import Gallery, Marked, PendingEyes
from analyst_app.storage.gallery.people.booking import clean_name
from analyst_app.workflows.choosing import picture_with_face
from analyst_app.workflows.gallery.duplicates import Duplicates, find_duplicates
from analyst_app.workflows.gallery.listed_eyes import doubt_listed_eyes
from analyst_app.workflows.gallery.templates import default_encoders
from analyst_app.workflows.locate import Locator, cut_face

STAGE = "Enrolling"
_SAME_POINT = 0.5
"""Pixels."""
_SAVE_EVERY = 0.5
"""Seconds. Each save waits for the disk, and a crash loses only the work since the last one."""
_MOST_IN_A_TURN = 16
"""Photos. Even over a slow link, a colleague's search then waits only seconds to be logged."""


@dataclass(frozen=True)
class Skipped:
    path: Path
    reason: str

    @property
    def sentence(self) -> str:
        """The reason, with the file's name if it does not give that already."""
        return self.reason if str(self.path) in self.reason else f"{self.path}: {self.reason}"


@dataclass
class Enrolment:
    enrolled: int = 0
    already: int = 0
    """Photos that the gallery had before."""
    other_eyes: list[Path] = field(default_factory=list)
    """Those of them that the source now gives other eyes. The gallery keeps its own."""
    needs_eyes: list[Path] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    duplicates: Duplicates = field(default_factory=Duplicates)
    """Those that the new faces bring."""

    @property
    def summary(self) -> str:
        counts = (
            (self.already, "already in the gallery"),
            (len(self.other_eyes), "of those listed with other eyes, which were not taken"),
            (len(self.needs_eyes), "waiting for review"),
            (len(self.skipped), "skipped"),
        )
        others = "".join(f", {count:,} {what}" for count, what in counts if count)
        return f"{counted(self.enrolled, 'photo')} enrolled{others}."


@dataclass(frozen=True)
class _PreparedPhoto:
    entry: ListedPhoto
    origin: Origin
    state: Marked | PendingEyes | None
    """None when the gallery has this face already."""
    other_eyes: bool = False


def enroll(
    gallery: Gallery, entries: Sequence[ListedPhoto], progress: Progress = silent
) -> Enrolment:
    """Progress counts the entries that are safely stored. A rerun carries on from there."""
    gallery.database.require_writable()
    encoders, locator = default_encoders(gallery), Locator.load()

    def prepare(batch: Sequence[ListedPhoto]) -> list[_PreparedPhoto | Skipped]:
        items = [_prepare(gallery, entry, locator) for entry in batch]
        states = [item.state for item in items if isinstance(item, _PreparedPhoto)]
        Marked.encode([state for state in states if isinstance(state, Marked)], encoders)
        return items

    result, saved, last_save = Enrolment(), 0, time.monotonic()
    unsaved: list[_PreparedPhoto | Skipped] = []
    first_new = gallery.next_slot()
    progress(STAGE, 0, len(entries))
    for items in map_batches(prepare, entries):
        unsaved += items
        if time.monotonic() - last_save > _SAVE_EVERY or saved + len(unsaved) == len(entries):
            step = _MOST_IN_A_TURN if gallery.shared else len(unsaved)
            for start in range(0, len(unsaved), step):
                _save(gallery, unsaved[start : start + step], result)
            saved, unsaved, last_save = saved + len(unsaved), [], time.monotonic()
        progress(STAGE, saved, len(entries))
    if result.enrolled:
        result.duplicates = find_duplicates(gallery, progress, first_new)
    return result


def mark(picture: Picture, landmarks: Landmarks, placed_by: str) -> Marked:
    picture.refuse_lost(landmarks)
    return Marked.of(cut_face(picture.pixels, landmarks), landmarks, placed_by)


def _prepare(gallery: Gallery, entry: ListedPhoto, locator: Locator) -> _PreparedPhoto | Skipped:
    if entry.problem:
        return Skipped(entry.path, entry.problem)
    try:
        if gallery.holds(entry.path):
            raise Refusal(f"{entry.path} is inside the gallery's own folder.")
        clean_name(entry.subject)
        sha256 = hash_file(entry.path)
    except Exception as error:
        return Skipped(entry.path, describe(error))
    # Outside the guards: a fault of the gallery is not the photo's, and stops the job.
    known = gallery.find_photo(entry, sha256)
    if known and known.review is None:
        return _PreparedPhoto(entry, known.origin, None, _differ(entry.landmarks, known.landmarks))
    try:
        # A photo that waits keeps its origin, so its eyes must be found in those very pixels.
        picture = reread(known.origin, entry.path) if known else _read(entry)
        return _PreparedPhoto(entry, picture.origin, _find_face(picture, entry.landmarks, locator))
    except Exception as error:
        return Skipped(entry.path, describe(error))


def _read(entry: ListedPhoto) -> Picture:
    try:
        return picture_with_face(entry.pictures())
    except ChoiceNeeded as needed:
        column = MEMBER if "member" in needed.ways else PAGE
        raise Refusal(f"{needed} A face list names it in the column {column}.") from needed


def _differ(listed: Landmarks | None, kept: Landmarks | None) -> bool:
    if listed is None or kept is None:
        return False
    pairs = ((listed.right_eye, kept.right_eye), (listed.left_eye, kept.left_eye))
    return any(math.dist(*pair) > _SAME_POINT for pair in pairs)


def _find_face(
    picture: Picture, listed: Landmarks | None, locator: Locator
) -> Marked | PendingEyes:
    if listed:
        picture.refuse_lost(listed)
        face = cut_face(picture.pixels, listed)
        return doubt_listed_eyes(picture.pixels, face, locator) or Marked.of(face, listed, LIST)
    proposal, reason = locator.find_subject(picture.pixels)
    if proposal is None:
        return PendingEyes(str(reason))
    picture.refuse_lost(proposal.landmarks)
    if reason:
        return PendingEyes(reason, proposal.landmarks, proposal.placed_by)
    return mark(picture, proposal.landmarks, proposal.placed_by)


def _save(gallery: Gallery, items: Sequence[_PreparedPhoto | Skipped], result: Enrolment) -> None:
    with gallery.edit() as editor:
        for item in items:
            if isinstance(item, Skipped):
                result.skipped.append(item)
                continue
            entry = item.entry
            added = editor.add_photo(
                entry.subject,
                entry.details,
                item.origin,
                item.state,
                person_id=entry.person_id,
                stands_alone=entry.stands_alone,
                source=entry.source,
            )
            if isinstance(item.state, PendingEyes):
                result.needs_eyes.append(entry.path)
            elif added:
                result.enrolled += 1
            else:
                result.already += 1
            if item.other_eyes:
                result.other_eyes.append(entry.path)
