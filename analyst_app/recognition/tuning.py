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

    def at(self, resolution: float, good_from: float = 28) -> float:
        return float(np.interp(resolution, (13, good_from), (self.poor, self.good)))


@dataclass(frozen=True)
class Tuning:
    texture_share: Graded
    """Of `gabor-subspace` beside a network. On a good photo the network leaves it little to add."""
    network_loss: Graded
    texture_loss: Graded
    """How much of what the decoys take from each method's standard score counts against a lead."""
    hub_share: Graded
    """The same, of its unusual likeness to another person of the gallery."""
    foreignness: Graded
    """The same, of how much of the probe lies where the gallery's faces do not differ."""
    bar: Graded
    """The checked standard score that people who only share a trait with the probe seldom reach."""
    strict_from: float
    """The resolution from which those five are a good probe's. A network sees origin and sex in a
    soft photo as well as in a sharp one."""
    agreement: Graded
    """The standard score below which two views of a probe are taken for two people."""


WITH_NETWORK = Tuning(
    texture_share=Graded(0.28, 0.07),
    network_loss=Graded(0.7, 0.5),
    texture_loss=Graded(0.5, 0.3),
    hub_share=Graded(0.2, 0.6),
    foreignness=Graded(0, 0.7),
    bar=Graded(3.25, 4.71),
    strict_from=20,
    agreement=Graded(1.5, 2.5),
)
WITHOUT_NETWORK = Tuning(
    texture_share=Graded(1, 1),
    network_loss=Graded(0, 0),
    texture_loss=Graded(0.8, 1.2),
    hub_share=Graded(0.4, 0.2),
    foreignness=Graded(0, 0),
    bar=Graded(2.44, 5.58),
    strict_from=28,
    agreement=Graded(1.4, 1.5),
)
