"""What a gallery gives the methods: faces, and templates made by encoders."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import WARP_VERSION
from analyst_app.faces.face import Face

MOST_SAMPLED = 4000
"""No statistic sees more faces, or more people. So a search of a server needs no others but its
leaders, and gives what a folder does."""


@dataclass(frozen=True)
class Settings:
    """What an analyst may change at search time, without touching an image."""

    features: int = 80
    """m: how many eigenfaces, Fisherfaces or components to use, at most."""
    eta: float = 0.6
    """The generic set's share of the between-person variance (Wang et al., equation 3)."""
    drop: int = 0
    """How many leading eigenfaces `pca` and `pca-mahalanobis` leave out."""


@dataclass(frozen=True)
class Encoder:
    """Makes one kind of template. Methods that share a kind share the work and the storage."""

    name: str
    fingerprint: str
    """From `recipe`. Templates of different fingerprints never meet."""
    encode: Callable[[Sequence[Face]], Array] = field(compare=False, repr=False)
    """n faces to an (n, width) array. Safe from several threads."""
    stored: bool = True
    """Stored templates are float32 and kept on disk. Others are made from the face on demand."""
    calibration_size: int | None = None
    """Set for costly templates that only calibrate a method: only a `sample` has them."""


def recipe(version: int, **ingredients: object) -> str:
    """An encoder's fingerprint: all that decides its templates, in readable form.

    `ingredients` are its parameters and the fingerprints of its fitted models. `version` stands for
    its code, and goes up when that gives other templates; the golden tests fail until it does.
    """
    listed = (f"{name}={value!r}" for name, value in ingredients.items())
    return ", ".join((f"version {version}", f"warp {WARP_VERSION}", *listed))


class GalleryFaces(Protocol):
    """A gallery as the methods see it: numbered rows of one face each. It never changes."""

    @property
    def people(self) -> Rows:
        """(rows,) a number for each row's person, or -1 for a vacant row, which is never ranked."""

    @property
    def keys(self) -> Array:
        """(rows,) numbers that are as good as random, and depend only on each row's face."""

    def faces(self, rows: Rows) -> Sequence[Face]: ...

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        """Make any missing stored templates now, in view of the user."""

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        """(rows, width), of these rows or of all (zeros where vacant). Do not write to them."""


def sample(gallery: GalleryFaces, most: int = MOST_SAMPLED) -> Rows:
    """Rows for statistics that need not see every face: those with the lowest keys, lowest first.

    The same faces give the same sample in any order and after any history, and one more face
    changes at most one of it.
    """
    occupied = np.flatnonzero(gallery.people >= 0)
    keys = gallery.keys[occupied].astype(np.int64)
    return occupied[best_first(-keys, min(most, MOST_SAMPLED))]
