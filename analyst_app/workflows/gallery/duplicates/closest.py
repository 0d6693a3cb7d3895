"""Each face's closest earlier face of another person, a tile of the score matrix at a time."""

from collections.abc import Callable, Collection, Sequence
from functools import lru_cache

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress

Vectors = Callable[[Rows], Array]
"""Gives the (rows, width) unit vectors of some of a gallery's rows."""

STAGE = "Comparing faces"
_TILE = 2048


def closest_earlier(
    vectors: Vectors,
    owners: Rows,
    since: int,
    apart: Collection[tuple[int, int]],
    progress: Progress,
) -> tuple[Rows, Rows]:
    """(later rows, earlier rows), for the rows from `since` on.

    `owners` is each row's person, or -1. The pairs of people in `apart` are passed over.
    One link a face joins up all of a person's aliases, and a thousand copies of one picture
    make a thousand links, not half a million.
    """
    rows = np.flatnonzero(owners >= 0)
    first = int(np.searchsorted(rows, since))
    barred = np.array([_code(*pair) for pair in apart], np.int64)
    tiles = [
        (top, left)
        for top in range(first, len(rows), _TILE)
        for left in range(0, min(top + _TILE, len(rows)), _TILE)
    ]

    @lru_cache(2)
    def tile_at(top: int) -> Array:
        return vectors(rows[top : top + _TILE])

    def scan(batch: Sequence[tuple[int, int]]) -> tuple[Rows, Rows, Array]:
        later, earlier = (rows[start : start + _TILE] for start in batch[0])
        scores = tile_at(batch[0][0]) @ vectors(earlier).T
        if earlier[-1] >= later[0]:
            np.putmask(scores, earlier >= later[:, None], -np.inf)
        best = _best_allowed(scores, owners[later], owners[earlier], barred)
        return later, earlier[best], scores[np.arange(len(later)), best]

    partners, cosines = np.zeros(len(owners), np.intp), np.full(len(owners), -np.inf, np.float32)
    found = map_batches(scan, tiles, batch=1)
    for done, (later, earlier, scores) in enumerate(found):
        progress(STAGE, (len(rows) - first) * done // len(tiles), len(rows) - first)
        closer = scores > cosines[later]
        partners[later[closer]], cosines[later[closer]] = earlier[closer], scores[closer]
    linked = np.flatnonzero(cosines > -np.inf)
    return linked, partners[linked]


def _best_allowed(scores: Array, own: Rows, others: Rows, barred: Array) -> Rows:
    """Each row's best column. Few rows lose their first choice, so only those are masked."""
    best: Rows = scores.argmax(1)
    rows = np.arange(len(scores))
    while len(rows):
        mine, theirs = own[rows], others[best[rows]]
        refused = (mine == theirs) | np.isin(_code(mine, theirs), barred)
        rows = rows[refused & (scores[rows, best[rows]] > -np.inf)]
        scores[rows] = np.where(others == others[best[rows], None], -np.inf, scores[rows])
        best[rows] = scores[rows].argmax(1)
    return best


def _code(one: Rows | int, other: Rows | int) -> Array:
    """One number for a pair of people, in either order."""
    code: Array = np.minimum(one, other) << 32 | np.maximum(one, other)
    return code
