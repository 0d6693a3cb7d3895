"""`gabor-subspace`: Gabor responses as the input of multivariate analysis.

There are two templates: a fine one, and a coarse one whose metric was learned on simulated bad
footage. The probe's resolution sets their shares.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analyst_app.progress import Progress
from analyst_app.recognition.arrays import Array, Rows, unit
from analyst_app.recognition.degrade import Camera, misclicked
from analyst_app.recognition.face import Face
from analyst_app.recognition.head import Head
from analyst_app.recognition.local_metric import fit_metric, templates
from analyst_app.recognition.matchers import once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings, sample
from analyst_app.recognition.model import Arrays, Part, Toolkit, TrainingSet
from analyst_app.recognition.parallel import map_batches
from analyst_app.recognition.quality import GOOD_RESOLUTION, resolution
from analyst_app.recognition.settling import average_features, settled
from analyst_app.recognition.texture import Texture

_HEAD = Head(144, eye_distance=32, eye_height=71.5)
_MOST_FACES = 10_000
_GENERIC_PULL = 10
"""A gallery of this many faces is centred halfway between the generic mean and its own."""


@dataclass(frozen=True)
class _Tier:
    name: str
    texture: Texture
    settles: bool
    """Whether there is enough detail to settle a face's points by."""
    copy: Callable[[Face, np.random.Generator], Face]
    """Another photo that a training face might have given."""
    per_patch: int
    width: int

    @cached_property
    def part(self) -> Part:
        return Part(self.name, self._fit)

    def encoder(self, toolkit: Toolkit) -> Encoder:
        model = toolkit.model[self.part]
        return Encoder(
            self.name,
            toolkit.model.fingerprint(self.part),
            lambda faces: templates(model, self._jets(self._settled(f, model) for f in faces)),
        )

    def probe(self, face: Face, model: Arrays) -> Array:
        """The mean template of the face, and of it marked a little high, low, large and small."""
        face = self._settled(face, model)
        moves = ((1, 0), (1, -0.06), (1, 0.06), (0.94, 0), (1.06, 0))
        mean: Array = templates(model, self._jets(face.remarked(*move) for move in moves)).mean(0)
        return mean

    def _settled(self, face: Face, model: Arrays) -> Face:
        return settled(face, self.texture, model["average"]) if self.settles else face

    def _jets(self, faces: Iterable[Face]) -> Array:
        return np.stack([self.texture.jets(face) for face in faces])

    def _fit(self, training: TrainingSet, progress: Progress) -> Arrays:
        chosen = np.argsort(training.people, kind="stable")[:_MOST_FACES]
        model = {}
        if self.settles:
            model["average"] = average_features(self.texture, (training.faces[i] for i in chosen))

        def with_copies(indices: Sequence[int]) -> Array:
            faces = []
            for index in indices:
                face, rng = training.faces[index], np.random.default_rng(index)
                seen = (face, self.copy(face, rng), self.copy(face, rng))
                faces += [self._settled(each, model) for each in seen] + [face] * self.settles
            return self._jets(faces).astype(np.float16)

        stage = f"Learning {self.name}"
        jets = np.concatenate(list(map_batches(with_copies, chosen.tolist(), stage, progress)))
        progress(stage, 0, 0)
        people = np.repeat(training.people[chosen], len(jets) // len(chosen))
        return {**model, **fit_metric(jets, people, self.per_patch, self.width)}


def _turned(face: Face, rng: np.random.Generator) -> Face:
    seen = _HEAD.turned(_HEAD.upright(face), rng.uniform(-0.75, 0.75))
    return replace(seen, landmarks=misclicked(seen.landmarks, 0.03 * seen.landmarks.size, rng))


def _filmed(face: Face, rng: np.random.Generator) -> Face:
    return Camera.random(rng, rng.uniform(8, 16)).film(face, rng)


_FINE = _Tier(
    "fine texture",
    Texture(64, 80, eye_distance=28, eye_height=33.6, cell=4, signed=(3, 6), unsigned=(4.2, 8.5)),
    settles=True,
    copy=_turned,
    per_patch=36,
    width=768,
)
_COARSE = _Tier(
    "coarse texture",
    Texture(40, 48, eye_distance=14, eye_height=22, cell=2, signed=(3, 6), unsigned=(4.2,)),
    settles=False,
    copy=_filmed,
    per_patch=12,
    width=448,
)


@once_per_cohort
def _centre_and_lengths(cohort: Cohort, encoder: Encoder) -> tuple[Array, Array]:
    """Photos from one camera share much that is not identity: centring removes it."""
    known = cohort.templates(encoder, sample(cohort, 2000))
    centre = known.sum(0) / (len(known) + _GENERIC_PULL)
    squares = 1 + centre @ centre - 2 * (cohort.templates(encoder) @ centre)
    return centre, np.sqrt(squares.clip(1e-6))


def _cosines(tier: _Tier, toolkit: Toolkit, cohort: Cohort, face: Face, rows: Rows | None) -> Array:
    encoder = tier.encoder(toolkit)
    centre, lengths = _centre_and_lengths(cohort, encoder)
    probe = unit(tier.probe(face, toolkit.model[tier.part]) - centre)
    products = cohort.templates(encoder, rows) @ probe - centre @ probe
    cosines: Array = products / (lengths if rows is None else lengths[rows])
    return cosines


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    _encoders(toolkit)  # Refuses a model that lacks a part.
    fine, coarse = (partial(_cosines, tier, toolkit, cohort) for tier in (_FINE, _COARSE))

    def match(face: Face, rows: Rows | None) -> Array:
        share = float(np.interp(resolution(face), (10, 18, GOOD_RESOLUTION), (0.7, 0.4, 0)))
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
