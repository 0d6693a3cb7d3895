"""Two faces as the Gabor method sees them. It needs no gallery and no search."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.brightening import brightened
from analyst_app.faces.face import Face
from analyst_app.recognition.methods.gabor_graph.bank import DIRECTIONS, PHASE_STEP, SIDES, SIZE
from analyst_app.recognition.methods.gabor_graph.matching import Correspondences, correspondences
from analyst_app.recognition.methods.gabor_graph.pyramid import crop, pyramid
from analyst_app.workflows.explain import shading

ABOUT_PATCHES = (
    "The second face is cut into a regular grid, and the mesh on the probe shows where each patch "
    "was found. A bent mesh costs score, and a cross is a patch that was dropped."
)
ABOUT_SIMILARITY = "How alike each patch is once lined up, from purple (unlike) to yellow (alike)."
FINE = len(SIDES) - 1
"""The level that gives the `gabor` score."""

_ZOOM = 5
_Y, _X = np.mgrid[:SIZE, :SIZE]
_RADIUS = np.hypot((_X - 63.5) / 46, (_Y - 66) / 60).astype(np.float32)
"""Under 1 from brow to chin and cheek to cheek."""
_DARK, _DROPPED = (20, 20, 20), (255, 141, 107)
_SUBPIXEL = 4


class Response(NamedTuple):
    """Which filter's answer to draw, and which part of it."""

    level: int
    orientation: int
    part: Literal["modulus", "real"] = "modulus"


@dataclass(frozen=True, eq=False)
class GaborPictures:
    """Every pair, given or returned, is (probe, reference). Pictures are square, RGB or RGBA."""

    crops: Pixels
    """To look at, so a dark face is brightened."""
    responses: Array
    """(2, levels, orientations, 128, 128), complex. 1 is a strong answer at that level."""
    levels: list[Correspondences]

    @classmethod
    def of(cls, probe: Face, reference: Face) -> "GaborPictures":
        crops = np.stack([crop(probe), crop(reference)])
        levels = [_at_every_pixel(level) for level in pyramid(crops)]
        # One scale for both faces, set by the faces alone: a head's outline answers far more.
        scaled = [level / shading.colour_limit(level[..., _RADIUS < 0.85]) for level in levels]
        shown = np.stack([crop(brightened(each)) for each in (probe, reference)])
        return cls(shown, np.stack(scaled, axis=1), correspondences(probe, reference))

    def patches(self, level: int = FINE, mark_dropped: bool = True) -> list[Pixels]:
        """Each face under its mesh."""
        found = self.levels[level]
        dropped = ~found.kept & mark_dropped
        return [
            _meshed(_photo(face), centres, found.patch, dropped)
            for face, centres in zip(self.crops, (found.probe, found.reference), strict=True)
        ]

    def similarity(self, level: int = FINE) -> Pixels:
        """Each patch's quality, over the reference."""
        found, face = self.levels[level], _photo(self.crops[1]).astype(np.float32)
        shown, side = 0.45 * face, round(found.patch * _ZOOM)
        colours = shading.heat(found.quality, 0, 1).reshape(-1, 3)
        corners = (found.reference.reshape(-1, 2) + 0.5 - found.patch / 2) * _ZOOM
        for (x, y), colour in zip(corners.round().astype(int).clip(0), colours, strict=True):
            cell = slice(y + 1, y + side - 1), slice(x + 1, x + side - 1)
            shown[cell] = colour * (0.55 + 0.45 * face[cell] / 255) * 0.85 + 0.15 * face[cell]
        return _crossed(shown.astype(np.uint8), found.reference[~found.kept])

    def values(self, which: Response) -> Array:
        """(2, 128, 128)"""
        answers = self.responses[:, which.level, which.orientation]
        values: Array = np.abs(answers) if which.part == "modulus" else answers.real
        return values

    def response(self, which: Response) -> list[Pixels]:
        """By itself, with the background clear."""
        return [
            _masked(
                shading.heat(each, 0, 1) if which.part == "modulus" else shading.signed(each, 1)
            )
            for each in self.values(which)
        ]

    def response_over_faces(self, which: Response) -> list[Pixels]:
        """Large, as a stain on each face, with the background clear."""
        # Squaring leaves the face to be seen wherever the answer is weak.
        stains = (_enlarged(each * np.abs(each)) for each in self.values(which))
        return [
            _masked(shading.tinted(_enlarged(face), stain))
            for face, stain in zip(self.crops, stains, strict=True)
        ]


def _at_every_pixel(responses: Array) -> Array:
    """(faces, orientations, side, side) to 128 a side.

    A wave turns too far between two points to be interpolated, so it is taken out meanwhile.
    """
    step = SIZE // responses.shape[-1]
    across, down = DIRECTIONS.T[..., None, None]
    waves = np.exp(1j * PHASE_STEP / step * (across * _X + down * _Y)).astype(np.complex64)
    slow = (responses / waves[:, ::step, ::step]).reshape(-1, *responses.shape[-2:], 1)
    matrix, size = step * np.eye(2, 3), (SIZE, SIZE)
    planes = [
        cv2.warpAffine(each.view(np.float32), matrix, size, None, cv2.INTER_CUBIC, cv2.BORDER_WRAP)
        for each in slow
    ]
    whole: Array = np.stack(planes).view(np.complex64).reshape(len(responses), *waves.shape)
    whole *= waves
    return whole


def _enlarged(plane: Array) -> Array:
    return cv2.resize(plane, None, fx=_ZOOM, fy=_ZOOM, interpolation=cv2.INTER_CUBIC)


def _photo(face: Pixels) -> Pixels:
    return cv2.cvtColor(_enlarged(face), cv2.COLOR_GRAY2RGB)


def _masked(picture: Pixels) -> Pixels:
    return shading.cut_out(picture, shading.grey(1 - _RADIUS, 0, 0.04))


def _meshed(picture: Pixels, centres: Array, patch: float, dropped: Array) -> Pixels:
    if dropped.size == 1:
        square = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1)])
        return _stroked(picture, [centres[0] + square * patch / 2], shading.BLUE, 2)
    _stroked(picture, [*centres, *centres.swapaxes(0, 1)], shading.BLUE, 1)
    _stroked(picture, [np.stack([dot, dot]) for dot in centres[~dropped]], shading.BLUE, 8)
    return _crossed(picture, centres[dropped])


def _crossed(picture: Pixels, centres: Array) -> Pixels:
    arms = 1.4 * np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]])
    return _stroked(picture, [centre + arm for centre in centres for arm in arms], _DROPPED, 3)


def _stroked(picture: Pixels, lines: list[Array], colour: tuple[int, ...], width: int) -> Pixels:
    """Lines through points of the crop, edged so as to show on a bright cheek and in a shadow."""
    scaled = [np.rint((line + 0.5) * _ZOOM * 2**_SUBPIXEL).astype(np.int32) for line in lines]
    for shade, thickness in ((_DARK, width + 1), (colour, width)):
        cv2.polylines(picture, scaled, False, shade, thickness, cv2.LINE_AA, _SUBPIXEL)
    return picture
