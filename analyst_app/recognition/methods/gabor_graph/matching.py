"""Coarse-to-fine correspondences from gallery faces, the references, to one probe."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.faces.face import Face
from analyst_app.recognition.methods.gabor_graph import bank
from analyst_app.recognition.methods.gabor_graph.patches import (
    LEVELS,
    Patches,
    ProbePatches,
    PyramidLevel,
    probe_patches,
    reference_patches,
    reference_templates,
    square_grid,
)

_STIFFNESS = 0.01
"""The score lost for each point that neighbouring patches move apart, on average."""
_DAMPING = 0.05
"""Holds a patch still along an edge, where phase cannot place it."""
_BLOCK = 64
"""References matched at once: enough for quick products, few enough to stay in the cache."""


@dataclass(frozen=True, eq=False)
class _Matches:
    """One level's matches for several references: (references, nodes, nodes) each."""

    moves: Array
    """With a last axis of (x, y), in the level's points."""
    quality: Array
    """How alike the two patches are once lined up: 1 for the same picture."""
    poor: float

    @property
    def kept(self) -> Array:
        return self.quality > self.poor

    @property
    def distortion(self) -> Array:
        """(references,): how differently neighbouring patches moved."""
        nodes = self.moves.shape[1]
        stretches = (np.linalg.norm(np.diff(self.moves, axis=axis), axis=-1) for axis in (1, 2))
        total: Array = np.sum([stretch.sum((1, 2)) for stretch in stretches], axis=0)
        return total / max(1, 2 * nodes * (nodes - 1))

    @property
    def score(self) -> Array:
        """(references,): a dropped patch counts as just poor, however bad it was."""
        quality = np.maximum(self.quality, self.poor).mean((1, 2))
        score: Array = quality - _STIFFNESS * self.distortion
        return score


def _search(
    level: PyramidLevel, patches: Patches, offer: ProbePatches, predicted: Array
) -> tuple[Array, Array]:
    """Each patch's best move near the predicted one, by number, and its amplitude correlation."""
    # One product a patch scores every move for all references: cheaper than picking moves first.
    correlations = patches.amplitudes.transpose(1, 0, 2) @ offer.amplitudes.transpose(0, 2, 1)
    span, slack = 2 * level.farthest + 1, level.farthest - level.window
    centres = np.rint(predicted).astype(np.intp).clip(-slack, slack) + level.farthest
    steps = square_grid(np.arange(-level.window, level.window + 1))
    centre, around = centres @ (1, span), steps @ (1, span)
    starts = np.arange(0, correlations.size, span**2).reshape(correlations.shape[:2]).T
    near = correlations.take((starts + centre)[..., None] + around)
    near -= (level.pull * np.square(steps).sum(1)).astype(np.float32)
    best = centre + around[near.argmax(-1)]
    return best, correlations.take(starts + best)


def _refine(patches: Patches, found: Array) -> tuple[Array, Array]:
    """The fraction of a point that best lines up each patch's phases, and how well they then do."""
    products = np.vecdot(found, patches.responses)
    weights, phases = np.abs(products), np.angle(products)
    waves = bank.DIRECTIONS * np.float32(bank.PHASE_STEP)
    # Weighted least squares for waves . shift = phases, a 2 x 2 system for each patch.
    x, y = waves.T
    xx, xy, yy = (weights @ term for term in (x * x, x * y, y * y))
    xx, yy = xx + _DAMPING, yy + _DAMPING
    pull_x, pull_y = ((weights * phases) @ term for term in (x, y))
    shift = np.stack([yy * pull_x - xy * pull_y, xx * pull_y - xy * pull_x], axis=-1)
    shift /= (xx * yy - xy**2)[..., None]
    return shift, np.vecdot(weights, np.cos(phases - shift @ waves.T))


def _match(templates: Array, offered: Sequence[ProbePatches]) -> Iterator[_Matches]:
    """Each level in turn, starting from where the one before found the face."""
    trusted = np.zeros((len(templates), 1, 1, 2), np.float32)
    for level, patches, offer in zip(LEVELS, reference_patches(templates), offered, strict=True):
        children = level.nodes // trusted.shape[1]
        predicted = 2 * trusted.repeat(children, 1).repeat(children, 2)
        best, likeness = _search(level, patches, offer, predicted.reshape(len(templates), -1, 2))
        found = offer.responses[offer.places[np.arange(level.nodes**2), best]]
        shift, agreement = _refine(patches, found)
        down, across = np.divmod(best, 2 * level.farthest + 1)
        moves = np.stack([across, down], axis=-1, dtype=np.float32) - level.farthest + shift
        quality = level.phase * agreement + (1 - level.phase) * likeness
        matches = _Matches(
            moves.reshape(predicted.shape), quality.reshape(predicted.shape[:3]), level.poor
        )
        yield matches
        trusted = np.where(matches.kept[..., None], matches.moves, predicted)


def level_scores(probe: Face, templates: Array) -> Array:
    """(levels, references) scores of `reference_templates`. Higher is closer, and 1 is the most."""
    offered = probe_patches(probe)
    blocks = (templates[start : start + _BLOCK] for start in range(0, len(templates), _BLOCK))
    return np.hstack([[matches.score for matches in _match(block, offered)] for block in blocks])


@dataclass(frozen=True, eq=False)
class Correspondences:
    """One level's matches between two faces, on a (rows, columns) grid, in pixels of the crops."""

    side: int
    patch: float
    """The side of each square patch."""
    reference: Array
    """(rows, columns, 2): the (x, y) centre of each patch of the reference."""
    probe: Array
    """Where each was found in the probe."""
    quality: Array
    kept: Array
    distortion: float
    score: float


def correspondences(probe: Face, reference: Face) -> list[Correspondences]:
    """What `level_scores` did for one pair, level by level."""
    found = []
    levels = _match(reference_templates([reference]), probe_patches(probe))
    for level, matches in zip(LEVELS, levels, strict=True):
        step = bank.SIZE / level.side
        centres = (level.corners + (level.patch - 1) / 2).reshape(matches.moves[0].shape)
        found.append(
            Correspondences(
                level.side,
                level.patch * step,
                centres * step,
                (centres + matches.moves[0]) * step,
                matches.quality[0],
                matches.kept[0],
                float(matches.distortion[0]),
                float(matches.score[0]),
            )
        )
    return found
