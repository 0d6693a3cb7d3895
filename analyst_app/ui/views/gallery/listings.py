"""What the tile grids show. Everything here reads the gallery, so it runs on a worker."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.faces.alignment import portrait
from analyst_app.report.qt_images import to_image
from analyst_app.storage.gallery import Condition, Gallery, PersonSummary, Photo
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
    tiles: Callable[[range, Size], list[Tile]] = lambda positions, size: []
    current: int | None = None
    """Where the tile that was selected is now, if it is still there."""


@dataclass(frozen=True)
class Narrowing:
    words: str = ""
    conditions: tuple[Condition, ...] = ()
    doubted: bool = False
    """Only those whom the migration listed for review."""


def people(gallery: Gallery, narrowing: Narrowing, selected: int | None) -> Listing:
    if narrowing == Narrowing():
        return Listing(
            gallery.state().people,
            lambda at, size: _tiles(gallery, gallery.people(at.start, len(at)), size),
            None if selected is None else gallery.position_of(selected),
        )
    ids = gallery.matching(narrowing.words, narrowing.conditions, doubted=narrowing.doubted)
    return Listing(
        len(ids),
        lambda at, size: _tiles(gallery, ids[at.start : at.stop].tolist(), size),
        next(iter(np.flatnonzero(ids == selected).tolist()), None) if selected else None,
    )


def _tiles(gallery: Gallery, ids: list[int], size: Size) -> list[Tile]:
    found = gallery.summaries(ids)
    return [_tile(found[each], size) if each in found else Tile(each, "Removed") for each in ids]


def _tile(summary: PersonSummary, size: Size) -> Tile:
    person, waiting, mark, image = summary.person, summary.waiting, tell_apart(summary), None
    caption = f"{waiting:,} to review" if waiting else counted(summary.faces, "photo")
    with suppress(Refusal):
        image = to_image(portrait(summary.crop.face(), *size)) if summary.crop else None
    caption = mark or ("May be several" if person.doubt else caption)
    waits = bool(waiting or person.doubt)
    return Tile(person.id, person.subject, caption, image, waits, bool(mark))


def thumbnail(gallery: Gallery, photo: Photo, size: Size) -> QImage | None:
    """None for a face that was just removed, or is damaged: its person must stay removable."""
    with suppress(Refusal):
        return to_image(portrait(gallery.face(photo.id), *size))
    return None
