"""From scores of photos to scores and places of people."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.recognition import protocols


@dataclass(frozen=True, eq=False)
class People:
    """The people of a search, with their rows. A person's index is their place in `ids`."""

    ids: Rows
    """(people,) rising."""
    rows: Rows
    """(faces,) person by person."""
    starts: Rows
    """(people + 1,) where each person's rows begin in `rows`, and where the last one's end."""
    keys: Array
    """(people,) the lowest key of each one's faces, times their number. Having many photos then
    makes nobody likelier to be sampled."""
    weights: Array | None = None
    """(people,) how many of those searched each one stands for, if they are not all here."""

    @classmethod
    def of(cls, owners: Rows, keys: Array) -> "People":
        """From (rows,) each row's person, which is -1 where vacant, and its face's key."""
        occupied = np.flatnonzero(owners >= 0)
        rows = occupied[np.argsort(owners[occupied], kind="stable")]
        firsts = np.flatnonzero(np.diff(owners[rows], prepend=-1))
        starts, lowest = np.append(firsts, len(rows)), np.minimum.reduceat(keys[rows], firsts)
        return cls(owners[rows[firsts]], rows, starts, lowest.astype(np.float64) * np.diff(starts))

    @cached_property
    def count(self) -> int:
        """How many are searched."""
        return len(self.ids) if self.weights is None else round(self.weights.sum())

    @property
    def sample(self) -> "People":
        """Those whose scores show what is usual: everybody, or those with the lowest keys."""
        return self if len(self.ids) <= protocols.MOST_SAMPLED else self._lowest

    @cached_property
    def _lowest(self) -> "People":
        return self.only(self.ids[best_first(-self.keys, protocols.MOST_SAMPLED)])

    def only(self, ids: Rows) -> "People":
        """Those of them who are among `ids`."""
        counts, kept = np.diff(self.starts), np.isin(self.ids, ids, kind="table")
        starts = np.append(0, counts[kept].cumsum())
        return People(self.ids[kept], self.rows[kept.repeat(counts)], starts, self.keys[kept])

    def best(self, row_scores: Array) -> Array:
        """(people,) the score of each person's closest photo."""
        scores: Array = row_scores.take(self.rows)
        if len(self.ids) < len(self.rows):
            scores = np.maximum.reduceat(scores, self.starts[:-1])
        return scores

    def best_row(self, row_scores: Array, index: int) -> int:
        """The row of the photo that gave one person their score."""
        rows = self.rows[self.starts[index] : self.starts[index + 1]]
        return int(rows[np.argmax(row_scores[rows])])

    def leading_rows(self, row_scores: Array, count: int) -> Rows:
        """The closest photo of each of the `count` best people, best first."""
        leaders = best_first(self.best(row_scores), count)
        return np.array([self.best_row(row_scores, index) for index in leaders])


def places(scores: Array, indices: Rows) -> Rows:
    """Some people's ranks, from 1, given (people,) scores.

    People who tie share the worst rank, and whoever was not scored comes last.
    """
    own = scores[indices]
    scored = own > -np.inf
    rivals = np.sort(scores[scores >= own[scored].min(initial=np.inf)])
    return np.where(scored, len(rivals) - np.searchsorted(rivals, own), len(scores))
