"""`gabor`, `gabor-32` and `gabor-16`: the correspondence search, scored at each of its levels."""

from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.faces.face import Face
from analyst_app.recognition.method import Method, Preparer, SampleMatcher
from analyst_app.recognition.methods.gabor_graph.bank import SIDES
from analyst_app.recognition.methods.gabor_graph.matching import level_scores
from analyst_app.recognition.methods.gabor_graph.patches import reference_templates
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Encoder, Settings, recipe

_ENCODER = Encoder("Gabor", recipe(1), reference_templates, stored=False)
_MAX_EXHAUSTIVE = 400


class GaborMatcher(SampleMatcher):
    """`side` names the level of the pyramid whose score it gives."""

    def __init__(self, preparer: Preparer, settings: Settings, side: int) -> None:
        self.gallery, self.side = preparer.gallery, side

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        # One search yields every level's score, for these rows in any order.
        wanted, places = (None, slice(None)) if rows is None else np.unique_inverse(rows)
        key = (_ENCODER, None if wanted is None else wanted.tobytes())
        levels = sample.memo.get(key, self._level_scores, sample.face, wanted)
        scores: Array = levels[SIDES.index(self.side)][places]
        return scores

    def _level_scores(self, face: Face, rows: Rows | None) -> Array:
        return level_scores(face, self.gallery.templates(_ENCODER, rows))


GABOR = Method(
    "gabor",
    "How well small patches of fine texture match, less the distortion needed to line them up.",
    partial(GaborMatcher, side=64),
    max_exhaustive=_MAX_EXHAUSTIVE,
)
GABOR_32 = Method(
    "gabor-32",
    "The Gabor match at its middle level, where a patch is about the size of an eye and its brow.",
    partial(GaborMatcher, side=32),
    max_exhaustive=_MAX_EXHAUSTIVE,
)
GABOR_16 = Method(
    "gabor-16",
    "The Gabor match at its coarsest level, which compares the face as a whole.",
    partial(GaborMatcher, side=16),
    max_exhaustive=_MAX_EXHAUSTIVE,
)
