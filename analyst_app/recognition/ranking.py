"""Score a probe against a gallery with any methods, and rank the people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches, one_blas_thread
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution
from analyst_app.recognition.method import Matcher, Preparer
from analyst_app.recognition.methods.fused import FUSED_METHOD, SHORTLIST
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.open_set import NonMatedModel
from analyst_app.recognition.people import People, places
from analyst_app.recognition.probe import PooledProbe
from analyst_app.recognition.protocols import GalleryFaces, Settings
from analyst_app.recognition.registry import FUSED, METHODS, behind, encoders_for


@dataclass(frozen=True, eq=False)
class Ranking:
    people: People
    row_scores: Mapping[str, Array]
    """(rows,) by method; -inf where a shortlisted method did not score."""
    scores: Mapping[str, Array]
    """(people,) the same, of each person's closest photo."""
    shortlisted: frozenset[str]
    unavailable: Mapping[str, str]
    """Why each method that was asked for and is not in `scores` cannot apply."""
    non_mated: NonMatedModel | None
    """What `fused` gives people who are not in the gallery; None if that cannot be estimated."""

    def places(self, name: str, indices: Rows) -> Rows:
        """Some people's ranks under one method, from 1."""
        return places(self.scores[name], indices)

    def best_row(self, name: str, index: int) -> int:
        """The row of the photo that gave one person their score under one method."""
        return self.people.best_row(self.row_scores[name], index)


class Ranker:
    """Searches one gallery. It keeps each method's preparation, and is safe from any thread."""

    def __init__(self, models: Models, gallery: GalleryFaces) -> None:
        self.models, self.gallery = models, gallery
        self.preparer = Preparer(models, gallery)
        self.people = self.preparer.people
        if not len(self.people.ids):
            raise Refusal("The gallery has no faces to search.")

    @one_blas_thread()
    def rank(
        self,
        views: Sequence[Face],
        methods: Sequence[str],
        settings: Settings,
        *,
        shortlist: int = SHORTLIST,
        whole: bool = False,
        progress: Progress = silent,
    ) -> Ranking:
        """Score views of one person.

        In a gallery beyond its `max_exhaustive`, a costly method scores only the `shortlist` best
        people under `fused`, unless `whole` is set.
        """
        costly = {name for name in methods if not whole and self._is_too_costly(name)}
        needed = (*methods, FUSED) if costly else methods
        self.load_templates(needed, views, progress)
        matchers, reasons = self.prepare(needed, settings)
        if FUSED in reasons:
            raise Refusal(reasons[FUSED])
        probe = PooledProbe(views, self.people, progress)
        _scan_side_by_side(probe, matchers)
        rows = {}
        for name in filter(matchers.__contains__, methods):
            if name in costly:
                fused = matchers[FUSED].scan(probe)
                listed = probe.among.leading_rows(fused, max(shortlist, SHORTLIST))
                rows[name] = np.full(len(fused), -np.inf, np.float32)
                rows[name][listed] = matchers[name].score(probe, listed)
            else:
                rows[name] = matchers[name].scan(probe)
        judge = self.preparer.matcher(FUSED_METHOD, settings) if FUSED in methods else None
        return Ranking(
            probe.among,
            rows,
            {name: probe.among.best(scores) for name, scores in rows.items()},
            frozenset(costly & rows.keys()),
            {name: reasons[name] for name in methods if name in reasons},
            judge.non_mated(probe) if judge else None,
        )

    def prepare(
        self, methods: Sequence[str], settings: Settings
    ) -> tuple[dict[str, Matcher], dict[str, str]]:
        """Matchers for these methods and their members, and why any of them cannot apply."""
        matchers, reasons = {}, {}
        for method in behind(methods):
            try:
                matchers[method.name] = self.preparer.matcher(method, settings)
            except NotApplicable as reason:
                reasons[method.name] = str(reason)
        return matchers, reasons

    def load_templates(
        self, methods: Sequence[str], views: Sequence[Face], progress: Progress
    ) -> None:
        """Make whatever stored templates these methods lack for these views, with progress."""
        encoders = encoders_for(self.models, methods)
        if all(resolution(view) >= GOOD_RESOLUTION for view in views):
            encoders = [encoder for encoder in encoders if not encoder.calibration_size]
        self.gallery.load(encoders, progress)

    def _is_too_costly(self, name: str) -> bool:
        most = METHODS[name].max_exhaustive
        return most is not None and len(self.people.rows) > most


def _scan_side_by_side(probe: PooledProbe, matchers: Mapping[str, Matcher]) -> None:
    """A core for each cheap method. A costly one spreads its own work later."""
    cheap = [
        matcher
        for name, matcher in matchers.items()
        if METHODS[name].max_exhaustive is None and not METHODS[name].members
    ]
    list(map_batches(lambda one: one[0].scan(probe), cheap, batch=1))
