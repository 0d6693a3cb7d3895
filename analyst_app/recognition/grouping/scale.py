"""Likeness in a unit that suits any network: the deviation of scores between strangers.

The network is shown made-up people, who are strangers to everyone. They give that deviation, and
the directions that it takes for a bad camera rather than for a person.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from statistics import NormalDist

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.base.parallel import map_batches
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.grouping.summary import TrackSummary, weight_of
from analyst_app.recognition.methods.embedding import crops
from analyst_app.recognition.methods.embedding.preset_trial import made_up_crops
from analyst_app.recognition.models import GenericModel, Network
from analyst_app.recognition.protocols import recipe

_MADE_UP_PEOPLE = 20
_FAR_AWAY = (8, 11)
"""Pixels between the eyes."""
SCALE_RECIPE = recipe(1, people=_MADE_UP_PEOPLE, far=_FAR_AWAY, light=crops.EXPOSURE)
_USUAL_SPREAD, _USUAL_WEIGHT = 1.15, 3
"""Against random directions, and how many tracks that guess is worth."""
_FALSE_ALARMS = 0.05
_THICK_TAIL, _LOWEST_BAR = 1.1, 3.7
"""Strangers reach further than a normal distribution says."""
_SHORTENING = 0.7
_NEIGHBOURS = 12
_SURELY_OWN = 0.8
"""This far above the bar, a neighbour is taken for the same person and not for a crowd."""
_CHANCE_CROWDING, _CROWDING_GAIN, _MOST_CROWDING = 0.6, 2.2, 3.0
"""Strangers who score higher on average also scatter more, hence the gain."""
_UNKNOWN_CROWDING, _UNKNOWN_WEIGHT = 0.8, 2
_POOR, _POOR_ALLOWANCE = (12, 18), 2.0
"""Between these qualities, what two poor faces share fades from so many deviations to none."""


def made_up_people(network: Network, generic: GenericModel) -> Array:
    """(2, people, width): their embeddings from near and from far."""
    rng, pictures = np.random.default_rng(0), made_up_crops(generic, photos=1)
    near = [Face(crop, Landmarks(*crops.LAYOUT)) for crop in islice(pictures, _MADE_UP_PEOPLE)]
    far = [Camera.random(rng, rng.uniform(*_FAR_AWAY)).film(face, rng) for face in near]
    parts = map_batches(lambda faces: crops.embed(network, faces), near + far)
    return np.concatenate(list(parts)).reshape(2, len(near), -1)


@dataclass(frozen=True, eq=False)
class LikenessScale:
    made_up: Array
    """From `made_up_people`."""

    def weighted(self, tracks: Sequence[TrackSummary]) -> Array:
        """(tracks, width) directions, as long as each is clear. Zero for one with no template."""
        templates = np.zeros((len(tracks), self.made_up.shape[-1]), np.float32)
        for row, track in zip(templates, tracks, strict=True):
            if track.template is not None:
                row[:] = track.template
        weights = np.array([weight_of(track.quality) for track in tracks], np.float32)
        weighted: Array = weights[:, None] * self.directions(templates)
        return weighted

    def directions(self, templates: Array) -> Array:
        """(n, width) templates as unit vectors, without what all faces or all far faces share."""
        shared = np.linalg.qr(self.made_up.mean(1).T)[0]
        return unit(templates - templates @ shared @ shared.T).astype(np.float32)

    def spread(self, directions: Array) -> float:
        """The deviation of cosines between these faces and strangers."""
        count, width = directions.shape
        strangers = self.directions(self.made_up.reshape(-1, width))
        seen = np.square(directions @ strangers.T).mean(1).sum()
        usual = _USUAL_WEIGHT * _USUAL_SPREAD**2 / width
        return math.sqrt((seen + usual) / (count + _USUAL_WEIGHT))


def alike_bar(comparisons: int) -> float:
    """The `likeness` from which two groups look alike, when so many pairs are compared.

    It rises with their number, so that the chance of any false alarm does not.
    """
    deviations = -NormalDist().inv_cdf(_FALSE_ALARMS / max(comparisons, 1))
    return max(_LOWEST_BAR, _THICK_TAIL * deviations)


def pooled(sums: Array, weights: Array) -> Array:
    """A group's vector, from the weighted sum of its directions and the sum of their weights.

    A mean has less noise than its parts, so it is closer to its own person, but also to anyone
    who looks alike. It therefore gets back only part of the length that averaging took from it.
    """
    agreement = np.linalg.norm(sums, axis=-1) / np.maximum(weights, 1e-9)
    shortened: Array = unit(sums) * agreement[..., None] ** _SHORTENING
    return shortened


def closest(scores: Array) -> Array:
    """The columns of each row's highest scores, best first: as many as `crowding` reads."""
    count = min(_NEIGHBOURS, scores.shape[1])
    columns = np.argpartition(scores, -count)[:, -count:]
    return np.take_along_axis(columns, np.argsort(-np.take_along_axis(scores, columns, 1)), 1)


def crowding(top: Array, others: int, bar: float) -> Array:
    """How far each face's strangers score above the usual, from its `closest` among `others`.

    People who share a mask, a pose or an origin all look somewhat alike to a network. The very
    closest is left out, as the one in question. With few to go by, some crowding is assumed.
    """
    top = top[:, :others]
    # Blom's (1958) estimate of where each rank of a normal sample lies.
    shares = (np.arange(top.shape[1]) + 0.625) / (others + 0.25)
    usual = -np.array([NormalDist().inv_cdf(share) for share in shares])
    own = np.maximum((top > bar + _SURELY_OWN).sum(1), 1)
    crowded = np.full(len(top), _UNKNOWN_CROWDING)
    for skipped in range(1, top.shape[1]):
        rows, count = own == skipped, top.shape[1] - skipped
        seen = np.median(top[rows, skipped:] - usual[1 : count + 1], 1) - _CHANCE_CROWDING
        trust = count / (count + _UNKNOWN_WEIGHT)
        crowded[rows] += trust * (
            (_CROWDING_GAIN * seen).clip(max=_MOST_CROWDING) - _UNKNOWN_CROWDING
        )
    return crowded.clip(0)


def allowance(crowded: Array | float, one: Array | float, other: Array | float) -> Array:
    """What to take off a pair's score, from their mean `crowding` and their qualities."""
    poor = np.interp(np.maximum(one, other), _POOR, (_POOR_ALLOWANCE, 0))
    larger: Array = np.hypot(crowded, poor)
    return larger
