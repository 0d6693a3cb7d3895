"""Stands between a `Ranker` and a gallery on a server."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.method import Matcher, Method, Preparer
from analyst_app.recognition.narrowing.leaders import possible_leaders
from analyst_app.recognition.narrowing.protocols import RemotePeople
from analyst_app.recognition.people import People
from analyst_app.recognition.probe import PooledProbe
from analyst_app.recognition.protocols import Settings

EXACT_PLACES = 50
"""At least so many of a method's ranks are exact. The sample gives an estimate of the others."""


@dataclass(frozen=True, eq=False)
class Rivals:
    """One method's leaders and its sample, which together place any score."""

    people: People
    scores: Array
    """(people,)"""

    def places(self, ids: Rows, own: Array) -> Rows:
        """The ranks, from 1, of the people with these ids and scores."""
        assert self.people.weights is not None
        ahead = (self.scores >= own[:, None]) & (self.people.ids != ids[:, None])
        ranks: Rows = 1 + (ahead @ self.people.weights).round().astype(np.intp)
        return ranks


class Narrower:
    def __init__(self, reference: Preparer, searched: RemotePeople) -> None:
        self.searched = searched
        self.preparer = reference.over(searched.sample)
        """Of the sample."""
        self.is_needed = searched.count > len(self.preparer.people.ids)

    def narrowed(
        self,
        probe: PooledProbe,
        methods: Sequence[Method[Matcher]],
        settings: Settings,
        depth: int,
        including: Collection[int] = (),
    ) -> tuple[Preparer, PooledProbe]:
        """From a probe among the sample, to one among all who may lead under these methods too."""
        chosen = [np.array(list(including), np.intp)]
        for method in methods:
            probe.progress("Searching on the server", 0, 0)
            matcher = self.preparer.matcher(method, settings)
            sketches, true = matcher.sketches(probe), matcher.sketched(probe)
            chosen.append(possible_leaders(self.searched, sketches, true, depth))
        leaders = np.unique(np.concatenate(chosen))
        preparer = self.preparer.over(self.searched.sample_with(leaders))
        people = preparer.people
        leads = np.isin(people.ids, leaders)
        each = (self.searched.count - leads.sum()) / max(np.count_nonzero(~leads), 1)
        return preparer, probe.sought_among(replace(people, weights=np.where(leads, 1.0, each)))

    def rivals(
        self, probe: PooledProbe, method: Method[Matcher], settings: Settings, depth: int
    ) -> Rivals:
        preparer, wider = self.narrowed(probe, [method], settings, depth)
        return Rivals(wider.among, wider.among.best(preparer.matcher(method, settings).scan(wider)))
