"""What is close and what is far, from the gallery's own scores, so that any network suits."""

from collections.abc import Sequence

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.recognition.people import People
from analyst_app.workflows.gallery.duplicates.closest import Vectors

FEWEST_PEOPLE = 5
"""Fewer say too little about how alike strangers are."""
_REFERENCE = 2000
_TAIL = 32
_MOST_MATED, _FEWEST_MATED = 500, 20
_STRANGER_SPREADS, _MATED_SPREADS = 2.5, 2.0


class Yardstick:
    """Measures faces against a reference: one face each of up to 2,000 of the gallery's people."""

    def __init__(self, vectors: Vectors, owners: Rows, people: People) -> None:
        self._vectors, self._owners, self._people = vectors, owners, people
        self._rows = people.rows[_spread_over(people.starts[:-1], _REFERENCE)]
        self._reference = vectors(self._rows)
        deepest = int(np.clip(len(self._rows) // 4, 3, _TAIL))
        # The very closest are left out, since they may be the face's own aliases.
        self._ranks = np.arange(max(1, deepest // 8) + 1, deepest + 1)
        sample = _spread_over(self._rows, _REFERENCE // 4)
        self._sample = sample, vectors(sample)
        self._usual_scale = np.median(self._tails(*self._sample)[:, 1])

    def strangers_as_close(self, one: Rows, other: Rows, progress: Progress) -> Array:
        """For each pair of faces, how many strangers in the gallery would score as high.

        The tail of each face's own scores is taken to be exponential, so a face that resembles
        many needs a higher cosine. True tails are thinner: the figure orders pairs, and is no
        probability to show.
        """
        reached = np.exp(np.log(self._ranks - 0.5).mean()) * len(self._people.ids) / len(self._rows)

        def weigh(pairs: Sequence[int]) -> Array:
            sides = one[pairs], other[pairs]
            faces = [self._vectors(rows) for rows in sides]
            level, scale = np.mean(list(map(self._tails, sides, faces)), 0).T
            scale = np.maximum((scale + self._usual_scale) / 2, 1e-3)
            expected: Array = reached * np.exp(-(np.vecdot(*faces) - level).clip(min=0) / scale)
            return expected

        parts = map_batches(weigh, range(len(one)), "Weighing the closest", progress, 1024)
        return np.concatenate([np.zeros(0), *parts])

    def unlike(self) -> float:
        """The cosine below which two photos are probably of two people.

        It is one that strangers reach, and that is also unusual between this gallery's photos of
        one person. The second part keeps a weak method from doubting everyone, though a score
        below the typical stranger's is always doubted.
        """
        scores = self._scores(*self._sample)
        typical, spread = _centre_and_spread(scores[scores > -np.inf])
        limit = typical + _STRANGER_SPREADS * spread
        starts, rows = self._people.starts, self._people.rows
        several = _spread_over(np.flatnonzero(np.diff(starts) > 1), _MOST_MATED)
        if len(several) < _FEWEST_MATED:
            return limit
        first, last = (self._vectors(rows[at]) for at in (starts[several], starts[several + 1] - 1))
        centre, spread = _centre_and_spread(np.vecdot(first, last))
        return min(limit, max(typical, centre - _MATED_SPREADS * spread))

    def _scores(self, rows: Rows, faces: Array) -> Array:
        """(rows, reference), with -inf against the face's own person."""
        scores: Array = faces @ self._reference.T
        np.putmask(scores, self._owners[rows, None] == self._owners[self._rows], -np.inf)
        return scores

    def _tails(self, rows: Rows, faces: Array) -> Array:
        """(rows, 2): the level of each face's closest strangers, and the scale of their tail."""
        ranks, count = self._ranks, self._ranks[-1] + 1
        top = np.partition(self._scores(rows, faces), -count)[:, -count:]
        top = np.sort(top)[:, ::-1]
        # In an exponential tail, k times the gap after the k-th score has the scale as its mean.
        gaps = ranks * (top[:, ranks - 1] - top[:, ranks])
        return np.column_stack([top[:, ranks - 1].mean(1), gaps.mean(1)])


def _spread_over(items: Rows, most: int) -> Rows:
    return items[np.linspace(0, len(items), min(most, len(items)), endpoint=False, dtype=np.intp)]


def _centre_and_spread(scores: Array) -> tuple[float, float]:
    """The median, and a standard deviation that misfiled photos do not inflate."""
    centre = np.median(scores)
    return float(centre), float(1.4826 * np.median(abs(scores - centre)))
