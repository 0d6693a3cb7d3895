"""Look after a gallery: place or correct eyes, remove people, list the annotations."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Picture
from analyst_app.faces.face import Landmarks
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.workflows.gallery.enroll import mark


def place_eyes(
    gallery: Gallery, seen: Photo, original: Picture, landmarks: Landmarks, placed_by: str
) -> None:
    """Finish a waiting photo, or correct a face. The next search makes its one new template."""
    if original.origin.sha256 != seen.origin.sha256:
        raise Refusal(f"{original.origin.name} is not the photo that was enrolled.")
    marked = mark(original, landmarks, placed_by)
    with gallery.edit() as editor:
        if gallery.photo(seen.id).landmarks != seen.landmarks:
            raise Refusal(
                f"Somebody else has placed the eyes of {seen.origin.label} meanwhile, "
                "so yours were not saved. Look at theirs first."
            )
        editor.place(seen.id, marked)


def remove_people(gallery: Gallery, person_ids: Iterable[int]) -> None:
    """Erase their names, details, paths, crops and templates. Their originals are not touched."""
    gallery.store.require_eraser()
    with gallery.edit() as editor:
        for person_id in dict.fromkeys(person_ids):
            editor.remove_person(person_id)


def listed_photos(gallery: Gallery, progress: Progress = silent) -> Iterator[ListedPhoto]:
    """Every photo with its person's id and its own record; a waiting one has no points."""
    state, done = gallery.state(), 0
    for page in gallery.pages():
        progress("Exporting", done, state.faces + state.waiting)
        done += len(page)
        for photo in page:
            yield ListedPhoto(
                photo.origin.path or Path(),
                photo.subject,
                photo.landmarks,
                photo.details,
                photo.origin.record,
                person_id=photo.identifier,
                member=photo.origin.member,
                page=photo.origin.page,
            )
