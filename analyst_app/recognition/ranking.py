"""Score a probe against a gallery with any methods, and rank the people."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from analyst_app.base.arrays import Array, Rows, best_first
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution
from analyst_app.faces.stacking import stacks
from analyst_app.recognition.methods import fused as fusion
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.open_set import NonMatedModel
from analyst_app.recognition.protocols import GalleryFaces, Matcher, Settings
from analyst_app.recognition.registry import FUSED, METHODS, behind, encoders_for

SHORTLIST = 32


@dataclass(frozen=True, eq=False)
class Ranking:
    """Scores of each person in `people`; -inf where a shortlisted method did not reach."""

    people: Rows
    scores: Mapping[str, Array]
    shortlisted: frozenset[str]
    unavailable: Mapping[str, str]
    """Why each method that was asked for and is not in `scores` cannot apply."""
    non_mated: NonMatedModel | None
    """What `fused` gives people who are not in the gallery; None if that cannot be estimated."""
    row_scores: Mapping[str, Array]

    def places(self, name: str, indices: Rows) -> Rows:
        """Some people's ranks under one method, from 1. People who tie share the worst rank."""
        scores = self.scores[name]
        own = scores[indices]
        scored = own[own > -np.inf]
        rivals = np.sort(scores[scores >= scored.min(initial=np.inf)])
        return np.where(own > -np.inf, len(rivals) - np.searchsorted(rivals, own), len(scores))


class _Probe:
    """Views of one person. Their scores are averaged, by the detail that each one holds.

    A stack of frames is one more view, which counts for as much as its frames together.
    """

    def __init__(
        self, views: Sequence[Face], matchers: Mapping[str, Matcher], progress: Progress
    ) -> None:
        self.resolutions = [resolution(view) for view in views]
        weights = {view: resolution(view) ** 2 for view in views}
        weights |= {stack: sum(map(weights.__getitem__, frames)) for stack, frames in stacks(views)}
        self._views = list(weights)
        self._shares = [weight / sum(weights.values()) for weight in weights.values()]
        self._matchers, self._progress = matchers, progress

    def scan(self, names: Sequence[str]) -> dict[str, Array]:
        """Score every row. Cheap methods run side by side; a costly one spreads its own work."""
        cheap = [name for name in names if METHODS[name].max_exhaustive is None]
        scores = map_batches(lambda one: self.score(one[0], None), cheap, batch=1)
        rows = dict(zip(cheap, scores, strict=True))
        return {name: rows[name] if name in rows else self.score(name, None) for name in names}

    def score(self, name: str, rows: Rows | None) -> Array:
        views = tracked(self._views, f"Scoring with {name}", self._progress)
        scores = (self._matchers[name](view, rows) for view in views)
        if len(self._views) == 1:
            return next(scores)
        return reduce(np.add, map(np.multiply, scores, self._shares))


class Ranker:
    """Searches one gallery. It keeps each method's preparation, and is safe from any thread."""

    def __init__(self, models: Models, gallery: GalleryFaces) -> None:
        self.models, self.gallery = models, gallery
        self._occupied = np.flatnonzero(gallery.people >= 0)
        if not len(self._occupied):
            raise Refusal("The gallery has no faces to search.")
        self._by_person = self._occupied[np.argsort(gallery.people[self._occupied], kind="stable")]
        owners = gallery.people[self._by_person]
        self._starts = np.flatnonzero(np.r_[True, owners[1:] != owners[:-1]])
        self.people: Rows = owners[self._starts]
        self._row_is_person = np.array_equal(self.people, gallery.people)
        self._matchers: dict[str, tuple[Settings | None, Matcher | str]] = {}
        self._lock = threading.Lock()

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

        In a gallery beyond its reach, a costly method scores only the `shortlist` best people
        under `fused`, unless `whole` is set.
        """
        costly = {name for name in methods if not whole and self._is_beyond_reach(name)}
        fusing = FUSED in methods or bool(costly)
        names = [method.name for method in behind((*methods, FUSED) if fusing else methods)]
        ready = {name: self.matcher_or_reason(name, settings) for name in names}
        matchers = {name: each for name, each in ready.items() if not isinstance(each, str)}
        probe = _Probe(views, matchers, progress)
        self.load_templates(names, views, progress)
        scanned = (set(methods) - costly) | set(fusion.SCANNED)
        rows = probe.scan([name for name in matchers if name in scanned])
        strangers = None
        if fusing:
            if fusion.TEXTURE not in rows:
                raise Refusal(str(ready[fusion.TEXTURE]))
            strangers = self._fuse(probe, rows, costly & matchers.keys(), shortlist)
        scores = {name: self._per_person(rows[name]) for name in methods if name in rows}
        reasons = {name: each for name in methods if isinstance(each := ready.get(name), str)}
        shortlisted = frozenset(costly & scores.keys())
        return Ranking(self.people, scores, shortlisted, reasons, strangers, rows)

    def _fuse(
        self, probe: _Probe, rows: dict[str, Array], costly: set[str], shortlist: int
    ) -> NonMatedModel | None:
        """Add `fused` to the rows' scores, and the costly methods' scores of its leaders."""
        weights = fusion.Fusion.at(max(probe.resolutions), fusion.NETWORK in rows)
        fused = rows[FUSED] = weights.blend(rows, self._occupied)
        listed = self._leading_rows(fused, max(shortlist, SHORTLIST))
        for name in costly:
            rows[name] = np.full(len(fused), -np.inf, np.float32)
            rows[name][listed] = probe.score(name, listed)
        if not weights.rescoring:
            return NonMatedModel.estimate(self._per_person(fused), weights.usual_stretch)
        # Always as many, so that asking for a longer list changes no score.
        leaders, name = listed[:SHORTLIST], fusion.RESCORING
        scores = rows[name][leaders] if name in rows else probe.score(name, leaders)
        bonus = weights.rescoring * (scores - np.median(scores))
        fused[leaders] += bonus
        strangers = NonMatedModel.estimate(self._per_person(fused), weights.usual_stretch)
        # The rest count as the worst leader, so that none overtakes a person who was rescored.
        fused += bonus.min()
        fused[leaders] -= bonus.min()
        return strangers

    def load_templates(
        self, methods: Sequence[str], views: Sequence[Face], progress: Progress
    ) -> None:
        """Make whatever stored templates these methods lack for these views, with progress."""
        encoders = encoders_for(self.models, methods)
        if all(resolution(view) >= GOOD_RESOLUTION for view in views):
            encoders = [encoder for encoder in encoders if not encoder.calibration_size]
        self.gallery.load(encoders, progress)

    def best_row(self, row_scores: Array, index: int) -> int:
        """The row of the photo that gave the person at `index` their score."""
        rows = self._rows_of(index)
        return int(rows[np.argmax(row_scores[rows])])

    def matcher_or_reason(self, name: str, settings: Settings) -> Matcher | str:
        """A method prepared for this gallery, or why it cannot apply."""
        method = METHODS[name]
        key = settings if method.tunable else None
        with self._lock:
            if name not in self._matchers or self._matchers[name][0] != key:
                try:
                    self._matchers[name] = key, method.prepare(self.models, self.gallery, settings)
                except NotApplicable as reason:
                    self._matchers[name] = key, str(reason)
            return self._matchers[name][1]

    def _is_beyond_reach(self, name: str) -> bool:
        reach = METHODS[name].max_exhaustive if name in METHODS else None
        return reach is not None and len(self._occupied) > reach

    def _rows_of(self, index: int) -> Rows:
        end = self._starts[index + 1] if index + 1 < len(self._starts) else None
        return self._by_person[self._starts[index] : end]

    def _leading_rows(self, row_scores: Array, count: int) -> Rows:
        leaders = best_first(self._per_person(row_scores), count)
        return np.array([self.best_row(row_scores, index) for index in leaders])

    def _per_person(self, row_scores: Array) -> Array:
        if self._row_is_person:
            return row_scores
        best: Array = np.maximum.reduceat(row_scores[self._by_person], self._starts)
        return best
