"""How often a search for somebody absent would give each leader's score.

The scores of one search show what strangers get, but not what those few get who share a rare
trait with the probe: a pose, a camera, a mask, an origin. So a leader's score is checked:
it loses what the probe's decoys, the probe's foreignness and its own look-alikes account for. What
is left is held against a handful of people who share an unseen trait. The less rare reading stands.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.recognition.methods.fused.scan import GalleryScanner
from analyst_app.recognition.open_set import STANDS_OUT, NonMatedModel
from analyst_app.recognition.probe import PooledProbe

_CHECKED = 12
"""The leaders whose look-alikes are sought. Whoever comes later is no rarer than the last."""
_TAIL_SAMPLE = 1000
_TAIL_SHARE, _TAIL_OF_A_BELL = 1e-3, 3.09
_USUAL_TAIL, _USUAL_PAIRS = 1.05, 5000
"""What a gallery's tail is taken to be until it has about this many pairs to show its own."""
ONE_PERSON = 5.5
"""The standard score above which two gallery faces are taken for one person under two names."""
_KIN, _KIN_DEVIATION = 10, 1.3
"""How many people are assumed to share an unseen trait with the probe, and their spread."""


@dataclass(frozen=True, eq=False)
class ByChance:
    non_mated: NonMatedModel
    """The best score that a search for somebody absent gets, before any check."""
    among_kin: Array
    """(leaders,) the reading that allows for a shared trait."""
    chances: Array
    """(people,) never rarer than that of anybody ranked above."""
    evidence: Array
    """(leaders, 5) best first: the standard score, the network's and the texture's loss to the
    decoys, the likeness to another person, and the probe's foreignness."""


class ChanceChecker:
    def __init__(self, scanner: GalleryScanner) -> None:
        self._scanner, self._space = scanner, scanner.strongest.main

    @cached_property
    def tail(self) -> float:
        """How much further than a bell curve's this gallery's unrelated pairs reach, as a factor.

        It carries what depends on the network: how much it confuses people of one kind.
        """
        _, pairs = self._scanner.unrelated_pairs(_TAIL_SAMPLE)
        if len(pairs) < _USUAL_PAIRS / 10:
            return _USUAL_TAIL
        standard = _standard(pairs)
        own = np.quantile(standard[standard < ONE_PERSON], 1 - _TAIL_SHARE) / _TAIL_OF_A_BELL
        trust = len(pairs) / (len(pairs) + _USUAL_PAIRS)
        return max(float(trust * own + (1 - trust) * _USUAL_TAIL), 1.0)

    def check_one(self, probe: PooledProbe, row: int, gain: Array) -> float | None:
        """The same two readings for any row, as the chance of one stranger and not of the best."""
        found = self.check(probe, (np.arange(len(gain)) == row).astype(np.float32), gain)
        if found is None:
            return None
        plain = found.non_mated.chance_of_one(self._scanner.scores(probe)[row] + gain[row])
        return max(plain, float(1 - (1 - found.among_kin[0]) ** (1 / _KIN)))

    def check(self, probe: PooledProbe, ranked: Array, gain: Array) -> ByChance | None:
        """`ranked` holds the (rows,) scores by which the people are listed, and `gain` what a
        second look added to each."""
        among, scanner = probe.among, self._scanner
        scanned = scanner.scores(probe)
        plain = NonMatedModel.estimate(among.best(scanned), self.tail**2)
        if plain is None:
            return None
        leaders = best_first(among.best(ranked), _CHECKED)
        rows = np.array([among.best_row(ranked, each) for each in leaders])
        scores = scanned[rows] + gain[rows]
        standard = (scores - plain.mean) / plain.deviation * _USUAL_TAIL / self.tail
        losses = (
            scanner.decoy_loss(probe, each)[rows] if each else np.zeros(len(rows))
            for each in (scanner.network, scanner.texture)
        )
        foreign = np.full(len(rows), self._foreignness(probe))
        evidence = np.column_stack([standard, *losses, self._hubness(rows), foreign])
        tuning = scanner.tuning
        against = (tuning.network_loss, tuning.texture_loss, tuning.hub_share, tuning.foreignness)
        bar, *weights = (c.at(probe.resolution, tuning.strict_from) for c in (tuning.bar, *against))
        readings = (plain.chance(scores), _among_kin(standard - evidence[:, 1:] @ weights, bar))
        chances = np.ones(len(among.ids))
        chances[leaders] = np.maximum.accumulate(np.maximum(*readings))
        return ByChance(plain, readings[1], chances, evidence)

    def _foreignness(self, probe: PooledProbe) -> float:
        """How much less the probe's cosines spread than a gallery face's, in standard scores.

        What is missing lies in directions in which the gallery's people do not differ. Anybody of
        the probe's kind would share it, and no stranger here shows what that scores.
        """
        faces, usual = self._usual_spread
        own = sum(
            share * _spread_below(faces @ self._scanner.strongest.terms(view)[0].direction)
            for view, share in probe.shares.items()
        )
        return float((1 - own / usual) / usual)

    @cached_property
    def _usual_spread(self) -> tuple[Array, float]:
        faces, _ = self._scanner.unrelated_pairs(_TAIL_SAMPLE)
        return faces, max(float(np.median(_spread_below(faces @ faces.T))), 1e-6)

    def _hubness(self, rows: Rows) -> Array:
        """How much closer each face's nearest other person is than is usual, in standard scores."""
        from scipy.special import ndtri

        people = self._space.gallery.people
        faces = self._space.seen(self._space.gallery.templates(self._space.encoder, rows))
        excess = []
        for row, cosines in zip(rows, self._space.cosines(faces.T).T, strict=True):
            others = cosines[(people >= 0) & (people != people[row])]
            standard = _standard(others)
            usual = -ndtri(0.7 / len(others))
            excess.append(standard[standard < max(ONE_PERSON, usual + 1.5)].max() - usual)
        return np.array(excess)


def _standard(cosines: Array) -> Array:
    """Standard scores, by a spread that people enrolled under several names do not widen."""
    rough = (cosines - cosines.mean(dtype=np.float64)) / max(cosines.std(dtype=np.float64), 1e-6)
    strangers = rough[rough < ONE_PERSON - 1]
    standard: Array = (rough - strangers.mean()) / max(strangers.std(), 1e-6)
    return standard


def _spread_below(cosines: Array) -> Array:
    """The deviation of (..., faces) cosines, from the lower half: kin would widen the upper."""
    below = np.minimum(cosines - cosines.mean(-1, keepdims=True), 0)
    deviation: Array = np.sqrt(2 * np.square(below).mean(-1))
    return deviation


def _among_kin(checked: Array, bar: float) -> Array:
    """The chance for a few people on a bell curve, whose best reaches `bar` once in 100."""
    from scipy.special import ndtr, ndtri

    chance: Array = 1 - ndtr((checked - bar) / _KIN_DEVIATION - ndtri(STANDS_OUT / _KIN)) ** _KIN
    return chance
