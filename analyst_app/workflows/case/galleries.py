"""Which gallery a case searched, wherever its folder is now, and what became of its people."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case, records
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.search.query import Candidate


def was_searched(gallery: Gallery, search: records.Search) -> bool:
    """Format 1 gave no id, but the state that it gave is in that gallery's log alone."""
    if search.gallery_uid:
        return gallery.uid() == search.gallery_uid
    return gallery.once_had(search.provenance.gallery_digest)


def find_gallery(case: Case, known: Iterable[Path]) -> Path | None:
    """The gallery of the last search, among folders that this user has opened.

    A stranger's case may name any path, so the recorded one only decides between copies.
    """
    if search := next(case.history.backwards(records.Search), None):
        for folder in sorted(known, key=lambda folder: folder != case.gallery_folder):
            with suppress(Refusal, OSError), Gallery.open(folder, as_found=True) as gallery:
                if was_searched(gallery, search):
                    return folder
    return None


def parted_with(case: Case, gallery: Gallery, candidate: Candidate) -> tuple[str, ...]:
    """The hashes of photos that the case saw as this person's, and that are now someone else's."""

    def has_left(sha256: str) -> bool:
        owners = {photo.person_id for photo in gallery.photos_of_file(sha256)}
        return bool(owners) and candidate.person_id not in owners

    seen = case.history.photos_seen(candidate.person_id, candidate.person_uid)
    return tuple(filter(has_left, sorted(seen - {candidate.sha256})))
