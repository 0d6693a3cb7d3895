"""All that the view draws, worked out on a worker."""

from dataclasses import dataclass
from weakref import ref

import numpy as np
from PySide6.QtGui import QImage

from analyst_app.base.arrays import Rows
from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.alignment import aligned, unmask
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.ui.views.explain import shading
from analyst_app.workflows.explain.bases import Basis, basis_of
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
    rebuilt: list[QImage]
    difference: QImage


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
        axes = [shading.vector_image(axis) for axis in tracked(list(basis.axes), "", progress)]
        tiles = Tiles(ref(ranker), basis, shading.vector_image(basis.mean), axes)
    pair = None
    if chosen:
        pair = _pair(chosen[1], standing(searcher, tiles.basis, *chosen, settings, progress))
    return EigenfacesScene(tiles, settings, tiles.basis.used(settings), pair)


def _pair(candidate: Candidate, found: Standing) -> Pair:
    limit = shading.colour_limit(found.rebuilt)
    gap = np.abs(found.rebuilt[0] - found.rebuilt[1])
    return Pair(
        candidate,
        found,
        [shading.oval(aligned(face)) for face in found.faces],
        [shading.vector_image(vector, limit) for vector in found.rebuilt],
        shading.oval(shading.heat(unmask(gap, 0), 0, shading.colour_limit(gap))),
    )
