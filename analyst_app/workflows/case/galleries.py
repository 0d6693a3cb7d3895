"""Which gallery a case searched, wherever its folder is now, and what became of its people."""

from collections.abc import Iterable
from contextlib import suppress

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.case.runs import Run
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.workflows.search.query import Candidate


def was_searched(gallery: Gallery, search: records.Search) -> bool:
    """Format 1 gave no id, but the state that it gave is in that gallery's log alone."""
    if search.gallery_uid:
        return gallery.uid() == search.gallery_uid
    return gallery.once_had(search.provenance.gallery_digest)


def find_gallery(case: Case, known: Iterable[Location]) -> Location | None:
    """The gallery of the last search, among those that this user has opened.

    A stranger's case may name any path or server, so the recorded one only decides between copies.
    """
    if search := next(case.history.backwards(records.Search), None):
        for location in sorted(known, key=lambda each: str(each) != case.gallery_location):
            with suppress(Refusal, OSError), Gallery.open(location, as_found=True) as gallery:
                if was_searched(gallery, search):
                    return location
    return None


def runs_of(case: Case, gallery: Gallery) -> list[Run]:
    runs = case.history.runs
    # Looking for a state reads the gallery's log, so each is looked for once.
    states = {run.search.provenance.gallery_digest: run.search for run in runs}
    ours = {digest for digest, search in states.items() if was_searched(gallery, search)}
    return [run for run in runs if run.search.provenance.gallery_digest in ours]


def parted_with(
    case: Case, gallery: Gallery, candidate: Candidate, runs: list[Run]
) -> tuple[str, ...]:
    """The pictures that these runs saw as this person's, and that have moved or been erased.

    A misfiled photo leaves in either way, and what was said of it must not stay with its host.
    """
    seen = case.history.pictures_seen(candidate.person_id, candidate.person_uid, runs)
    for photo in gallery.photos_of(candidate.person_id) if seen else ():
        seen -= {picture_key(photo.origin), photo.origin.sha256}
    return tuple(sorted(seen))
