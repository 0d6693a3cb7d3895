"""The constants of `fused` that were measured, not reasoned.

`python -m tests.benchmarks constants` derives them again, on the generic lists and faces/real. What
depends on the network itself is not here: each gallery gives it.
"""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Graded:
    """A constant that follows the probe's resolution, from a poor one to a good one."""

    poor: float
    good: float

    def at(self, resolution: float) -> float:
        return float(np.interp(resolution, (13, 28), (self.poor, self.good)))


@dataclass(frozen=True)
class Tuning:
    texture_share: Graded
    """Of `gabor-subspace` beside a network. On a good photo the network leaves it little to add."""
    network_decoy: Graded
    texture_decoy: Graded
    """How much of its decoys' direction is taken out of the probe's template, to check a score."""
    hub_share: Graded
    """How much of a candidate's unusual likeness to other people is taken off its checked score."""
    bar: Graded
    """The checked standard score that people who only share a trait with the probe seldom reach."""
    agreement: Graded
    """The standard score below which two views of a probe are taken for two people."""


WITH_NETWORK = Tuning(
    texture_share=Graded(0.28, 0.1),
    network_decoy=Graded(0.5, 0.75),
    texture_decoy=Graded(1.9, 3.2),
    hub_share=Graded(0.4, 0.4),
    bar=Graded(4.6, 5.0),
    agreement=Graded(1.5, 2.5),
)
WITHOUT_NETWORK = Tuning(
    texture_share=Graded(1, 1),
    network_decoy=Graded(0, 0),
    texture_decoy=Graded(1.5, 3.2),
    hub_share=Graded(0.4, 0.4),
    bar=Graded(4.5, 4.8),
    agreement=Graded(1.4, 1.5),
)
