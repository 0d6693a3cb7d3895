"""What a recognition method is, and what preparing one for a gallery gives."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Generic, TypeVar

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.memo import Memo
from analyst_app.base.progress import tracked
from analyst_app.recognition.models import ModelComponent, Models
from analyst_app.recognition.people import People
from analyst_app.recognition.probe import PooledProbe, Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings
from analyst_app.recognition.sketch import Sketch, blended

T = TypeVar("T")


class Matcher(ABC):
    """A method, prepared for one gallery. Its attributes are what it learned, and never change."""

    @abstractmethod
    def score(self, probe: PooledProbe, rows: Rows | None = None) -> Array:
        """(rows,) scores of these rows, or of all. Higher is closer. Do not write to them."""

    def scan(self, probe: PooledProbe) -> Array:
        """`score` of every row, worked out once however many methods build on it."""
        return probe.memo.get(self, self.score, probe)

    def sketches(self, probe: PooledProbe) -> list[Sketch]:
        """What a server narrows a gallery by. A method that scores a shortlist needs none."""
        raise NotImplementedError

    def sketched(self, probe: PooledProbe) -> Array:
        """(rows,) the scores that those are sketches of."""
        return self.scan(probe)


class SampleMatcher(Matcher):
    """A matcher that scores each picture of the probe alone, and averages the scores."""

    @abstractmethod
    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array: ...

    def sketch_sample(self, sample: Sample) -> list[Sketch]:
        raise NotImplementedError

    def sketches(self, probe: PooledProbe) -> list[Sketch]:
        return blended((share, self.sketch_sample(each)) for each, share in probe.shares.items())

    def score(self, probe: PooledProbe, rows: Rows | None = None) -> Array:
        first, *others = probe.shares
        probe.progress("Scoring", 0, 0)
        if not others:
            return self.score_sample(first, rows)
        pooled = probe.shares[first] * self.score_sample(first, rows)
        for sample in tracked(others, "Scoring each view", probe.progress):
            pooled += probe.shares[sample] * self.score_sample(sample, rows)
        return pooled


M = TypeVar("M", bound=Matcher, covariant=True)


@dataclass(frozen=True, eq=False)
class Method(Generic[M]):
    name: str
    summary: str
    """One sentence for tooltips and reports."""
    prepare: Callable[["Preparer", Settings], M]
    """Adapts to a gallery, once for many probes. Raises `NotApplicable` with the reason."""
    components: tuple[ModelComponent, ...] = ()
    """What `train` must fit for it."""
    encoders: Callable[[Models], Sequence[Encoder]] | None = None
    """The stored templates that it reads."""
    max_exhaustive: int | None = None
    """For a costly method, the most faces that it scores whole; beyond that, a shortlist."""
    tunable: bool = False
    """Whether `Settings` affect it."""
    members: tuple["Method[Matcher]", ...] = ()
    """The methods whose scores it combines."""


class Preparer:
    """Prepares methods for one gallery, and keeps what they learn. Safe from any thread."""

    def __init__(self, models: Models, gallery: GalleryFaces) -> None:
        self.models, self.gallery = models, gallery
        self.reference = gallery
        """The faces that methods learn from."""
        self.learned = Memo()
        """What depends on the reference alone."""
        self._matchers: dict[str, tuple[Settings | None, Memo]] = {}

    def over(self, gallery: GalleryFaces) -> "Preparer":
        """For other faces of the same gallery, by what is learned from these."""
        other = Preparer(self.models, gallery)
        other.reference, other.learned = self.reference, self.learned
        return other

    @cached_property
    def people(self) -> People:
        return People.of(self.gallery.people, self.gallery.keys)

    def matcher(self, method: Method[M], settings: Settings) -> M:
        """Kept until other settings are asked for. Raises `NotApplicable` with the reason."""
        wanted = settings if method.tunable else None
        kept, memo = self._matchers.setdefault(method.name, (wanted, Memo()))
        if kept != wanted:
            _, memo = self._matchers[method.name] = wanted, Memo()
        return memo.get(method, method.prepare, self, settings)

    def fitted(self, fit: Callable[..., T], *arguments: Hashable) -> T:
        """`fit(reference, *arguments)`, once for all methods and settings."""
        return self.learned.get((fit, arguments), fit, self.reference, *arguments)
