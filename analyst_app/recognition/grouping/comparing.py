"""Rank groups by their likeness to one, on the scale that grouping itself uses."""

from collections.abc import Iterator, Sequence

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.recognition.grouping.scale import (
    LikenessScale,
    alike_bar,
    allowance,
    closest,
    crowding,
    pooled,
)
from analyst_app.recognition.grouping.summary import TrackSummary


def likeness(
    query: Sequence[TrackSummary], groups: Sequence[Sequence[TrackSummary]], scale: LikenessScale
) -> Array:
    """How like the query each group is: higher is closer. Compare it with `alike_bar`.

    No group may be empty. One with no template scores minus infinity.
    """
    return next(likeness_to_later([query, *groups], [1], scale))


def likeness_to_later(
    groups: Sequence[Sequence[TrackSummary]], firsts: Sequence[int], scale: LikenessScale
) -> Iterator[Array]:
    """The `likeness` of each group in turn to those from its own one of `firsts` on."""
    starts = np.cumsum([0, *map(len, groups[:-1])])
    tracks = [track for each in groups for track in each]
    weighted = scale.weighted(tracks)
    weights = np.add.reduceat(np.linalg.norm(weighted, axis=1), starts)
    means, known = pooled(np.add.reduceat(weighted, starts), weights), weights > 0
    quality = np.maximum.reduceat([track.quality for track in tracks], starts)
    spread = scale.spread(unit(means[known]))
    for at, first in enumerate(firsts):
        scores = means[first:] @ means[at] / spread
        usable = scores[known[first:]]
        if not known[at] or not len(usable):
            yield np.full(len(scores), -np.inf)
            continue
        crowded = crowding(usable[closest(usable[None])], len(usable), alike_bar(len(usable)))
        net = scores - allowance(crowded, quality[at], quality[first:])
        yield np.where(known[first:], net, -np.inf)
