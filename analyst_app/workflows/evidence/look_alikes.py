"""Unknowns that may be one person, in one case or across several. It takes a face network."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.recognition.grouping import TrackSummary, alike_bar, likeness_to_later
from analyst_app.storage.case import Case
from analyst_app.storage.case.tracks import seen_together
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.evidence.stored_tracks import summaries, trusted


@dataclass(frozen=True)
class CaseUnknown:
    case: Case
    unknown: Unknown

    @property
    def label(self) -> str:
        return f"{self.unknown.label} of {self.case.title}"


Pair = tuple[CaseUnknown, CaseUnknown]


def alike_within(case: Case, progress: Progress = silent) -> list[Pair]:
    """Closest first. The program joins no judged unknown to another, so it only points."""
    sorting = case.history.sorting
    pairs = _alike([[CaseUnknown(case, each)] for each in sorting.active], progress)
    return [
        pair
        for pair in tracked(pairs, "Comparing faces", progress)
        if not seen_together(sorting.tracks[n] for each in pair for n in each.unknown.tracks)
    ]


def alike_across(cases: Sequence[Case], progress: Progress = silent) -> list[Pair]:
    """Closest first, among the unknowns with no lead."""
    return _alike([[CaseUnknown(c, each) for each in c.history.unsolved] for c in cases], progress)


def _alike(sets: list[list[CaseUnknown]], progress: Progress) -> list[Pair]:
    """Pairs from different sets."""
    scanner = Scanner.load()
    if not scanner.scale or sum(map(bool, sets)) < 2:
        return []
    people = [each for own in sets for each in own]
    set_of = np.repeat(np.arange(len(sets)), [len(own) for own in sets])
    groups = list(_summaries(people, scanner, progress))
    firsts = np.searchsorted(set_of, set_of, "right").tolist()
    bar = alike_bar((len(people) ** 2 - sum(len(own) ** 2 for own in sets)) // 2)
    found = []
    for at, scores in enumerate(likeness_to_later(groups, firsts, scanner.scale)):
        progress("Comparing faces", at, len(groups))
        found += [(-scores[n], at, firsts[at] + n) for n in np.flatnonzero(scores > bar).tolist()]
    return [(people[one], people[other]) for _, one, other in sorted(found)]


def _summaries(
    people: list[CaseUnknown], scanner: Scanner, progress: Progress
) -> Iterator[list[TrackSummary]]:
    for case, theirs in groupby(people, lambda person: person.case):
        numbers, tracks = [each.unknown.tracks for each in theirs], case.history.sorting.tracks
        made = iter(summaries(case, [tracks[n] for own in numbers for n in own], scanner, progress))
        yield from (trusted(list(islice(made, len(own)))) for own in numbers)
