"""Fits the refiner: each step is a ridge regression on the errors that the steps before it left."""

from collections.abc import Sequence

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays
from analyst_app.base.progress import Progress, tracked
from analyst_app.faces.detection.augmentation import Copy, varied
from analyst_app.faces.detection.patch_features import FRONTAL, axis, describe
from analyst_app.faces.detection.refiner import (
    CHAINS,
    FIT_FEATURES,
    Refiner,
    StepFeatures,
    first_mouth,
    limited,
    stepped,
)
from analyst_app.faces.face import Face

MOST_COPIES = 24_000
_COPIES_A_FACE = 10
_RIDGE = 0.01
_ON_TARGET, _OFF_TARGET = 0.1, 0.25
"""The worst point's error in face sizes. Between the two, a copy says nothing about fit."""


def fit_refiner(faces: Sequence[Face], progress: Progress) -> Arrays:
    """From faces whose eyes and mouth are all marked. The same faces give the same weights."""
    random = np.random.default_rng(0)
    chosen = np.resize(
        random.permutation(len(faces)), min(MOST_COPIES, _COPIES_A_FACE * len(faces))
    )
    copies = [
        varied(faces[row], random) for row in tracked(chosen.tolist(), "Varying faces", progress)
    ]
    detected = [_as_detected(truth, random) for _, truth in copies]
    clicked = [_as_clicked(truth, random) for _, truth in copies]
    weights = _fit_chain("points", copies, detected, progress)
    weights |= _fit_chain("mouth", copies, clicked, progress)
    weights["fit"] = _fit_judge(Refiner(weights), copies, random, progress)
    return weights


def _fit_chain(
    chain: str, copies: list[Copy], estimates: list[Array], progress: Progress
) -> dict[str, Array]:
    weights = {}
    for step, patches in enumerate(CHAINS[chain]):
        stage = f"Fitting {chain}, step {step + 1} of {len(CHAINS[chain])}"
        features = _describe_all(copies, estimates, patches, stage, progress)
        errors = [
            limited((truth - points) / axis(points))
            for (_, truth), points in zip(copies, estimates, strict=True)
        ]
        fitted = _ridge(features, np.array(errors, np.complex64).view(np.float32))
        estimates = [stepped(*pair, fitted) for pair in zip(estimates, features, strict=True)]
        weights[f"{chain}{step}"] = fitted
    return weights


def _fit_judge(
    refiner: Refiner, copies: list[Copy], random: np.random.Generator, progress: Progress
) -> Array:
    """Tells points that reached a face from points that settled on something else."""
    judged, estimates, reached = [], [], []
    for grey, truth in tracked(copies, "Collecting mistakes", progress):
        start, chance = _as_detected(truth, random), random.random()
        if chance < 0.15:
            grey, truth = cv2.flip(grey, 0), truth.conj() + 1j * (len(grey) - 1)
        elif chance < 0.5:
            place = complex(*random.uniform(0, grey.shape[::-1]))
            start = place + (start - start.mean()) * random.uniform(0.3, 1.2)
        points = refiner.follow("points", grey, start)
        error = abs(points - truth).max() / abs(truth[2] - truth[0])
        if not _ON_TARGET < error < _OFF_TARGET:
            judged.append((grey, truth))
            estimates.append(points)
            reached.append([error <= _ON_TARGET])
    features = _describe_all(judged, estimates, FIT_FEATURES, "Fitting the check", progress)
    return _ridge(features, np.array(reached, np.float32))


def _describe_all(
    copies: list[Copy],
    estimates: list[Array],
    patches: StepFeatures,
    stage: str,
    progress: Progress,
) -> Array:
    pairs = zip(tracked(copies, stage, progress), estimates, strict=True)
    return np.array([describe(grey, points, patches) for (grey, _), points in pairs])


def _ridge(features: Array, targets: Array) -> Array:
    mean = features.mean(axis=0)
    centred = features - mean
    scatter = centred.T @ centred
    scatter[np.diag_indices_from(scatter)] += _RIDGE * len(features)
    slopes = np.linalg.solve(scatter, centred.T @ targets)
    return np.vstack([slopes, targets.mean(axis=0) - mean @ slopes], dtype=np.float32)


def _as_detected(truth: Array, random: np.random.Generator) -> Array:
    """Off in place, size and tilt, and more frontal than the face, as detectors' points are."""
    centre, across = truth.mean(), axis(truth)
    shape = FRONTAL + random.random() * ((truth - centre) / across - FRONTAL)
    turn = np.exp(complex(random.normal(0.04, 0.11), random.normal(0, 0.17)))
    rough: Array = centre + across * (
        0.09 * _noise(1, random) + turn * shape + 0.03 * _noise(3, random)
    )
    return rough


def _as_clicked(truth: Array, random: np.random.Generator) -> Array:
    return first_mouth(truth + axis(truth) * random.uniform(0.01, 0.11) * _noise(3, random))


def _noise(count: int, random: np.random.Generator) -> Array:
    return random.normal(size=2 * count).view(np.complex128)
