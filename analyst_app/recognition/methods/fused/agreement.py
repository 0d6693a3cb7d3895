"""Whether the views of a probe show one person. Pooled with another's, a true hit is buried."""

from functools import cached_property

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.methods.fused.scan import GalleryScanner
from analyst_app.recognition.probe import Sample

_MOST_SAMPLED, _FEWEST_SAMPLED = 500, 30


class AgreementChecker:
    def __init__(self, scanner: GalleryScanner) -> None:
        self._scanner = scanner

    def agreeing(self, views: list[Sample]) -> list[Sample]:
        """The largest group of views linked by likeness; of equals, the first clear one."""
        from scipy.sparse.csgraph import connected_components

        poorer = np.minimum.outer(*[[view.resolution for view in views]] * 2)
        needed = np.vectorize(self._scanner.tuning.agreement.at)(poorer)
        _, groups = connected_components(self.likeness(views) >= needed)
        clear = np.array([not view.is_poor for view in views])
        largest = groups[(2 * np.bincount(groups)[groups] + clear).argmax()]
        return [view for view, group in zip(views, groups, strict=True) if group == largest]

    def likeness(self, views: list[Sample]) -> Array:
        """(views, views) cosines, in deviations of those between the gallery's own people."""
        terms = [self._scanner.strongest.terms(view) for view in views]
        cosines = np.zeros((len(views), len(views)))
        # Two poor views are compared in the space for bad footage, where being poor is no likeness.
        for depth in range(max(map(len, terms))):
            having = [index for index, own in enumerate(terms) if len(own) > depth]
            directions = np.stack([terms[index][depth].direction for index in having])
            cosines[np.ix_(having, having)] = directions @ directions.T
        standard: Array = cosines / self._deviation
        return standard

    @cached_property
    def _deviation(self) -> float:
        known, unrelated = self._scanner.norms.unrelated_pairs(_MOST_SAMPLED)
        if len(known) < _FEWEST_SAMPLED or not len(unrelated):
            return float(1.2 * known.shape[1] ** -0.5)  # Random directions stand in.
        return max(float(unrelated.std()), 1e-6)
