"""`gabor-subspace`: Gabor responses as the input of multivariate analysis.

There are two templates: a fine one, and a coarse one whose metric was learned on simulated bad
footage. The probe's resolution sets their shares.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analyst_app.progress import Progress
from analyst_app.recognition import head
from analyst_app.recognition.arrays import Array, Rows, unit
from analyst_app.recognition.degrade import Camera, misclicked
from analyst_app.recognition.face import Face
from analyst_app.recognition.local_metric import fit_metric, templates
from analyst_app.recognition.matchers import once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings, sample
from analyst_app.recognition.model import Arrays, Part, Toolkit, TrainingSet
from analyst_app.recognition.parallel import map_batches
from analyst_app.recognition.quality import resolution
from analyst_app.recognition.texture import Texture

_COPIES = 2
_MOST_FACES = 10_000
_GENERIC_PULL = 10
"""A gallery of this many faces is centred halfway between the generic mean and its own."""


@dataclass(frozen=True)
class _Tier:
    name: str
    texture: Texture
    vary: Callable[[Face, np.random.Generator], Face]
    """Another photo that a training face might have given."""
    per_patch: int
    width: int

    @cached_property
    def part(self) -> Part:
        return Part(self.name, self._fit)

    def encoder(self, toolkit: Toolkit) -> Encoder:
        metric = toolkit.model[self.part]
        return Encoder(
            self.name,
            toolkit.model.fingerprint(self.part),
            lambda faces: templates(metric, self._jets(faces)),
        )

    def _jets(self, faces: Sequence[Face]) -> Array:
        return np.stack([self.texture.jets(face) for face in faces])

    def _fit(self, training: TrainingSet, progress: Progress) -> Arrays:
        chosen = np.argsort(training.people, kind="stable")[:_MOST_FACES]

        def with_copies(indices: Sequence[int]) -> Array:
            faces = []
            for index in indices:
                face, rng = training.faces[index], np.random.default_rng(index)
                faces += [face, *(self.vary(face, rng) for _ in range(_COPIES))]
            return self._jets(faces).astype(np.float16)

        stage = f"Learning {self.name}"
        jets = np.concatenate(list(map_batches(with_copies, chosen.tolist(), stage, progress)))
        progress(stage, 0, 0)
        people = np.repeat(training.people[chosen], 1 + _COPIES)
        return fit_metric(jets, people, self.per_patch, self.width)


def _turned(face: Face, rng: np.random.Generator) -> Face:
    seen = head.turned(head.upright(face), rng.uniform(-0.75, 0.75))
    return replace(seen, landmarks=misclicked(seen.landmarks, 0.03 * seen.landmarks.size, rng))


def _filmed(face: Face, rng: np.random.Generator) -> Face:
    return Camera.random(rng, rng.uniform(8, 16)).film(face, rng)


_FINE = _Tier("fine texture", Texture(64, 80, 28, 33.6, 4, (3, 6), (4.2, 8.5)), _turned, 36, 768)
_COARSE = _Tier("coarse texture", Texture(40, 48, 14, 22, 2, (3, 6), (4.2,)), _filmed, 12, 448)


@once_per_cohort
def _centre_and_lengths(cohort: Cohort, encoder: Encoder) -> tuple[Array, Array]:
    """Photos from one camera share much that is not identity: centring removes it."""
    known = cohort.templates(encoder, sample(cohort, 2000))
    centre = known.sum(0) / (len(known) + _GENERIC_PULL)
    squares = 1 + centre @ centre - 2 * (cohort.templates(encoder) @ centre)
    return centre, np.sqrt(squares.clip(1e-6))


def _misaligned(face: Face) -> list[Face]:
    """The face as marked, and marked a little high, low, large and small."""
    moves = ((1, 0), (1, -0.06), (1, 0.06), (0.94, 0), (1.06, 0))
    return [face.remarked(*move) for move in moves]


def _cosines(cohort: Cohort, encoder: Encoder, face: Face, rows: Rows | None) -> Array:
    centre, lengths = _centre_and_lengths(cohort, encoder)
    probe = unit(encoder.encode(_misaligned(face)).mean(0) - centre)
    products = cohort.templates(encoder, rows) @ probe - centre @ probe
    cosines: Array = products / (lengths if rows is None else lengths[rows])
    return cosines


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    fine, coarse = (partial(_cosines, cohort, encoder) for encoder in _encoders(toolkit))

    def match(face: Face, rows: Rows | None) -> Array:
        share = float(np.interp(resolution(face), (10, 18, 28), (0.7, 0.4, 0)))
        if not share:
            return fine(face, rows)
        return (1 - share) * fine(face, rows) + share * coarse(face, rows)

    return match


def _encoders(toolkit: Toolkit) -> list[Encoder]:
    return [_FINE.encoder(toolkit), _COARSE.encoder(toolkit)]


GABOR_SUBSPACE = Method(
    "gabor-subspace",
    "Compares Gabor texture, discounting what varies between photos of one person.",
    _prepare,
    parts=(_FINE.part, _COARSE.part),
    encoders=_encoders,
)
