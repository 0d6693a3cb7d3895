"""What the tile grids show. Everything here reads the gallery, so it runs on a worker."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtGui import QImage

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.storage.gallery import Gallery, Photo

Size = tuple[int, int]


@dataclass(frozen=True)
class Tile:
    id: int
    title: str
    caption: str = ""
    image: QImage | None = None
    waits: bool = False


@dataclass(frozen=True)
class Listing:
    """Any number of tiles, of which only those in sight are ever made."""

    count: int = 0
    ids: Callable[[range], Sequence[int]] = lambda positions: ()
    tile: Callable[[int, Size], Tile] = lambda number, size: Tile(number, "")
    current: int | None = None
    """Where the tile that was selected is now, if it is still there."""


def people(gallery: Gallery, words: str, selected: int | None) -> Listing:
    def tile(person_id: int, size: Size) -> Tile:
        photos = gallery.photos_of(person_id, waiting=True)
        if not photos:
            return Tile(person_id, "Removed")
        faces = [photo for photo in photos if not photo.review]
        waiting = len(photos) - len(faces)
        caption = f"{waiting:,} to review" if waiting else counted(len(faces), "photo")
        image = thumbnail(gallery, faces[0], size) if faces else None
        return Tile(person_id, photos[0].subject, caption, image, bool(waiting))

    if words.strip():
        return _of(gallery.matching(words), tile, selected)
    return Listing(
        gallery.state().people,
        lambda positions: gallery.people(positions.start, len(positions)),
        tile,
        None if selected is None else gallery.position_of(selected),
    )


def photos(gallery: Gallery, listed: Sequence[Photo], selected: int | None) -> Listing:
    by_id = {photo.id: photo for photo in listed}

    def tile(photo_id: int, size: Size) -> Tile:
        photo = by_id[photo_id]
        image = None if photo.review else thumbnail(gallery, photo, size)
        return Tile(photo_id, photo.origin.name, image=image, waits=bool(photo.review))

    return _of(list(by_id), tile, selected)


def thumbnail(gallery: Gallery, photo: Photo, size: Size) -> QImage | None:
    """None for a face that was just removed, or is damaged: its person must stay removable."""
    with suppress(Refusal):
        return to_image(portrait(gallery.face(photo.id), *size))
    return None


def _of(ids: list[int], tile: Callable[[int, Size], Tile], selected: int | None) -> Listing:
    current = ids.index(selected) if selected in ids else None
    return Listing(len(ids), lambda positions: ids[positions.start : positions.stop], tile, current)
