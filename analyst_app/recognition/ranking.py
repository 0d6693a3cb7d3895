"""Score a probe against a gallery with any methods, and rank the people."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches, one_blas_thread
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION
from analyst_app.recognition.method import Matcher, Preparer
from analyst_app.recognition.methods.fused.by_chance import ByChance
from analyst_app.recognition.methods.fused.method import FUSED_METHOD, FusedMatcher
from analyst_app.recognition.methods.fused.rescoring import SHORTLIST
from analyst_app.recognition.models import Models, NotApplicable
from analyst_app.recognition.narrowing.narrower import EXACT_PLACES, Narrower, Rivals
from analyst_app.recognition.narrowing.protocols import RemoteGallery
from analyst_app.recognition.people import People, places
from analyst_app.recognition.probe import PooledProbe, Sample
from analyst_app.recognition.protocols import GalleryFaces, Settings
from analyst_app.recognition.registry import FUSED, METHODS, behind, encoders_for


@dataclass(frozen=True, eq=False)
class Ranking:
    gallery: GalleryFaces
    """Whose rows these are. Of a server's gallery, it has only a sample and the leaders."""
    people: People
    row_scores: Mapping[str, Array]
    """(rows,) by method; -inf where a shortlisted method did not score."""
    deferred: Mapping[str, Callable[[], Array]]
    """The methods that only `completed` scores."""
    shortlisted: Mapping[str, int]
    """The methods that score only the leaders, and how many people those are."""
    unavailable: Mapping[str, str]
    """Why each method that was asked for and is not in `scores` cannot apply."""
    disagreeing: tuple[int, ...]
    """The views, from 0, that seem to show somebody else."""
    probe: PooledProbe
    fused: FusedMatcher | None
    unplaced: Mapping[str, Callable[[], Rivals]] = field(default_factory=dict)
    """The methods whose own leaders only `completed` asks the server for."""
    rivals: Mapping[str, Rivals] = field(default_factory=dict)
    exact_places: int | None = None
    """Ranks beyond this are estimates."""

    @cached_property
    def scores(self) -> Mapping[str, Array]:
        """(people,) by method, of each person's closest photo."""
        return {name: self.people.best(scores) for name, scores in self.row_scores.items()}

    @one_blas_thread()
    def completed(self) -> "Ranking":
        late = {name: score() for name, score in self.deferred.items()}
        found = map_batches(lambda one: one[0](), list(self.unplaced.values()), batch=1)
        rivals = {**self.rivals, **dict(zip(self.unplaced, found, strict=True))}
        scores = {**self.row_scores, **late}
        return replace(self, row_scores=scores, deferred={}, unplaced={}, rivals=rivals)

    @cached_property
    def by_chance(self) -> ByChance | None:
        """How rare each `fused` score is, worked out on first use. None if that cannot be said."""
        with one_blas_thread():
            return self.fused.by_chance(self.probe) if self.fused else None

    @property
    def withheld(self) -> str:
        """Why this probe gets no by-chance figure in any gallery; empty if it does."""
        return self.fused.withheld(self.probe) if self.fused else ""

    def places(self, name: str, indices: Rows) -> Rows:
        """Some people's ranks under one method, from 1."""
        if self.exact_places is None or name in self.shortlisted:
            found = places(self.scores[name], indices)
            return np.where(self.scores[name][indices] > -np.inf, found, self.people.count)
        return self._rivals(name).places(self.people.ids[indices], self.scores[name][indices])

    def score_range(self, name: str) -> tuple[float, float]:
        """A method's typical score and its best; of a shortlist, the worst and the best."""
        scores = self._rivals(name).scores
        if name in self.shortlisted:
            return float(scores[scores > -np.inf].min()), float(scores.max())
        sampled = self.people.sample.best(self.row_scores[name])
        return float(sampled.mean(dtype=np.float64)), float(scores.max())

    def best_row(self, name: str, index: int) -> int:
        """The row of the photo that gave one person their score under one method."""
        return self.people.best_row(self.row_scores[name], index)

    def _rivals(self, name: str) -> Rivals:
        return self.rivals.get(name) or Rivals(self.people, self.scores[name])


class Ranker:
    """Searches one gallery. It keeps each method's preparation, and is safe from any thread."""

    def __init__(self, models: Models, gallery: GalleryFaces, like: "Ranker | None" = None) -> None:
        """It takes over what one `like` it, with the same models and rows, has learned."""
        self.models, self.gallery = models, gallery
        self.preparer: Preparer = like.preparer.over(gallery) if like else Preparer(models, gallery)
        self.people = self.preparer.people
        self._narrower: Narrower | None = None
        if not len(self.people.ids):
            raise Refusal("The gallery has no faces to search.")

    @one_blas_thread()
    def rank(
        self,
        views: Sequence[Face | Sample],
        methods: Sequence[str],
        settings: Settings,
        *,
        shortlist: int = SHORTLIST,
        whole: bool = False,
        may_wait: Collection[str] = (),
        among: Rows | None = None,
        including: Collection[int] = (),
        pool_all: bool = False,
        progress: Progress = silent,
    ) -> Ranking:
        """Score views of one person.

        In a gallery beyond its `max_exhaustive`, a costly method scores only the `shortlist` best
        people under `fused`, unless `whole` is set; if it `may_wait`, it is deferred. `among` holds
        the ids of the only people to search, and `including` those whose scores are wanted even if
        they lead nowhere. A view that seems to show somebody else is left out, unless `pool_all`.
        """
        preparer, people, narrower = self._searched(among)
        costly = {name for name in methods if not whole and _is_too_costly(name, self.people)}
        needed = (*methods, FUSED) if costly or len(views) > 1 else methods
        samples = [v if isinstance(v, Sample) else Sample(v, self.models) for v in views]
        self.load_templates(needed, samples, progress)
        matchers, reasons = prepared(preparer, needed, settings)
        if FUSED in reasons:
            raise Refusal(reasons[FUSED])
        fused = matchers.get(FUSED)
        agreeing = fused.agreeing(samples) if isinstance(fused, FusedMatcher) else samples
        probe = PooledProbe(samples if pool_all else agreeing, self.models, people, progress)
        _scan_side_by_side(probe, matchers)
        if not self.models.network:  # `fused` then has `gabor` score this many in any case.
            shortlist = max(shortlist, SHORTLIST)
        scored = [name for name in methods if name in matchers]
        unplaced, depth = {}, max(shortlist, EXACT_PLACES)
        if narrower:
            scanned = {FUSED if name in costly else name for name in scored}
            later = scanned.intersection(may_wait) - {FUSED}
            rivals = partial(narrower.rivals, probe, settings=settings, depth=depth)
            unplaced = {name: partial(rivals, METHODS[name]) for name in later}
            first = [METHODS[name] for name in scanned - later]
            preparer, probe = narrower.narrowed(probe, first, settings, depth, including)
            matchers, _ = prepared(preparer, needed, settings)
            _scan_side_by_side(probe, matchers)
        scorers = {
            name: partial(_of_shortlist, probe, matchers[name], matchers[FUSED], shortlist)
            if name in costly
            else partial(matchers[name].scan, probe)
            for name in scored
        }
        deferred = {name: scorers[name] for name in scored if name in costly and name in may_wait}
        return Ranking(
            preparer.gallery,
            probe.among,
            {name: score() for name, score in scorers.items() if name not in deferred},
            deferred,
            {name: min(shortlist, probe.among.count) for name in scored if name in costly},
            {name: reasons[name] for name in methods if name in reasons},
            tuple(index for index, each in enumerate(samples) if each not in agreeing),
            probe,
            preparer.matcher(FUSED_METHOD, settings) if fused else None,
            unplaced,
            exact_places=depth if narrower else None,
        )

    def load_templates(
        self, methods: Sequence[str], views: Sequence[Sample], progress: Progress
    ) -> None:
        """Make whatever stored templates these methods lack for these views, with progress."""
        encoders = encoders_for(self.models, methods)
        if all(view.resolution >= GOOD_RESOLUTION for view in views):
            encoders = [encoder for encoder in encoders if not encoder.calibration_size]
        self.gallery.load(encoders, progress)

    def _searched(self, among: Rows | None) -> tuple[Preparer, People, Narrower | None]:
        """Of a server's gallery, only a sample, with what finds the leaders of the rest."""
        preparer, narrower = self.preparer, self._narrower
        if isinstance(self.gallery, RemoteGallery):
            searched = self.gallery.searched(among)
            if narrower is None or narrower.searched is not searched:
                narrower = self._narrower = Narrower(preparer, searched)
            preparer, among = narrower.preparer, None
        people = preparer.people if among is None else preparer.people.only(among)
        if not len(people.ids):
            raise Refusal("Nobody in the gallery passes the filter.")
        return preparer, people, narrower if narrower and narrower.is_needed else None


def prepared(
    preparer: Preparer, methods: Sequence[str], settings: Settings
) -> tuple[dict[str, Matcher], dict[str, str]]:
    """Matchers for these methods and their members, and why any of them cannot apply."""
    matchers, reasons = {}, {}
    for method in behind(methods):
        try:
            matchers[method.name] = preparer.matcher(method, settings)
        except NotApplicable as reason:
            reasons[method.name] = str(reason)
    return matchers, reasons


def _is_too_costly(name: str, people: People) -> bool:
    most = METHODS[name].max_exhaustive
    return most is not None and len(people.rows) > most


def _of_shortlist(probe: PooledProbe, matcher: Matcher, fused: Matcher, length: int) -> Array:
    listed = probe.among.leading_rows(fused.scan(probe), length)
    scores = np.full(len(fused.scan(probe)), -np.inf, np.float32)
    scores[listed] = matcher.score(probe, listed)
    return scores


def _scan_side_by_side(probe: PooledProbe, matchers: Mapping[str, Matcher]) -> None:
    """A core for each cheap method. A costly one spreads its own work later."""
    cheap = [
        matcher
        for name, matcher in matchers.items()
        if METHODS[name].max_exhaustive is None and not METHODS[name].members
    ]
    list(map_batches(lambda one: one[0].scan(probe), cheap, batch=1))
