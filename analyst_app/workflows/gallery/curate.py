"""Look after a gallery: place or correct eyes, remove people, export the annotations."""

from collections.abc import Iterable
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.evidence.picture import Picture
from analyst_app.faces.face import Landmarks
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.enroll import mark


def place_eyes(
    gallery: Gallery, photo_id: int, original: Picture, landmarks: Landmarks, placed_by: str
) -> None:
    """Finish a waiting photo, or correct a face. The next search makes its one new template."""
    if original.origin.sha256 != gallery.photo(photo_id).origin.sha256:
        raise Refusal(f"{original.origin.name} is not the photo that was enrolled.")
    marked = mark(original, landmarks, placed_by)
    with gallery.edit() as editor:
        editor.place(photo_id, marked)


def remove_people(gallery: Gallery, person_ids: Iterable[int]) -> None:
    """Erase their names, details, paths, crops and templates. Their originals are not touched."""
    with gallery.edit() as editor:
        for person_id in dict.fromkeys(person_ids):
            editor.remove_person(person_id)


def export_face_list(gallery: Gallery, path: Path, progress: Progress = silent) -> int:
    """Write every photo with its person, points and details; a waiting one has empty eye cells."""
    gallery.require_outside(path)
    state = gallery.state()
    entries: list[ListedPhoto] = []
    for page in gallery.pages():
        progress("Exporting", len(entries), state.faces + state.waiting)
        entries += (
            ListedPhoto(p.origin.path or Path(), p.subject, p.landmarks, p.details, p.origin.record)
            for p in page
        )
    write_face_list(path, entries)
    if gallery.database.writable:
        gallery.log("export", {"photos": len(entries), "sha256": hash_file(path)})
    return len(entries)
