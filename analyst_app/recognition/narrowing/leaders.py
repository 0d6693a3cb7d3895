"""Find everybody who could be among a method's best, from sketches of its score.

The sample has both the sketch and the true score, so it shows how far the two differ for this very
probe. Whoever trails the leaders' sketches by more than that cannot be a leader.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.recognition.narrowing.protocols import RemotePeople, Scanned
from analyst_app.recognition.sketch import Sketch

_MARGIN = 4.0
"""Deviations of a sketch's error. The last leader is then missed once in 30,000 searches."""
_LEAST_ERROR = 0.02
_SLACK = 0.3
"""The first floor is this much lower than expected, as a second scan costs more than that does."""
_FEW = 600
"""So many faces are fetched sooner than they are narrowed again."""
_MOST_FACES = 20_000
"""It bounds the memory, should a great many faces score alike."""


@dataclass(frozen=True)
class _Fit:
    """How a sketch follows the true score. Its errors may grow with the score."""

    mean: float
    deviation: float
    correlation: float
    variance: Array
    """Of the error, as a line in the square of the standard score."""

    @classmethod
    def of(cls, sketched: Array, true: Array) -> "_Fit":
        mean, deviation = float(sketched.mean()), max(float(sketched.std()), 1e-9)
        own, wanted = (sketched - mean) / deviation, (true - true.mean()) / max(true.std(), 1e-9)
        correlation = float(np.mean(own * wanted))
        upper = wanted >= np.median(wanted)
        terms = np.vander(np.square(wanted[upper]), 2)
        variance = np.linalg.lstsq(terms, np.square(own - correlation * wanted)[upper])[0]
        return cls(mean, deviation, correlation, variance.clip(0))

    def floor(self, last_leader: float) -> float:
        """The least that a true leader's sketch can be, given the last of the sketch's own."""
        if last_leader == -np.inf:  # There are no more people than places.
            return last_leader
        standard = (last_leader - self.mean) / self.deviation
        error = max(float(np.polyval(self.variance, standard**2)) ** 0.5, _LEAST_ERROR)
        least = min(self.correlation * standard, standard) - _MARGIN * error
        return self.mean + self.deviation * least


def possible_leaders(
    searched: RemotePeople, sketches: Sequence[Sketch], true: Array, depth: int
) -> Rows:
    """The ids of all who may be among the best `depth`. `true` has the sample's real scores.

    The server reads every template of the most telling kind, and the others only for what is left.
    """
    parts = [(each, each.scores(searched.sample.templates(each.encoder))) for each in sketches]
    (first, sketched), *others = sorted(parts, key=lambda part: -_Fit.of(part[1], true).correlation)
    found = _scan(searched, first, sketched, _Fit.of(sketched, true), depth)
    for sketch, more in others:
        if len(found.slots) > _FEW:
            sketched = sketched + more
            found = found._replace(scores=found.scores + searched.scores(sketch, found.slots))
            floor = _Fit.of(sketched, true).floor(_last_leader(found, depth))
            found = found.only(found.scores >= floor)
    ids, best = _best_of_each(found)
    order = best_first(best, len(best))
    faces = np.bincount(np.searchsorted(ids, found.people))[order].cumsum()
    return ids[order[: max(depth, int(np.searchsorted(faces, _MOST_FACES)))]]


def _scan(searched: RemotePeople, sketch: Sketch, sample: Array, fit: _Fit, depth: int) -> Scanned:
    floor = fit.floor(_expected(sample, depth / searched.count)) - _SLACK * fit.deviation
    while True:
        found = searched.scan(sketch, floor)
        last = _last_leader(found, depth)
        if last == -np.inf and floor > -np.inf:
            floor = floor - fit.deviation if floor > sample.min() else -np.inf
        elif (needed := fit.floor(last)) < floor:
            floor = needed - _LEAST_ERROR * fit.deviation
        else:
            return found.only(found.scores >= needed)


def _expected(sample: Array, share: float) -> float:
    """The score that this share of all faces reach, going on from the sample's upper tail."""
    from scipy.special import ndtri

    known = np.array([0.1, 0.003])
    line = np.polyfit(ndtri(known), np.quantile(sample, 1 - known), 1)
    return float(np.polyval(line, ndtri(min(share, 0.5))))


def _last_leader(found: Scanned, depth: int) -> float:
    _, best = _best_of_each(found)
    return float(np.partition(best, -depth)[-depth]) if len(best) >= depth else -np.inf


def _best_of_each(found: Scanned) -> tuple[Rows, Array]:
    ids, whose = np.unique_inverse(found.people)
    best = np.full(len(ids), -np.inf)
    np.maximum.at(best, whose, found.scores)
    return ids, best
