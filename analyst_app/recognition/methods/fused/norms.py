"""What is usual in a gallery, whatever the probe. A sample of its faces shows it."""

from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.probe import may_be_turned
from analyst_app.recognition.protocols import Encoder, sample

ONE_PERSON = 5.5
"""The standard score above which two gallery faces are taken for one person under two names."""
_TAIL_SAMPLE = 1000
_TAIL_SHARE, _TAIL_OF_A_BELL = 1e-3, 3.09
USUAL_TAIL, _USUAL_PAIRS = 1.05, 5000
"""What a gallery's tail is taken to be until it has about this many pairs to show its own."""
_TREATED = 32
"""Gallery faces that show what a treatment does to anybody."""


class GalleryNorms:
    def __init__(self, space: CosineMatcher) -> None:
        self._space, self._gallery = space, space.gallery
        self._rows = sample(self._gallery)

    def unrelated_pairs(self, most: int) -> tuple[Array, Array]:
        """Up to `most` gallery faces, and the cosines between those of different people."""
        faces, owners = self._faces[:most], self._gallery.people[self._rows[:most]]
        return faces, (faces @ faces.T)[owners[:, None] < owners]

    @cached_property
    def tail(self) -> float:
        """How much further than a bell curve's this gallery's unrelated pairs reach, as a factor.

        It carries what depends on the network: how much it confuses people of one kind.
        """
        _, pairs = self.unrelated_pairs(_TAIL_SAMPLE)
        if len(pairs) < _USUAL_PAIRS / 10:
            return USUAL_TAIL
        standard = _standard(pairs, pairs)
        own = np.quantile(standard[standard < ONE_PERSON], 1 - _TAIL_SHARE) / _TAIL_OF_A_BELL
        trust = len(pairs) / (len(pairs) + _USUAL_PAIRS)
        return max(float(trust * own + (1 - trust) * USUAL_TAIL), 1.0)

    def foreignness(self, direction: Array) -> float:
        """How much less a probe's cosines spread than a gallery face's, in standard scores.

        What is missing lies in directions in which the gallery's people do not differ. Anybody of
        the probe's kind would share it, and no stranger here shows what that scores.
        """
        own = _spread_below(self._faces[:_TAIL_SAMPLE] @ direction)
        return float((1 - own / self._usual_spread) / self._usual_spread)

    def hubness(self, face: Array, person: int, rivals: Array, searched: int) -> float:
        """How much closer a face's nearest other person is than is usual, in standard scores.

        A sample may miss the few who share a rare trait. If the probe has it too, they are among
        the `rivals`, who scored best of the people `searched`.
        """
        others = (self._faces @ face)[self._gallery.people[self._rows] != person]
        return max(
            _excess(_standard(others, others), len(others)),
            _excess(_standard(rivals @ face, others), max(searched, len(others))),
        )

    def drift(self, plain: Encoder, treated: Encoder) -> Array:
        """(width,) how a treatment moves anybody's template."""
        before, after = (
            self._gallery.templates(e, self._rows[:_TREATED]) for e in (plain, treated)
        )
        drift: Array = (after - before).sum(0) / (len(before) + 1)
        return drift

    @cached_property
    def turned_share(self) -> float:
        faces = self._gallery.faces(self._rows[: 3 * _TREATED])
        return float(np.mean([may_be_turned(face) for face in faces]))

    @cached_property
    def _faces(self) -> Array:
        return self._space.seen(self._gallery.templates(self._space.encoder, self._rows))

    @cached_property
    def _usual_spread(self) -> float:
        faces = self._faces[:_TAIL_SAMPLE]
        return max(float(np.median(_spread_below(faces @ faces.T))), 1e-6)


def _standard(cosines: Array, usual: Array) -> Array:
    """Standard scores, by a spread that people enrolled under several names do not widen."""
    mean, deviation = usual.mean(dtype=np.float64), max(usual.std(dtype=np.float64), 1e-6)
    strangers = usual[usual < mean + (ONE_PERSON - 1) * deviation].astype(np.float64)
    standard: Array = (cosines - strangers.mean()) / max(strangers.std(), 1e-12)
    return standard


def _excess(standard: Array, among: int) -> float:
    """Of the best that is not the same person, over what the best of so many usually reaches."""
    from scipy.special import ndtri

    usual = -ndtri(0.7 / among)
    return float(standard[standard < max(ONE_PERSON, usual + 1.5)].max(initial=-np.inf) - usual)


def _spread_below(cosines: Array) -> Array:
    """The deviation of (..., faces) cosines, from the lower half: kin would widen the upper."""
    below = np.minimum(cosines - cosines.mean(-1, keepdims=True), 0)
    deviation: Array = np.sqrt(2 * np.square(below).mean(-1))
    return deviation
