"""Join tracks into people, the likeliest pair first, comparing the mean template of each group."""

import heapq
import math
from collections.abc import Iterator, Sequence

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.recognition.grouping.groups import Groups, by_scene
from analyst_app.recognition.grouping.scale import (
    LikenessScale,
    alike_bar,
    allowance,
    closest,
    crowding,
)
from analyst_app.recognition.grouping.summary import TrackSummary, weight_of

_BLOCK = 2_000_000
"""Scores held at once."""
_BRIEF_GAP = 20
"""Frames."""
_NEAR, _SPEED, _GROWTH = 1.5, 0.15, 1.6
"""How far a face may move in a brief gap (face sizes, plus so many a frame), and grow."""
_QUALITIES, _BARS_IN_PLACE = (12, 26), (2.8, 5.0)
"""Between these qualities, the likeness needed of a face that reappears in place. One clear face
always scores high from moment to moment, so asking that of it costs nothing."""


def group(
    tracks: Sequence[TrackSummary], settled: Sequence[int | None], scale: LikenessScale | None
) -> list[int]:
    """A group for each track. With no `scale`, only the pieces of one long track are joined.

    `settled` has each track's group so far, or None. Those groups keep their numbers, are never
    split or joined with each other, and may gain tracks. New groups are numbered on from the
    highest of them, or from 0, in the order of their first tracks.
    """
    weighted = _weighted(tracks, scale) if scale else np.zeros((len(tracks), 1), np.float32)
    groups, sequels = Groups(tracks, settled, weighted), sorted(_sequels(tracks))
    for gap, _, one, other in sequels:
        leaders = groups.leader[one], groups.leader[other]
        if gap == 1 and tracks[one].goes_on and groups.may_join(*leaders):
            groups.join(*leaders)
    if scale:
        spread = scale.spread(unit(weighted[weighted.any(1)]))
        in_place = [(one, other) for *_, one, other in sequels]
        while _join_alike(groups, spread) or _join_in_place(groups, spread, tracks, in_place):
            pass
    return groups.numbers()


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
    directions = unit(np.add.reduceat(_weighted(tracks, scale), starts))
    quality = np.maximum.reduceat([track.quality for track in tracks], starts)
    known = np.any(directions, axis=1)
    spread = scale.spread(directions[known])
    for at, first in enumerate(firsts):
        scores = directions[first:] @ directions[at] / spread
        usable = scores[known[first:]]
        if not known[at] or not len(usable):
            yield np.full(len(scores), -np.inf)
            continue
        crowded = crowding(usable[closest(usable[None])], len(usable), alike_bar(len(usable)))
        net = scores - allowance(crowded, quality[at], quality[first:])
        yield np.where(known[first:], net, -np.inf)


def _weighted(tracks: Sequence[TrackSummary], scale: LikenessScale) -> Array:
    """(tracks, width), with zeros for a track that has no template."""
    templates = np.zeros((len(tracks), scale.made_up.shape[-1]), np.float32)
    for row, track in zip(templates, tracks, strict=True):
        if track.template is not None:
            row[:] = track.template
    weights = np.array([weight_of(track.quality) for track in tracks], np.float32)
    weighted: Array = weights[:, None] * scale.directions(templates)
    return weighted


def _join_alike(groups: Groups, spread: float) -> bool:
    """One round, among each group's closest. Says whether any were joined."""
    leaders = np.array([at for at in groups.members if groups.directions[at].any()], np.intp)
    if len(leaders) < 2 or all(groups.settled[at] is not None for at in leaders.tolist()):
        return False
    columns, top = _closest_groups(groups.directions[leaders], spread)
    crowded = np.zeros(len(groups.leader))
    bar = alike_bar(math.comb(len(leaders), 2))
    crowded[leaders] = crowding(top, len(leaders) - 1, bar)

    def score(one: Array | int, other: Array | int) -> Array:
        cosine = np.vecdot(groups.directions[one], groups.directions[other])
        crowd = (crowded[one] + crowded[other]) / 2
        net: Array = cosine / spread - allowance(crowd, groups.quality[one], groups.quality[other])
        return net

    rows, ranks = np.nonzero(top >= bar)
    ones, others = leaders[rows], leaders[columns[rows, ranks]]
    pairs = zip((-score(ones, others)).tolist(), ones.tolist(), others.tolist(), strict=True)
    queue, before = sorted(pair for pair in pairs if -pair[0] >= bar), len(groups.members)
    while queue:
        promised, *pair = heapq.heappop(queue)
        one, other = (groups.leader[at] for at in pair)
        if groups.may_join(one, other) and (now := float(score(one, other))) >= bar:
            if now < -promised - 1e-3:  # One of them has grown, and is less alike now.
                heapq.heappush(queue, (-now, one, other))
            else:
                groups.join(one, other)
    return len(groups.members) < before


def _closest_groups(directions: Array, spread: float) -> tuple[Array, Array]:
    """Each one's `closest` others, and their scores."""
    step, columns, top = max(1, _BLOCK // len(directions)), [], []
    for start in range(0, len(directions), step):
        cosines = directions[start : start + step] @ directions.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        columns.append(closest(cosines))
        top.append(np.take_along_axis(cosines, columns[-1], 1) / spread)
    return np.concatenate(columns), np.concatenate(top)


def _join_in_place(
    groups: Groups, spread: float, tracks: Sequence[TrackSummary], pairs: list[tuple[int, int]]
) -> bool:
    """A face that appears where another has just vanished needs less likeness to be the same."""

    def margin(pair: tuple[int, int]) -> float:
        one, other = (groups.directions[groups.leader[at]] for at in pair)
        bar = np.interp(min(tracks[at].quality for at in pair), _QUALITIES, _BARS_IN_PLACE)
        return float(one @ other / spread - bar)

    before = len(groups.members)
    for pair in sorted(pairs, key=margin, reverse=True):
        leaders = [groups.leader[at] for at in pair]
        if groups.may_join(*leaders) and margin(pair) >= 0:
            groups.join(*leaders)
    return len(groups.members) < before


def _sequels(tracks: Sequence[TrackSummary]) -> Iterator[tuple[int, float, int, int]]:
    """(frames between, face sizes between, a track, one that begins about where it ended)."""
    for scene in by_scene(tracks):
        recent: list[int] = []
        for at in scene:
            start, here = tracks[at].frames.start, tracks[at].first.landmarks
            recent = [other for other in recent if start - tracks[other].frames[-1] <= _BRIEF_GAP]
            for other in recent:
                gap, there = start - tracks[other].frames[-1], tracks[other].last.landmarks
                off = math.dist(here.eye_centre, there.eye_centre) / there.size
                if (
                    gap > 0
                    and off < _NEAR + _SPEED * gap
                    and 1 / _GROWTH < here.size / there.size < _GROWTH
                ):
                    yield gap, off, other, at
            recent.append(at)
