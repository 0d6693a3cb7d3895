"""Join tracks into people, the likeliest pair first."""

from collections.abc import Sequence

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.recognition.grouping.scale import LikenessScale, alike_bar
from analyst_app.recognition.grouping.summary import TrackSummary


def group(
    tracks: Sequence[TrackSummary], settled: Sequence[int | None], scale: LikenessScale | None
) -> list[int]:
    """A group for each track.

    `settled` has each track's group so far, or None. Those groups keep their numbers, are never
    split or joined with each other, and may gain tracks. New groups are numbered on from the
    highest of them, or from 0, in the order of their first tracks.
    """
    fresh = max((number for number in settled if number is not None), default=-1) + 1
    labels = np.array([fresh + at if n is None else n for at, n in enumerate(settled)], int)
    known = [at for at, track in enumerate(tracks) if track.template is not None]
    if scale and known:
        vectors = np.stack([_template([tracks[at]]) for at in known])
        scores, bar = np.triu(scale.scores(vectors, vectors), 1), alike_bar(len(known) ** 2 // 2)
        for i, j in sorted(np.argwhere(scores > bar).tolist(), key=lambda p: -scores[*p]):
            low, high = sorted(labels[[known[i], known[j]]])
            one, other = (
                [tracks[at] for at in np.flatnonzero(labels == n).tolist()] for n in (low, high)
            )
            if low == high or high < fresh or any(_meet(a, b) for a in one for b in other):
                continue
            if likeness(one, [other], scale)[0] > bar:
                labels[labels == high] = low
    new = {n: fresh + at for at, n in enumerate(dict.fromkeys(labels[labels >= fresh].tolist()))}
    return [new.get(number, number) for number in labels.tolist()]


def likeness(
    query: Sequence[TrackSummary], groups: Sequence[Sequence[TrackSummary]], scale: LikenessScale
) -> Array:
    """How like the query each group is: higher is closer. Compare it with `alike_bar`."""
    if not groups:
        return np.zeros(0)
    return scale.scores(_template(query), np.stack([_template(each) for each in groups]))


def _template(tracks: Sequence[TrackSummary]) -> Array:
    return unit(np.sum([t.template for t in tracks if t.template is not None], 0))


def _meet(one: TrackSummary, other: TrackSummary) -> bool:
    start = max(one.first.frame or 0, other.first.frame or 0)
    return one.scene == other.scene and start <= min(one.last.frame or 0, other.last.frame or 0)
