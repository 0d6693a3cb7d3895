"""Find which input scaling a network wants, by how well it tells made-up people apart with each.

The people are random sums of a generic model's eigenfaces, so no real person's photo is needed.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels, unit
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.alignment import EYES, HEIGHT, WIDTH, three_point, unmask, warp
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.simulation.camera import Camera
from analyst_app.faces.simulation.pose_augmentation import Head
from analyst_app.recognition.methods.embedding.crops import LAYOUT
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS, SIDE, OnnxNetwork
from analyst_app.recognition.methods.subspace.eigenfaces import EIGENFACES
from analyst_app.recognition.models import GenericModel

_PEOPLE = 24
_CONTRASTS = (0.25, 0.42, 0.7)
"""One for each photo of a person. Too weak a scaling fails on flat photos, and too strong a one on
harsh photos."""
_SKIN = np.array((170, 125, 100))
_BACKGROUND = -1.0
_HEAD = Head(144, eye_distance=40, eye_height=60)
_LEAST_SEPARATION = 1.5
"""Face networks reach 2.3 to 3.3, and under 0.9 with a scaling that is far out."""
_NEARLY_AS_GOOD = 0.9


def best_preset(
    name: str, content: bytes, generic: GenericModel, named: str | None, progress: Progress = silent
) -> str:
    """The `named` preset, unless another is clearly better. Refuses a network that none suits."""
    found = separations(name, content, generic, progress)
    best = max(found, key=found.__getitem__)
    if found[best] < _LEAST_SEPARATION:
        raise Refusal(
            f"{name} cannot tell faces apart with any input scaling ({', '.join(PRESETS)}). "
            "It is not a face recognition network, or it expects another kind of input."
        )
    return named if named and found[named] >= _NEARLY_AS_GOOD * found[best] else best


def separations(
    name: str, content: bytes, generic: GenericModel, progress: Progress = silent
) -> dict[str, float]:
    """For each preset, how far a person's own photos score above other people's, in deviations."""
    crops, found = list(made_up_crops(generic)), {}
    for preset in PRESETS:
        network, stage = OnnxNetwork(name, content, preset), f"Testing {name} as {preset}"
        found[preset] = _separation(_outputs(network, crops, stage, progress))
    return found


def _outputs(network: OnnxNetwork, crops: list[Pixels], stage: str, progress: Progress) -> Array:
    batches = map_batches(lambda batch: network.embed(np.stack(batch)), crops, stage, progress)
    return np.concatenate(list(batches))


def _separation(outputs: Array) -> float:
    if not np.isfinite(outputs).all():
        return 0.0
    directions = unit(outputs.astype(float))
    one, other = np.triu_indices(len(outputs), 1)
    cosines = np.vecdot(directions[one], directions[other])
    same = one // len(_CONTRASTS) == other // len(_CONTRASTS)
    spread = math.sqrt((cosines[same].var() + cosines[~same].var()) / 2)
    return float(cosines[same].mean() - cosines[~same].mean()) / max(spread, 1e-6)


def made_up_crops(generic: GenericModel, photos: int = len(_CONTRASTS)) -> Iterator[Pixels]:
    """A network's input for each photo of each person, always the same."""
    eigenfaces, rng = generic[EIGENFACES], np.random.default_rng(0)
    for _ in range(_PEOPLE):
        # A little more distinct than real people, as a sum of eigenfaces lacks fine detail.
        person = rng.normal(0, 1.1 * np.sqrt(eigenfaces["between"]))
        for contrast in _CONTRASTS[-photos:]:
            face = _filmed(_lit(_expression(person, eigenfaces, rng), contrast, rng), rng)
            yield warp(face.pixels, three_point(face.landmarks, LAYOUT), (SIDE, SIDE))


def _expression(person: Array, eigenfaces: Arrays, rng: np.random.Generator) -> Array:
    coefficients = rng.normal(person, 0.3 * np.sqrt(eigenfaces["within"])).astype(np.float32)
    picture = unmask(eigenfaces["mean"] + coefficients @ eigenfaces["axes"], _BACKGROUND)
    picture[[0, -1]] = picture[:, [0, -1]] = _BACKGROUND  # A warp draws the edges out.
    return picture


def _lit(picture: Array, contrast: float, rng: np.random.Generator) -> Face:
    across, down = np.linspace(-1, 1, WIDTH), np.linspace(-1, 1, HEIGHT)[:, None]
    light = np.exp(contrast * picture + rng.normal(0, 0.5) * across + rng.normal(0, 0.35) * down)
    colour = _SKIN * rng.uniform(0.4, 1.5) * rng.uniform(0.9, 1.1, 3)
    return Face((light[..., None] * colour).clip(0, 255).astype(np.uint8), Landmarks(*EYES))


def _filmed(face: Face, rng: np.random.Generator) -> Face:
    turned = _HEAD.turned(_HEAD.upright(face), rng.uniform(-0.5, 0.5))
    return replace(Camera.random(rng, rng.uniform(20, 36)), gain=1, noise=1).film(turned, rng)
