"""The patches of a pyramid that are matched: the face region's, and those a probe offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from analyst_app.base.arrays import Array
from analyst_app.faces.face import Face
from analyst_app.recognition.methods.gabor_graph.bank import ANGLES, SIDES
from analyst_app.recognition.methods.gabor_graph.pyramid import crop, pyramid

_NEIGHBOURHOOD = 0.6
"""The deviation, in points, of the blur that gives the local strength."""
_FAINTEST = 0.2
"""Below this share of the mean strength, a response is mostly noise and is not raised further."""
_POWER = 0.35
"""Amplitudes follow the light more than phases do, so only this power of them is kept."""
_SILENCE = 1e-5


@dataclass(frozen=True)
class PyramidLevel:
    """How one level is searched. Lengths are in the level's own points."""

    side: int
    nodes: int
    """The face region, three quarters of the crop each way, is cut into nodes x nodes patches."""
    farthest: int
    """No patch moves further than this each way."""
    window: int
    """A patch is looked for this far around the place that the coarser level predicts."""
    pull: float
    """The correlation that a patch must gain for each squared point that it strays from there."""
    phase: float
    """The share of a match's quality that its phases decide. Its amplitudes decide the rest."""
    poor: float
    """A patch of lower quality is dropped: it is hidden, changed or background."""

    @property
    def margin(self) -> int:
        return self.side // 8

    @property
    def patch(self) -> int:
        return (self.side - 2 * self.margin) // self.nodes

    @property
    def width(self) -> int:
        """Responses in one patch."""
        return len(ANGLES) * self.patch**2

    @cached_property
    def corners(self) -> Array:
        """(patches, 2): the (x, y) of each patch's first point, row by row."""
        return square_grid(self.margin + self.patch * np.arange(self.nodes))


LEVELS = (
    PyramidLevel(SIDES[0], nodes=1, farthest=2, window=2, pull=0.2, phase=0.3, poor=-1.0),
    PyramidLevel(SIDES[1], nodes=4, farthest=3, window=1, pull=0.08, phase=0.7, poor=0.4),
    PyramidLevel(SIDES[2], nodes=8, farthest=5, window=2, pull=0.03, phase=1.0, poor=0.45),
)


def square_grid(steps: Array) -> Array:
    """Every (x, y) pair of these steps, row by row."""
    return np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Patches:
    """Patches on the leading axes, each of length one."""

    amplitudes: Array
    """(..., width), less their mean."""
    responses: Array
    """(..., orientations, points), complex."""


def _compressed(responses: Array) -> Array:
    """Responses of nearly even strength, so that a cheek in shadow counts as a lit eye does."""
    size = np.abs(responses)
    strength = np.stack([cv2.GaussianBlur(s, (0, 0), _NEIGHBOURHOOD) for s in size.mean(1)])[
        :, None
    ]
    size += _SILENCE
    relative = size / (strength + _FAINTEST * strength.mean((2, 3), keepdims=True) + _SILENCE)
    compressed: Array = responses * (np.exp(_POWER * np.log(relative)) / size)
    return compressed


def _cut(responses: Array, level: PyramidLevel, starts: slice) -> Patches:
    """Of several faces' responses, the patches whose corners lie at `starts`, row by row."""
    windows = sliding_window_view(_compressed(responses), (level.patch, level.patch), (2, 3))
    waves = np.array(windows[:, :, starts, starts].transpose(0, 2, 3, 1, 4, 5), order="C")
    waves = waves.reshape(len(waves), -1, level.width)
    amplitudes = np.abs(waves)
    amplitudes -= amplitudes.mean(-1, keepdims=True)
    for values in (amplitudes, waves.view(np.float32)):
        values *= 1 / (np.sqrt(np.vecdot(values, values))[..., None] + _SILENCE)
    return Patches(amplitudes, waves.reshape(*waves.shape[:2], len(ANGLES), -1))


def reference_templates(faces: Sequence[Face]) -> Array:
    """For each face, its face region's patches at every level, as one float32 vector.

    All at once: many short steps a face would keep the threads waiting for each other.
    """
    pieces = []
    levels = pyramid(np.stack([crop(face) for face in faces]))
    for level, responses in zip(LEVELS, levels, strict=True):
        patches = _cut(responses, level, slice(level.margin, -level.margin, level.patch))
        pieces += [patches.amplitudes, patches.responses.view(np.float32)]
    return np.hstack([piece.reshape(len(faces), -1) for piece in pieces])


def reference_patches(templates: Array) -> list[Patches]:
    """Views into (references, width) templates: (references, patches) patches at each level."""
    found, start = [], 0
    for level in LEVELS:
        size, shape = level.nodes**2 * level.width, (len(templates), level.nodes**2)
        amplitudes = templates[:, start : start + size].reshape(*shape, -1)
        responses = templates[:, start + size : start + 3 * size].view(np.complex64)
        found.append(Patches(amplitudes, responses.reshape(*shape, len(ANGLES), -1)))
        start += 3 * size
    return found


@dataclass(frozen=True, eq=False)
class ProbePatches:
    """What a probe offers each patch of one level: a patch of its own for every move."""

    amplitudes: Array
    """(patches, moves, width)"""
    places: Array
    """(patches, moves): rows of `responses`."""
    responses: Array


def probe_patches(face: Face) -> list[ProbePatches]:
    found = []
    for level, responses in zip(LEVELS, pyramid(crop(face)[None]), strict=True):
        first = level.margin - level.farthest
        count = level.side - 2 * first - level.patch + 1
        patches = _cut(responses, level, slice(first, first + count))
        moves = square_grid(np.arange(-level.farthest, level.farthest + 1))
        places = (level.corners[:, None] + moves - first) @ (1, count)
        found.append(ProbePatches(patches.amplitudes[0, places], places, patches.responses[0]))
    return found
