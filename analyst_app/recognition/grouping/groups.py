"""Groups of tracks while they grow, and the rules that no likeness overrides."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.grouping.scale import pooled
from analyst_app.recognition.grouping.summary import TrackSummary


class Groups:
    """Each is known by one of its tracks, its leader, and the arrays have a row for each track."""

    def __init__(
        self, tracks: Sequence[TrackSummary], settled: Sequence[int | None], weighted: Array
    ) -> None:
        self.leader = list(range(len(tracks)))
        self.members = {at: [at] for at in self.leader}
        self.settled = list(settled)
        self.quality = np.array([track.quality for track in tracks])
        self._sums, self._weights = weighted.copy(), np.linalg.norm(weighted, axis=1)
        self.means = pooled(self._sums, self._weights)
        self._met: dict[int, set[int]] = defaultdict(set)
        for one, other in _seen_together(tracks):
            self._met[one].add(other)
            self._met[other].add(one)
        first: dict[int, int] = {}
        for at, number in enumerate(settled):
            if number is not None and first.setdefault(number, at) != at:
                self.join(self.leader[first[number]], at)

    def may_join(self, one: int, other: int) -> bool:
        if one == other or None not in (self.settled[one], self.settled[other]):
            return False
        small, large = self._by_size(one, other)
        return self._met[large].isdisjoint(self.members[small])

    def join(self, one: int, other: int) -> None:
        small, large = self._by_size(one, other)
        for at in self.members[small]:
            self.leader[at] = large
        self.members[large] += self.members.pop(small)
        self._met[large] |= self._met.pop(small, set())
        if self.settled[large] is None:
            self.settled[large] = self.settled[small]
        self.quality[large] = max(self.quality[large], self.quality[small])
        self._sums[large] += self._sums[small]
        self._weights[large] += self._weights[small]
        self.means[large] = pooled(self._sums[large], self._weights[large])

    def numbers(self) -> list[int]:
        """For each track, as `group` promises."""
        fresh = max((number for number in self.settled if number is not None), default=-1) + 1
        numbers = {}
        for leader in dict.fromkeys(self.leader):
            number = self.settled[leader]
            numbers[leader] = fresh if number is None else number
            fresh += number is None
        return [numbers[leader] for leader in self.leader]

    def _by_size(self, one: int, other: int) -> list[int]:
        return sorted((one, other), key=lambda leader: len(self.members[leader]))


def by_scene(tracks: Sequence[TrackSummary]) -> Iterator[list[int]]:
    """The tracks of each scene, in order of appearance."""
    scenes: dict[Hashable, list[int]] = defaultdict(list)
    for at in sorted(range(len(tracks)), key=lambda at: tracks[at].frames.start):
        scenes[tracks[at].scene].append(at)
    return iter(scenes.values())


def _seen_together(tracks: Sequence[TrackSummary]) -> Iterator[tuple[int, int]]:
    for scene in by_scene(tracks):
        in_view: list[int] = []
        for at in scene:
            in_view = [
                other for other in in_view if tracks[at].frames.start in tracks[other].frames
            ]
            yield from ((at, other) for other in in_view)
            in_view.append(at)
