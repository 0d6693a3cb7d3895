"""Whether the views of a probe show one person. Pooled with another's, a true hit is buried."""

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.methods.fused.scan import Scanner
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import sample
from analyst_app.recognition.tuning import Graded

_WITH_NETWORK, _WITHOUT_NETWORK = Graded(2.2, 2.4), Graded(1.2, 1.2)
"""The standard score below which two views are no more alike than strangers."""
_MOST_SAMPLED, _FEWEST_SAMPLED = 500, 30


def agreeing(scanner: Scanner, views: list[Sample]) -> list[Sample]:
    """The largest group of views that are linked by likeness; of equals, that of the earliest."""
    from scipy.sparse.csgraph import connected_components

    least = _WITH_NETWORK if scanner.network else _WITHOUT_NETWORK
    needed = np.array([least.at(view.resolution) for view in views])
    _, groups = connected_components(likeness(scanner, views) >= np.minimum.outer(needed, needed))
    largest = groups[np.bincount(groups)[groups].argmax()]
    return [view for view, group in zip(views, groups, strict=True) if group == largest]


def likeness(scanner: Scanner, views: list[Sample]) -> Array:
    """(views, views) cosines, in deviations of those between the gallery's own people."""
    terms = [scanner.strongest.terms(view) for view in views]
    cosines = np.zeros((len(views), len(views)))
    # Two poor views are compared in the space for bad footage, where being poor is no likeness.
    for depth in range(max(map(len, terms))):
        having = [index for index, own in enumerate(terms) if len(own) > depth]
        directions = np.stack([terms[index][depth].direction for index in having])
        cosines[np.ix_(having, having)] = directions @ directions.T
    space = scanner.strongest.main
    known = space.seen(space.gallery.templates(space.encoder, sample(space.gallery, _MOST_SAMPLED)))
    pairs = (known @ known.T)[np.triu_indices(len(known), 1)]
    # Too small a gallery shows no spread, and that of random directions stands in.
    deviation = pairs.std() if len(known) >= _FEWEST_SAMPLED else 1.2 * known.shape[1] ** -0.5
    standard: Array = cosines / max(deviation, 1e-6)
    return standard
