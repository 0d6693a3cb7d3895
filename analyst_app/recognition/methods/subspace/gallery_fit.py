"""What the methods that learn from the gallery itself have in common."""

import hashlib
from collections.abc import Callable, Sequence

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.faces.face import Face
from analyst_app.recognition.models import NotApplicable
from analyst_app.recognition.protocols import Encoder, recipe

MOST_FITTED = 1000
"""A fit made while the analyst waits sees no more of the gallery's faces than this."""


def rows_to_fit(owners: Rows, keys: Array, most: int = MOST_FITTED) -> Rows:
    """Rows to learn within-person variation from: people with several photos come first.

    Among those, the faces' `keys` decide, so the order of enrolment does not.
    """
    occupied = np.flatnonzero(owners >= 0)
    people = owners[occupied]
    alone = np.bincount(people)[people] == 1
    if alone.all():
        raise NotApplicable(
            "It learns how a person varies from the gallery, which has one photo a person."
        )
    lowest = np.full(people.max() + 1, np.iinfo(np.uint64).max)
    np.minimum.at(lowest, people, keys[occupied])
    return occupied[np.lexsort((keys[occupied], lowest[people], alone))[:most]]


def fitted_encoder(name: str, axes: Array, encode: Callable[[Sequence[Face]], Array]) -> Encoder:
    """An encoder that follows the gallery, and so is never stored."""
    fitted = hashlib.sha256(np.ascontiguousarray(axes).data).hexdigest()[:16]
    return Encoder(name, recipe(1, axes=fitted), encode, stored=False)
