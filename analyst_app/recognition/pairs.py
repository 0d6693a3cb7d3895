"""One face against another: each method's score, and how many strangers would score as high.

For the second, the known face joins a sample of a reference gallery, and is checked as the leader
of a search would be. The chance is then for one stranger, and not for the best of them all.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.memo import Memo
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.blends import BlendMatcher
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.methods.embedding.bad_footage import CALIBRATION_SIZE
from analyst_app.recognition.methods.fused.method import FUSED_METHOD
from analyst_app.recognition.methods.fused.norms import ONE_PERSON
from analyst_app.recognition.models import Models
from analyst_app.recognition.open_set import FEWEST_PEOPLE, stranger_spread
from analyst_app.recognition.probe import PooledProbe, Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings, sample
from analyst_app.recognition.ranking import Ranker
from analyst_app.recognition.registry import FUSED, METHODS, default_methods

_MOST_NAMES = 4
"""More look-alikes than this are no longer one person under several names, but of one kind."""
_TOO_FEW = f"The reference gallery is too small: this takes {FEWEST_PEOPLE} other people."
_BOTH_POOR = (
    "Both pictures are poor. With no face network a shared camera can look like a likeness, so "
    "nothing is said about how unusual the score is."
)
_TOO_ALIKE = "The reference's people score too much alike to say how unusual a score is."


@dataclass(frozen=True)
class AmongStrangers:
    strangers: int
    fused: float | None = None
    """In the strangers' deviations above their mean."""
    chance: float | None = None
    others: tuple[float, ...] = ()
    """The strangers' own `fused` scores."""
    why_no_figure: str = ""

    @property
    def higher(self) -> int:
        return sum(each >= (self.fused or 0) for each in self.others)


def pair_scores(probe: Face, known: Face, models: Models) -> dict[str, float]:
    """By the default methods, less `fused`, which has no meaning without other people."""
    preparer, view = Preparer(models, MemoryGallery([known], [""])), Sample(probe, models)

    def score(name: str) -> float:
        matcher = preparer.matcher(METHODS[name], Settings())
        if not isinstance(matcher, BlendMatcher):
            return float(matcher.score(PooledProbe([view], models, preparer.people))[0])
        # Plain cosines: what these methods learn from a gallery, one face would only distort.
        terms = (
            replace(term, space=CosineMatcher(preparer.gallery, term.space.encoder))
            for term in matcher.terms(view)
        )
        return float(sum(term.share * term.cosines(None)[0] for term in terms))

    return {name: score(name) for name in default_methods(models) if name != FUSED}


def among_strangers(
    probe: Sample,
    known: Face,
    reference: Ranker,
    themselves: Collection[int] = (),
    progress: Progress = silent,
) -> AmongStrangers:
    """`themselves` are the reference's people who are known to be the known face's owner."""
    gallery = reference.gallery
    rows = sample(gallery, CALIBRATION_SIZE)
    rows = rows[~np.isin(gallery.people[rows], list(themselves))]
    if len(np.unique(gallery.people[rows])) >= FEWEST_PEOPLE:
        rows = rows[~np.isin(gallery.people[rows], _seem_the_same(known, reference, rows))]
    strangers = len(np.unique(gallery.people[rows]))
    if strangers < FEWEST_PEOPLE:
        return AmongStrangers(strangers, why_no_figure=_TOO_FEW)
    if not reference.models.network and probe.is_poor and Sample(known, reference.models).is_poor:
        return AmongStrangers(strangers, why_no_figure=_BOTH_POOR)
    joined = Ranker(reference.models, _Joined(gallery, rows, known))
    ranking = joined.rank([probe], [FUSED], Settings(), progress=progress)
    assert ranking.fused
    *others, own = ranking.scores[FUSED].tolist()
    found = AmongStrangers(strangers, own, None, tuple(others))
    chance = ranking.fused.of_one_stranger(ranking.probe, len(rows))
    if chance is None:
        return AmongStrangers(strangers, why_no_figure=ranking.withheld or _TOO_ALIKE)
    return replace(found, chance=max(chance, found.higher / strangers))


def _seem_the_same(known: Face, reference: Ranker, rows: Rows) -> Rows:
    """The people who are so like the known face that they are taken for its owner."""
    space = reference.preparer.matcher(FUSED_METHOD, Settings()).scanner.strongest.main
    cosines = space.cosines(space.seen(space.encoder.encode([known])[0]), rows)
    mean, deviation = stranger_spread(cosines)
    alike = np.unique(reference.gallery.people[rows][cosines > mean + ONE_PERSON * deviation])
    return alike if len(alike) <= _MOST_NAMES else alike[:0]


class _Joined:
    """Some rows of a gallery, and after them one more person."""

    def __init__(self, gallery: GalleryFaces, rows: Rows, face: Face) -> None:
        self._gallery, self._rows, self._face = gallery, rows, face
        self.people = np.append(gallery.people[rows], gallery.people.max() + 1)
        self.keys = np.append(gallery.keys[rows].astype(np.int64), face.key)
        self._memo = Memo()

    def faces(self, rows: Rows) -> Sequence[Face]:
        own = rows == len(self._rows)
        others = iter(self._gallery.faces(self._rows[rows[~own]]))
        return [self._face if is_own else next(others) for is_own in own]

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        self._gallery.load(encoders, progress)

    def templates(self, encoder: Encoder, rows: Rows | None = None) -> Array:
        if rows is None:
            everyone = np.arange(len(self.people))
            return self._memo.get((encoder, "all"), self.templates, encoder, everyone)
        own, added = rows == len(self._rows), self._memo.get(encoder, encoder.encode, [self._face])
        templates = np.repeat(added, len(rows), axis=0)
        if not own.all():
            templates[~own] = self._gallery.templates(encoder, self._rows[rows[~own]])
        return templates
