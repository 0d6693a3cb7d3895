"""From scores of photos to scores and places of people."""

from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first


@dataclass(frozen=True, eq=False)
class People:
    """The people of a search, with their rows. A person's index is their place in `ids`."""

    ids: Rows
    """(people,) rising."""
    rows: Rows
    """(faces,) person by person."""
    starts: Rows
    """(people + 1,) where each person's rows begin in `rows`, and where the last one's end."""

    @classmethod
    def of(cls, owners: Rows) -> "People":
        """From (rows,) each row's person, which is -1 where vacant."""
        occupied = np.flatnonzero(owners >= 0)
        rows = occupied[np.argsort(owners[occupied], kind="stable")]
        starts = np.flatnonzero(np.diff(owners[rows], prepend=-1))
        return cls(owners[rows[starts]], rows, np.append(starts, len(rows)))

    def only(self, ids: Rows) -> "People":
        """Those of them who are among `ids`."""
        counts, kept = np.diff(self.starts), np.isin(self.ids, ids, kind="table")
        starts = np.append(0, counts[kept].cumsum())
        return People(self.ids[kept], self.rows[kept.repeat(counts)], starts)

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
