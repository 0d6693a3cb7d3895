"""What the tile grids show. Everything here reads the gallery, so it runs on a worker."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtGui import QImage

from analyst_app.base.errors import Refusal, Unreachable
from analyst_app.base.wording import counted
from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.storage.gallery import Condition, Gallery, Photo
from analyst_app.workflows.gallery.people import tell_apart

Size = tuple[int, int]


@dataclass(frozen=True)
class Tile:
    id: int
    title: str
    caption: str = ""
    image: QImage | None = None
    waits: bool = False
    """For the analyst's review."""
    namesake: bool = False
    """The caption is what tells this person from others of their name."""


@dataclass(frozen=True)
class Listing:
    """Any number of tiles, of which only those in sight are ever made."""

    count: int = 0
    ids: Callable[[range], Sequence[int]] = lambda positions: ()
    tile: Callable[[int, Size], Tile] = lambda number, size: Tile(number, "")
    current: int | None = None
    """Where the tile that was selected is now, if it is still there."""


@dataclass(frozen=True)
class Narrowing:
    words: str = ""
    conditions: tuple[Condition, ...] = ()
    doubted: bool = False
    """Only those whom the migration listed for review."""


def people(gallery: Gallery, narrowing: Narrowing, selected: int | None) -> Listing:
    def tile(person_id: int, size: Size) -> Tile:
        try:
            person, photos = gallery.person(person_id), gallery.photos_of(person_id, waiting=True)
            mark = tell_apart(gallery, person)
        except Unreachable:
            raise
        except Refusal:
            return Tile(person_id, "Removed")
        faces = [photo for photo in photos if not photo.review]
        waiting = len(photos) - len(faces)
        caption = f"{waiting:,} to review" if waiting else counted(len(faces), "photo")
        image = thumbnail(gallery, faces[0], size) if faces else None
        caption = mark or ("May be several" if person.doubt else caption)
        waits = bool(waiting or person.doubt)
        return Tile(person_id, person.subject, caption, image, waits, bool(mark))

    if narrowing != Narrowing():
        ids = gallery.matching(narrowing.words, narrowing.conditions)
        if narrowing.doubted:
            ids = list(filter(set(gallery.doubted()).__contains__, ids))
        current = ids.index(selected) if selected in ids else None
        return Listing(len(ids), lambda at: ids[at.start : at.stop], tile, current)
    return Listing(
        gallery.state().people,
        lambda positions: gallery.people(positions.start, len(positions)),
        tile,
        None if selected is None else gallery.position_of(selected),
    )


def thumbnail(gallery: Gallery, photo: Photo, size: Size) -> QImage | None:
    """None for a face that was just removed, or is damaged: its person must stay removable."""
    with suppress(Refusal):
        return to_image(portrait(gallery.face(photo.id), *size))
    return None
