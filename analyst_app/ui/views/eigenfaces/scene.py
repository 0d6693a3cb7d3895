"""All that the view draws, worked out on a worker."""

from dataclasses import dataclass
from weakref import ref

from PySide6.QtGui import QImage

from analyst_app.base.arrays import Rows
from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.brightening import brightening_note
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.report.qt_images import to_image
from analyst_app.workflows.explain import shading
from analyst_app.workflows.explain.bases import Basis, basis_of
from analyst_app.workflows.explain.eigenface_pictures import eigenface_pictures
from analyst_app.workflows.explain.standing import Standing, standing
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.searcher import Searcher


@dataclass(frozen=True, eq=False)
class Tiles:
    """A basis as pictures. It lasts while the method, the gallery and the model do."""

    ranker: ref[Ranker]
    """Weak, so that a hidden view does not hold a closed gallery's files open."""
    basis: Basis
    mean: QImage
    axes: list[QImage]


@dataclass(frozen=True, eq=False)
class Pair:
    candidate: Candidate
    standing: Standing
    faces: list[QImage]
    maps: list[QImage]
    difference: QImage
    note: str
    """For the end of the candidate's caption."""


@dataclass(frozen=True, eq=False)
class EigenfacesScene:
    tiles: Tiles
    settings: Settings
    used: Rows
    pair: Pair | None


def build_scene(
    searcher: Searcher,
    method: str,
    settings: Settings,
    chosen: tuple[SearchResult, Candidate] | None,
    tiles: Tiles | None,
    progress: Progress,
) -> EigenfacesScene:
    """`tiles` are the last scene's, to use again if they still hold."""
    ranker = searcher.ranker(progress)
    if not (tiles and tiles.ranker() is ranker and tiles.basis.method == method):
        basis = basis_of(method, ranker)
        vectors = tracked([basis.mean, *basis.axes], "", progress)
        mean, *axes = (to_image(shading.vector_picture(each)) for each in vectors)
        tiles = Tiles(ref(ranker), basis, mean, axes)
    pair = None
    if chosen:
        found = standing(searcher, tiles.basis, *chosen, settings, progress)
        drawn = eigenface_pictures(*found.faces, tiles.basis, settings)
        photos, maps = ([*map(to_image, each)] for each in (drawn.photos, drawn.maps))
        note = brightening_note(found.faces[1])
        pair = Pair(chosen[1], found, photos, maps, to_image(drawn.difference), note)
    return EigenfacesScene(tiles, settings, tiles.basis.used(settings), pair)
