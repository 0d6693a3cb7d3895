"""The Eigenfaces and Gabor pictures of two faces, in rows, for the window and the report alike."""

from dataclasses import dataclass

from analyst_app.base.arrays import Pixels
from analyst_app.faces.brightening import brightening_note
from analyst_app.faces.face import Face
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.explain.bases import generic_basis
from analyst_app.workflows.explain.eigenface_pictures import ABOUT_MAPS, eigenface_pictures
from analyst_app.workflows.explain.gabor_pictures import (
    ABOUT_PATCHES,
    ABOUT_SIMILARITY,
    GaborPictures,
)
from analyst_app.workflows.explain.probe_face import without_paint
from analyst_app.workflows.loaded_models import load_models


@dataclass(frozen=True)
class FigureRow:
    title: str
    about: str
    pictures: dict[str, Pixels]
    """By caption."""


def pair_figures(probe: Face, known: Face) -> list[FigureRow]:
    """With the shipped model, so that they depend on the two faces alone."""
    probe, sides = without_paint(probe), ("Probe", "Known")
    eigen = eigenface_pictures(probe, known, generic_basis(load_models()), Settings())
    maps = {f"{side}: map": each for side, each in zip(sides, eigen.maps, strict=True)}
    gabor = GaborPictures.of(probe, known)
    meshes = {
        f"{side}: patches{brightening_note(face)}": each
        for side, face, each in zip(sides, (probe, known), gabor.patches(), strict=True)
    }
    about_gabor = f"{ABOUT_PATCHES} The last picture: {ABOUT_SIMILARITY.lower()}"
    return [
        FigureRow("Eigenfaces", ABOUT_MAPS, maps | {"Difference": eigen.difference}),
        FigureRow("Gabor", about_gabor, meshes | {"Likeness": gabor.similarity()}),
    ]
