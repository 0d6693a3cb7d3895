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
from analyst_app.recognition.grouping.summary import TrackSummary

_BLOCK = 2_000_000
"""Scores held at once."""
_BRIEF_GAP = 0.7
"""Seconds."""
_NEAR, _SPEED, _GROWTH = 1.5, 4.0, 1.6
"""How far a face may move in a brief gap (face sizes, plus so many a second), and grow."""
_QUALITIES, _BARS_IN_PLACE = (12, 26), (4.25, 5.0)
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
    weighted = scale.weighted(tracks) if scale else np.zeros((len(tracks), 1), np.float32)
    groups, sequels = Groups(tracks, settled, weighted), sorted(_sequels(tracks))
    for _, one, other in sequels:
        leaders = groups.leader[one], groups.leader[other]
        is_next = tracks[one].frames.stop == tracks[other].frames.start
        if tracks[one].goes_on and is_next and groups.may_join(*leaders):
            groups.join(*leaders)
    if scale:
        spread = scale.spread(unit(weighted[weighted.any(1)]))
        in_place = [
            (one, other)
            for _, one, other in sequels
            if tracks[other].seconds[0] - tracks[one].seconds[1] <= _BRIEF_GAP
        ]
        while _join_alike(groups, spread) or _join_in_place(groups, spread, tracks, in_place):
            pass
    return groups.numbers()


def _join_alike(groups: Groups, spread: float) -> bool:
    """One round, among each group's closest. Says whether any were joined."""
    leaders = np.array([at for at in groups.members if groups.means[at].any()], np.intp)
    if len(leaders) < 2 or all(groups.settled[at] is not None for at in leaders.tolist()):
        return False
    columns, top = _closest_groups(groups.means[leaders], spread)
    crowded = np.zeros(len(groups.leader))
    bar = alike_bar(math.comb(len(leaders), 2))
    crowded[leaders] = crowding(top, len(leaders) - 1, bar)

    def score(one: Array | int, other: Array | int) -> Array:
        cosine = np.vecdot(groups.means[one], groups.means[other])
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


def _closest_groups(means: Array, spread: float) -> tuple[Array, Array]:
    """Each one's `closest` others, and their scores."""
    step, columns, top = max(1, _BLOCK // len(means)), [], []
    for start in range(0, len(means), step):
        cosines = means[start : start + step] @ means.T
        np.fill_diagonal(cosines[:, start:], -np.inf)
        columns.append(closest(cosines))
        top.append(np.take_along_axis(cosines, columns[-1], 1) / spread)
    return np.concatenate(columns), np.concatenate(top)


def _join_in_place(
    groups: Groups, spread: float, tracks: Sequence[TrackSummary], pairs: list[tuple[int, int]]
) -> bool:
    """A face that appears where another has just vanished needs less likeness to be the same."""

    def margin(pair: tuple[int, int]) -> float:
        one, other = (groups.means[groups.leader[at]] for at in pair)
        bar = np.interp(min(tracks[at].quality for at in pair), _QUALITIES, _BARS_IN_PLACE)
        return float(one @ other / spread - bar)

    before = len(groups.members)
    for pair in sorted(pairs, key=margin, reverse=True):
        leaders = [groups.leader[at] for at in pair]
        if groups.may_join(*leaders) and margin(pair) >= 0:
            groups.join(*leaders)
    return len(groups.members) < before


def _sequels(tracks: Sequence[TrackSummary]) -> Iterator[tuple[float, int, int]]:
    """(face sizes between them, a track, one that begins about where and when it ended)."""
    for scene in by_scene(tracks):
        recent: list[int] = []
        for at in scene:
            recent = [other for other in recent if _is_recent(tracks[other], tracks[at])]
            offs = ((_off(tracks[other], tracks[at]), other) for other in recent)
            yield from ((off, other, at) for off, other in offs if off < math.inf)
            recent.append(at)


def _is_recent(earlier: TrackSummary, later: TrackSummary) -> bool:
    is_brief = later.seconds[0] - earlier.seconds[1] <= _BRIEF_GAP
    return is_brief or later.frames.start == earlier.frames.stop


def _off(earlier: TrackSummary, later: TrackSummary) -> float:
    """Face sizes from the end of one to the start of the other; infinite if out of reach."""
    there, here = earlier.last.landmarks, later.first.landmarks
    off = math.dist(here.eye_centre, there.eye_centre) / there.size
    reach = _NEAR + _SPEED * min(later.seconds[0] - earlier.seconds[1], _BRIEF_GAP)
    is_after = later.frames.start >= earlier.frames.stop
    is_near = off < reach and 1 / _GROWTH < here.size / there.size < _GROWTH
    return off if is_after and is_near else math.inf
