"""The unknown person as the methods see them, for the length of one search."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.memo import Memo
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.covering import BELOW_THE_EYES, Region
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.quality import resolution
from analyst_app.faces.quality_checks import NARROWED, SLIGHT_TURN, turn_of
from analyst_app.faces.stacking import stacks
from analyst_app.recognition.models import Models
from analyst_app.recognition.people import People
from analyst_app.recognition.protocols import Encoder

POOR_RESOLUTION = 20.0
"""Below this a probe is treated as bad footage."""
_LEAST_FIT = 0.4
_PROFILE = 0.75
"""The eye distance as a share of the face's size, below which the head counts as a profile."""


def is_turned(face: Face, beyond: float = NARROWED) -> bool:
    return face.landmarks.eye_distance < beyond * face.landmarks.size


def may_be_turned(face: Face) -> bool:
    """By the eyes' narrowing or by the mouth's shift: rough points can hide either."""
    return is_turned(face) or turn_of(face.landmarks) > SLIGHT_TURN


class Sample:
    """One picture of the probe. What one method makes of it is kept for the others."""

    def __init__(self, view: Face, models: Models) -> None:
        self.view, self.memo, self._models = view, Memo(), models
        self.face = view
        """What the methods see: the view, less whatever the analyst painted out."""
        self.painted: Region | None = None
        if view.painted_out and models.covering:
            self.face, region = models.covering.without_painted(view)
            self.painted = region if region.inside.any() else None
        self.resolution = resolution(self.face)

    @property
    def is_poor(self) -> bool:
        return self.resolution < POOR_RESOLUTION

    @cached_property
    def covered(self) -> Region | None:
        """What the analyst painted out, and a face mask if one is still seen."""
        covering = self._models.covering
        # A profile's lower face is as unlike the average as a mask is.
        if self.is_poor or is_turned(self.face, _PROFILE) or not covering:
            return self.painted
        if not covering.wears_mask(self.face):
            return self.painted
        return Region.of(BELOW_THE_EYES.inside | (self.painted.inside if self.painted else 0))

    @property
    def steadied(self) -> Face:
        """On bad footage a pixel's error matters, so its points go halfway to the refiner's."""
        return self.memo.get("steadied", self._steady)

    def template(self, encoder: Encoder) -> Array:
        """(width,) made as the gallery's are."""
        template: Array = self.memo.get(encoder, encoder.encode, [self.face])[0]
        return template

    def _steady(self) -> Face:
        if not (self.is_poor and self._models.refiner):
            return self.face
        found, fit = self._models.refiner.refine(self.face)
        if fit < _LEAST_FIT:
            return self.face
        halfway = np.mean([self.face.landmarks.points, found.points], axis=0)
        return replace(self.face, landmarks=Landmarks(*map(tuple, halfway.tolist())))


class PooledProbe:
    """Views of one person, and the people among whom they are sought.

    The views' scores are averaged by the detail that each one holds. A stack of frames is one more
    sample, which counts for as much as its frames together.
    """

    def __init__(
        self, views: Sequence[Sample], models: Models, among: People, progress: Progress = silent
    ) -> None:
        self.among, self.progress, self.memo = among, progress, Memo()
        self.resolution = max(view.resolution for view in views)
        weights = {view: view.resolution**2 for view in views}
        detail = {view.face: weight for view, weight in weights.items() if not view.painted}
        for stack, frames in stacks(list(detail)) if len(detail) > 1 else ():
            weights[Sample(stack, models)] = sum(detail[frame] for frame in frames)
        self.shares = {sample: weight / sum(weights.values()) for sample, weight in weights.items()}
        """Each sample's part in the pooled score."""

    def sought_among(self, people: People) -> "PooledProbe":
        other = copy.copy(self)
        other.among, other.memo = people, Memo()
        return other
