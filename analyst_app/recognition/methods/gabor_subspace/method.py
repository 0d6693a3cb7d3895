"""`gabor-subspace`: Gabor responses as the input of multivariate analysis.

There are two templates: a fine one, and a coarse one whose metric was learned on simulated bad
footage. The probe's resolution sets their shares.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays, unit
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION
from analyst_app.faces.simulation.camera import Camera, misclicked
from analyst_app.faces.simulation.decoys import decoys
from analyst_app.faces.simulation.pose_augmentation import Head
from analyst_app.recognition.blends import BlendMatcher, Term
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.gabor_subspace.ecc_alignment import (
    average_features,
    ecc_aligned,
)
from analyst_app.recognition.methods.gabor_subspace.local_metric import fit_metric, templates
from analyst_app.recognition.methods.gabor_subspace.texture import Texture
from analyst_app.recognition.models import ModelComponent, Models, TrainingSet
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings, recipe, sample

_HEAD = Head(144, eye_distance=32, eye_height=71.5)
_MOST_FACES = 10_000
_MOST_SAMPLED = 2000
_DECOY_BEND = 0.24
_GENERIC_PULL = 10
"""A gallery of this many faces is centred halfway between the generic mean and its own."""


@dataclass(frozen=True)
class _Tier:
    name: str
    texture: Texture
    aligns: bool
    """Whether there is enough detail to refine a face's points by."""
    copy: Callable[[Face, np.random.Generator], Face]
    """Another photo that a training face might have given."""
    per_patch: int
    width: int

    @cached_property
    def component(self) -> ModelComponent:
        return ModelComponent(self.name, self._fit)

    def encoder(self, models: Models) -> Encoder:
        fitted = models.generic.fingerprint(self.component)
        fingerprint = recipe(1, texture=self.texture, aligns=self.aligns, model=fitted)
        return Encoder(
            self.name, fingerprint, partial(self._encode, models.generic[self.component])
        )

    def _encode(self, model: Arrays, faces: Sequence[Face]) -> Array:
        return templates(model, self._jets(self._aligned(face, model) for face in faces))

    def probe(self, face: Face, model: Arrays) -> Array:
        """(1, width) the mean of the face, and of it marked a little high, low, large and small."""
        face = self._aligned(face, model)
        moves = ((1, 0), (1, -0.06), (1, 0.06), (0.94, 0), (1.06, 0))
        each = templates(model, self._jets(face.remarked(*move) for move in moves))
        return unit(each.mean(0, keepdims=True))

    def decoy(self, face: Face, model: Arrays) -> Array:
        bent = decoys(self._aligned(face, model), _DECOY_BEND)
        mean: Array = templates(model, self._jets(bent)).mean(0)
        return mean

    def _aligned(self, face: Face, model: Arrays) -> Face:
        return ecc_aligned(face, self.texture, model["average"]) if self.aligns else face

    def _jets(self, faces: Iterable[Face]) -> Array:
        return np.stack([self.texture.jets(face) for face in faces])

    def _fit(self, training: TrainingSet, progress: Progress) -> Arrays:
        chosen = np.argsort(training.people, kind="stable")[:_MOST_FACES]
        model = {}
        if self.aligns:
            model["average"] = average_features(self.texture, (training.faces[i] for i in chosen))

        def with_copies(indices: Sequence[int]) -> Array:
            faces = []
            for index in indices:
                face, rng = training.faces[index], np.random.default_rng(index)
                seen = (face, self.copy(face, rng), self.copy(face, rng))
                faces += [self._aligned(each, model) for each in seen] + [face] * self.aligns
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
    aligns=True,
    copy=_turned,
    per_patch=36,
    width=768,
)
_COARSE = _Tier(
    "coarse texture",
    Texture(40, 48, eye_distance=14, eye_height=22, cell=2, signed=(3, 6), unsigned=(4.2,)),
    aligns=False,
    copy=_filmed,
    per_patch=12,
    width=448,
)


def _centre(gallery: GalleryFaces, encoder: Encoder) -> Array:
    known = gallery.templates(encoder, sample(gallery, _MOST_SAMPLED))
    centre: Array = known.sum(0) / (len(known) + _GENERIC_PULL)
    return centre


class TierMatcher(CosineMatcher):
    """Seen from the gallery's mean: photos from one camera share much that is not identity."""

    def __init__(self, preparer: Preparer, tier: _Tier) -> None:
        encoder = tier.encoder(preparer.models)
        super().__init__(preparer.gallery, encoder, centre=preparer.fitted(_centre, encoder))
        self.tier, self.model = tier, preparer.models.generic[tier.component]

    def term(self, sample: Sample, share: float) -> Term:
        return Term(
            share,
            self,
            sample.memo.get(self.tier.name, self.tier.probe, sample.steadied, self.model),
        )


class TextureMatcher(BlendMatcher):
    main: TierMatcher

    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        self.main, self.coarse = TierMatcher(preparer, _FINE), TierMatcher(preparer, _COARSE)

    def terms(self, sample: Sample) -> list[Term]:
        share = float(np.interp(sample.resolution, (10, 18, GOOD_RESOLUTION), (0.7, 0.4, 0)))
        fine = self.main.term(sample, 1 - share)
        return [fine, self.coarse.term(sample, share)] if share else [fine]

    def decoy(self, sample: Sample, term: Term) -> Array:
        space = self.main if term.space is self.main else self.coarse
        key = (space.tier.name, "decoy")
        return sample.memo.get(key, space.tier.decoy, sample.steadied, space.model)

    def careful_template(self, face: Face) -> Array:
        template: Array = _FINE.probe(face, self.main.model)[0]
        return template


def _encoders(models: Models) -> list[Encoder]:
    return [_FINE.encoder(models), _COARSE.encoder(models)]


GABOR_SUBSPACE = Method(
    "gabor-subspace",
    "Compares Gabor texture, discounting what varies between photos of one person.",
    TextureMatcher,
    components=(_FINE.component, _COARSE.component),
    encoders=_encoders,
)
