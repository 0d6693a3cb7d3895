"""How often a search for somebody absent would give each leader's score.

The scores of one search show what strangers get, but not what those few get who share a rare
trait with the probe: a pose, a camera, a mask, an origin. So a leader's score is checked:
it loses what the probe's decoys, the probe's foreignness and its own look-alikes account for. What
is left is held against a handful of people who share an unseen trait. The less rare reading stands.
"""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.recognition.methods.fused.norms import USUAL_TAIL
from analyst_app.recognition.methods.fused.scan import GalleryScanner
from analyst_app.recognition.open_set import STANDS_OUT, NonMatedModel
from analyst_app.recognition.probe import PooledProbe

_CHECKED = 12
"""The leaders whose look-alikes are sought. Whoever comes later is no rarer than the last."""
_RIVALS = 32
"""The leaders who may be those look-alikes."""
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
        self._scanner, self._space, self._norms = scanner, scanner.strongest.main, scanner.norms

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
        tail, sampled = self._norms.tail, among.sample.best(scanned)
        plain = NonMatedModel.estimate(among.best(scanned), tail**2, sampled, among.count)
        if plain is None:
            return None
        leaders = best_first(among.best(ranked), _CHECKED)
        rivals = among.leading_rows(ranked, _RIVALS)
        rows, hubness = rivals[:_CHECKED], self._hubness(rivals, among.count)
        scores = scanned[rows] + gain[rows]
        standard = (scores - plain.mean) / plain.deviation * USUAL_TAIL / tail
        losses = (
            scanner.decoy_loss(probe, each)[rows] if each else np.zeros(len(rows))
            for each in (scanner.network, scanner.texture)
        )
        foreign = np.full(len(rows), self._foreignness(probe))
        evidence = np.column_stack([standard, *losses, hubness, foreign])
        tuning = scanner.tuning
        against = (tuning.network_loss, tuning.texture_loss, tuning.hub_share, tuning.foreignness)
        bar, *weights = (c.at(probe.resolution, tuning.strict_from) for c in (tuning.bar, *against))
        readings = (plain.chance(scores), _among_kin(standard - evidence[:, 1:] @ weights, bar))
        chances = np.ones(len(among.ids))
        chances[leaders] = np.maximum.accumulate(np.maximum(*readings))
        return ByChance(plain, readings[1], chances, evidence)

    def _foreignness(self, probe: PooledProbe) -> float:
        terms = self._scanner.strongest.terms
        shares = probe.shares.items()
        return sum(share * self._norms.foreignness(terms(v)[0].direction) for v, share in shares)

    def _hubness(self, leaders: Rows, searched: int) -> list[float]:
        """Of the first of these rows, each of which is another person's."""
        gallery = self._space.gallery
        faces = self._space.seen(gallery.templates(self._space.encoder, leaders))
        return [
            self._norms.hubness(faces[at], gallery.people[row], np.delete(faces, at, 0), searched)
            for at, row in enumerate(leaders[:_CHECKED])
        ]


def _among_kin(checked: Array, bar: float) -> Array:
    """The chance for a few people on a bell curve, whose best reaches `bar` once in 100."""
    from scipy.special import ndtr, ndtri

    chance: Array = 1 - ndtr((checked - bar) / _KIN_DEVIATION - ndtri(STANDS_OUT / _KIN)) ** _KIN
    return chance
