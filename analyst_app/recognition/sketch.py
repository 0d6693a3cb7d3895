"""A method's score, simplified until a database can work it out from a stored template."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.protocols import Encoder


@dataclass(frozen=True, eq=False)
class Sketch:
    """What one kind of template adds to a score, roughly. It only chooses whom to score."""

    encoder: Encoder
    direction: Array
    """(width,) The sketch is a template's product with it."""
    length: Array | None = None
    """(width,) weights that give a template's squared length, where lengths differ much."""
    is_cosine: bool = False
    """Whether the product is divided by that length. If not, its square is taken off."""

    def scores(self, templates: Array) -> Array:
        products: Array = templates @ self.direction
        if self.length is not None:
            squared = np.square(templates) @ self.length
            products = products / np.sqrt(squared + 1e-12) if self.is_cosine else products - squared
        return products


def blended(parts: Iterable[tuple[float, Iterable[Sketch]]]) -> list[Sketch]:
    """The sum of sketches with these shares: one for each kind of template."""
    sums: dict[Encoder, Sketch] = {}
    for share, sketches in parts:
        for sketch in sketches:
            before = sums[sketch.encoder].direction if sketch.encoder in sums else 0
            direction = (before + share * sketch.direction).astype(np.float32)
            sums[sketch.encoder] = replace(sketch, direction=direction)
    return list(sums.values())
