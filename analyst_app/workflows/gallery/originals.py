"""A gallery's original photos: reading them, noticing that they moved, and finding them again."""

import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.folders import walk
from analyst_app.evidence.picture import Picture
from analyst_app.evidence.reading import reread
from analyst_app.storage.gallery import Gallery, Photo

MISSING, CHANGED = "has moved or cannot be read", "has changed since it was enrolled"


@dataclass(frozen=True)
class Relinked:
    found: int
    lost: list[Photo]

    @property
    def summary(self) -> str:
        if not self.found and not self.lost:
            return "Every original is where it was enrolled from."
        return f"Originals found again: {self.found:,}. Still missing: {len(self.lost):,}."


def read_original(photo: Photo) -> Picture:
    """The very file that was enrolled, or a refusal that says how to get it back."""
    try:
        return reread(photo.origin)
    except Refusal as refusal:
        raise Refusal(
            f"The original {photo.origin.path} {_fault(photo) or 'cannot be decoded'}. "
            "If you have the enrolled file elsewhere, relink the gallery to its folder."
        ) from refusal


def missing_originals(gallery: Gallery, progress: Progress = silent) -> list[tuple[Photo, str]]:
    """The photos whose original is not at its recorded path, each with the cause."""

    def check(photos: Sequence[Photo]) -> list[tuple[Photo, str]]:
        return [(photo, fault) for photo in photos if (fault := _fault(photo))]

    found: list[tuple[Photo, str]] = []
    state, done = gallery.state(), 0
    for page in gallery.pages():
        progress("Checking originals", done, state.faces + state.waiting)
        found += chain.from_iterable(map_batches(check, page))
        done += len(page)
    return found


def relink(gallery: Gallery, folder: Path, progress: Progress = silent) -> Relinked:
    """Look under a folder for the missing originals: by content, whatever their names."""
    gallery.database.require_writable()
    if not folder.is_dir():
        raise Refusal(f"{folder} is not a folder.")
    wanted = defaultdict(list)
    for photo, _ in missing_originals(gallery, progress):
        wanted[photo.origin.sha256].append(photo)
    found = []
    for path, sha256 in _hashed(gallery, folder, progress) if wanted else ():
        found += [(photo, path) for photo in wanted.pop(sha256, ())]
        if not wanted:
            break
    with gallery.edit() as editor:
        for photo, path in found:
            editor.relink(photo.id, replace(photo.origin, path=path))
    return Relinked(len(found), list(chain.from_iterable(wanted.values())))


def _hashed(gallery: Gallery, folder: Path, progress: Progress) -> Iterator[tuple[Path, str]]:
    def hashes(paths: Sequence[Path]) -> list[tuple[Path, str]]:
        return [
            (path, sha256) for path in paths if not gallery.holds(path) and (sha256 := _hash(path))
        ]

    files = list(walk(Path(os.path.normpath(folder.absolute())), progress))
    return chain.from_iterable(map_batches(hashes, files, "Looking for originals", progress))


def _fault(photo: Photo) -> str | None:
    sha256 = photo.origin.path and _hash(photo.origin.path)
    return None if sha256 == photo.origin.sha256 else CHANGED if sha256 else MISSING


def _hash(path: Path) -> str | None:
    try:
        return hash_file(path)
    except (Refusal, OSError):
        return None
