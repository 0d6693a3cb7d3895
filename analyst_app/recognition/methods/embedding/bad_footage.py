"""A gallery's embeddings, brought down to the quality of bad footage.

A network sees bad footage as a different kind of face. So a sample of the gallery's faces is filmed
by simulated cameras, and a linear map is fitted from each one's embedding to those of its copies.
A poor probe is compared with the mapped gallery, discounting the directions that the cameras
disturb. All this is learned from the user's gallery, so it suits any network.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays, unit
from analyst_app.faces.face import Face
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.methods.embedding import crops
from analyst_app.recognition.methods.embedding.denoise import NOISE_FILTERS, SIZES, denoised
from analyst_app.recognition.models import GenericModel, Network
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces, recipe, sample
from analyst_app.recognition.subspaces import whitening

CALIBRATION_SIZE = 1536
"""Faces, with two copies each: for as many passes, more faces teach more than more copies."""
_SMALLEST_PROBE = 14.0
_ONLY_SMALL = Camera(13, blur=0.6)
_RIDGE = 3.0


def cleaned(probe: Sample, filters: Arrays) -> Face:
    """Enlarged footage goes back to about its own size, at which the filters know its faults."""
    own_size = min(max(1.7 * probe.resolution, _SMALLEST_PROBE), SIZES[1])
    return denoised([Camera(own_size).shrunk(probe.steadied).trimmed()], filters)[0]


def filmed_encoder(network: Network, generic: GenericModel) -> Encoder:
    filters = generic.fingerprint(NOISE_FILTERS)
    return Encoder(
        "bad footage",
        recipe(3, network=network.fingerprint, filters=filters, light=crops.EXPOSURE),
        partial(_embed_filmed, network, generic[NOISE_FILTERS]),
        calibration_size=CALIBRATION_SIZE,
    )


def small_encoder(network: Network) -> Encoder:
    """A face's own small copy knows a little that no map can. Only the leaders get one."""
    fingerprint = recipe(1, network=network.fingerprint, camera=_ONLY_SMALL)
    return Encoder("small", fingerprint, partial(_embed_small, network), stored=False)


def _embed_filmed(network: Network, filters: Arrays, faces: Sequence[Face]) -> Array:
    """(faces, copies x width). A face's cameras follow from its pixels, so a search repeats."""
    copies = []
    for face in faces:
        rng, near = np.random.default_rng(face.key), face.trimmed()
        copies += [camera.film(near, rng) for camera in _cameras(rng)]
    return crops.embed_alternately(network, denoised(copies, filters)).reshape(len(faces), -1)


def _cameras(rng: np.random.Generator) -> tuple[Camera, Camera]:
    """One with any faults, and one that is mainly small."""
    faulty, other = (Camera.random(rng, rng.uniform(9.5, most)) for most in (14, 12))
    quality, noise = max(other.jpeg_quality, 50), 0.7 * other.noise
    return faulty, replace(
        other, smear=0, aliased=False, noise=noise, jpeg_quality=quality, click_error=0.2
    )


def _embed_small(network: Network, faces: Sequence[Face]) -> Array:
    small = [_ONLY_SMALL.film(face.trimmed(), np.random.default_rng(0)) for face in faces]
    return crops.embed(network, small, crops.MIRRORED)


class MatchedGallery(CosineMatcher):
    """The mapped gallery is never built: the probe is taken back through the map instead."""

    def __init__(self, gallery: GalleryFaces, sharp: Encoder, filmed: Encoder) -> None:
        rows = sample(gallery, CALIBRATION_SIZE)
        known = gallery.templates(sharp, rows)
        width = known.shape[1]
        copies = gallery.templates(filmed, rows).reshape(len(rows), -1, width)
        centre, self.probe_centre = _mean(known), _mean(copies.mean(1))
        known, copies = known - centre, copies - self.probe_centre
        typical = copies.mean(1)
        # Ridge regression, which falls back on a plain fade where the gallery shows nothing.
        ridge = _RIDGE * np.eye(width, dtype=np.float32)
        fade = max(float(np.vdot(known, typical) / np.vdot(known, known)), 0.05)
        mapping = np.linalg.solve(known.T @ known + ridge, known.T @ typical + fade * ridge)
        misses = (copies - (known @ mapping)[:, None]).reshape(-1, width)
        self.whiten = whitening(misses.T @ misses / len(misses), 0.2 + width / len(misses))
        super().__init__(gallery, sharp, (mapping @ self.whiten).T, centre)

    def direction(self, templates: Array) -> Array:
        return unit((templates - self.probe_centre) @ self.whiten)


def _mean(vectors: Array) -> Array:
    """Pulled a little towards zero, or a gallery of one face would be centred away."""
    mean: Array = vectors.sum(0) / (len(vectors) + 1)
    return mean
