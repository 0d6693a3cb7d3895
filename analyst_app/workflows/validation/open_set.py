"""Both kinds of error: a search that misses its person, and a lead on somebody who is absent.

The terms are those of ISO/IEC 19795-1. A lead is a first candidate who passes a threshold.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition.metrics import MISSED, Curve
from analyst_app.recognition.open_set import STANDS_OUT

_MOST_THRESHOLDS = 120
_ALL = slice(None)


class Rate(NamedTuple):
    """With its 95% confidence interval."""

    share: float
    low: float
    high: float
    events: int
    searches: int

    @classmethod
    def of(cls, happened: Array, owners: Rows) -> "Rate":
        """`owners` numbers each search's person."""
        curve = Curve.of(np.where(happened, 1, MISSED), owners, 1)
        return cls(*curve.at(1), int(happened.sum()), len(happened))


@dataclass(frozen=True, eq=False)
class FirstCandidates:
    """One for each search. NaN stands for a figure that the search did not give."""

    chances: Array
    scores: Array
    owners: Rows

    @classmethod
    def of(cls, found: Sequence[tuple[float, float]], subjects: Sequence[str]) -> "FirstCandidates":
        """From (chance, score) pairs."""
        chances, scores = np.array(found, np.float64).T
        return cls(chances, scores, np.unique(subjects, return_inverse=True)[1])

    def usualness(self, by_score: bool) -> Array:
        """A lead is a value below the threshold."""
        return -self.scores if by_score else self.chances


class OperatingPoint(NamedTuple):
    threshold: float
    fpir: Rate
    fnir: Rate


@dataclass(frozen=True, eq=False)
class OpenSet:
    mated: FirstCandidates
    """Of the trial's `entries`. A probe whose own person was not first has no figures."""
    non_mated: FirstCandidates
    """Of its `non_mated`."""

    @property
    def fpir(self) -> float:
        return self.false_leads().share

    @property
    def tpir(self) -> float:
        missed = self.missed()
        return (missed.searches - missed.events) / missed.searches

    def false_leads(
        self, among: Rows | slice = _ALL, below: float = STANDS_OUT, by_score: bool = False
    ) -> Rate:
        """FPIR. By default, at the threshold that makes a candidate stand out in a search."""
        searches = self.non_mated
        return Rate.of(searches.usualness(by_score)[among] < below, searches.owners[among])

    def missed(
        self, among: Rows | slice = _ALL, below: float = STANDS_OUT, by_score: bool = False
    ) -> Rate:
        """FNIR."""
        return Rate.of(~(self.mated.usualness(by_score)[among] < below), self.mated.owners[among])

    def observed(self, stated: float) -> Rate | None:
        """How often a stranger was shown as rarer than `stated`, where a figure was shown."""
        shown = np.flatnonzero(np.isfinite(self.non_mated.chances))
        return self.false_leads(shown, stated) if len(shown) else None

    def at(self, fpir: float, by_score: bool = False) -> OperatingPoint:
        """The most lenient threshold whose false leads stay within this share."""
        values = np.sort(self.non_mated.usualness(by_score))  # NaN sorts last.
        allowed = int(fpir * len(values) + 1e-9)
        beyond = allowed >= len(values) or np.isnan(values[allowed])
        below = np.inf if beyond else float(values[allowed])
        return OperatingPoint(
            below, self.false_leads(_ALL, below, by_score), self.missed(_ALL, below, by_score)
        )

    def curve(self, by_score: bool = False) -> list[OperatingPoint]:
        """From no false lead to as many as there can be."""
        searches = len(self.non_mated.owners)
        counts = np.unique(np.geomspace(1, searches, _MOST_THRESHOLDS).round())
        points = (self.at(count / searches, by_score) for count in (0, *counts))
        return list({point.threshold: point for point in points}.values())
