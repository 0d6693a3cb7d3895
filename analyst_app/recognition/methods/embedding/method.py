"""`embedding`: a face network's cosine, against a gallery matched to the probe's quality."""

import zlib
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels, Rows, unit
from analyst_app.faces.alignment import three_point, warp
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.matchers import by_cosine, once_per_cohort
from analyst_app.recognition.methods.embedding.denoise import NOISE_FILTERS, SIZES, denoised
from analyst_app.recognition.methods.embedding.matched_gallery import MatchedGallery
from analyst_app.recognition.methods.gabor_subspace.local_metric import whitening
from analyst_app.recognition.models import Models, Network, NotApplicable
from analyst_app.recognition.protocols import (
    Encoder,
    GalleryFaces,
    Matcher,
    Method,
    Settings,
    sample,
)

LAYOUT = ((38.2946, 51.6963), (73.5318, 51.5014), (56.14, 92.285))
_SIZE = (112, 112)
_MOST_SAMPLED = 5000
_FILMED_ROWS = 1024
_FILMED_AT = (9.5, 11.5, 14.0)
"""Pixels between the eyes, for each copy of a face that a faulty camera makes."""
_ONLY_SMALL = Camera(10, blur=0.6)


def _crop(face: Face) -> Pixels:
    return warp(face.pixels, three_point(face.landmarks, LAYOUT), _SIZE)


def _embed(network: Network, faces: Sequence[Face]) -> Array:
    return unit(network.embed(np.stack([_crop(face) for face in faces])))


def _embed_alternately(network: Network, faces: Sequence[Face]) -> Array:
    """Every second face is mirrored, which costs nothing and varies the network's errors."""
    crops = [_crop(face)[:, :: -1 if index % 2 else 1] for index, face in enumerate(faces)]
    return unit(network.embed(np.stack(crops)))


def _embed_filmed(network: Network, filters: Arrays, faces: Sequence[Face]) -> Array:
    """(faces, copies x width). A face's cameras follow from its pixels, so a search repeats."""
    rows = []
    for face in faces:
        rng = np.random.default_rng(zlib.crc32(face.grey.data))
        copies = [
            denoised(Camera.random(rng, size).film(face, rng), filters) for size in _FILMED_AT
        ]
        rows.append(_embed_alternately(network, [*copies, _ONLY_SMALL.film(face, rng)]).ravel())
    return np.stack(rows)


def _network(models: Models) -> Network:
    if models.network is None:
        raise NotApplicable("No face network is installed.")
    return models.network


def _encoders(models: Models) -> list[Encoder]:
    network = _network(models)
    return [
        Encoder("embedding", network.fingerprint, partial(_embed, network)),
        Encoder(
            "bad footage",
            f"{network.fingerprint} {models.generic.fingerprint(NOISE_FILTERS)}",
            partial(_embed_filmed, network, models.generic[NOISE_FILTERS]),
            calibration_size=_FILMED_ROWS,
        ),
    ]


@once_per_cohort
def _matched_gallery(
    gallery: GalleryFaces, sharp: Encoder, filmed: Encoder
) -> MatchedGallery | None:
    """None if no filmed face is left in the gallery."""
    rows = np.flatnonzero(gallery.people[:_FILMED_ROWS] >= 0)
    if not len(rows):
        return None
    copies = gallery.templates(filmed)[rows].reshape(len(rows), len(_FILMED_AT) + 1, -1)
    return MatchedGallery.fit(gallery.templates(sharp), rows, copies[:, :-1], copies[:, -1])


def _probe_embedding(network: Network, filters: Arrays, face: Face) -> Array:
    """Averaged over its mirror image and, for a poor probe, a larger and a smaller crop."""
    faces = [face]
    if resolution(face) < SIZES[1]:
        # Enlarged footage goes back to about its own size, at which the filters know its faults.
        own_size = min(max(1.7 * resolution(face), _FILMED_AT[-1]), SIZES[1])
        face = denoised(Camera(own_size).shrunk(face), filters)
        faces = [face, *(face.remarked(zoom) for zoom in (0.94, 1.06))]
    return unit(_embed_alternately(network, [face, *faces]).mean(0))


def _evened(gallery: GalleryFaces, encoder: Encoder) -> tuple[Array, Array]:
    """Axes and a centre that play down a little what many of the gallery's faces share."""
    known = gallery.templates(encoder, sample(gallery, _MOST_SAMPLED))
    count, width = known.shape
    # Both fade to the plain cosine in a gallery too small to tell.
    centre = known.sum(0) / (count + 30)
    scatter = (known - centre).T @ (known - centre)
    return whitening(scatter, 0.3 + width / count, power=0.15).T, centre


def _prepare(models: Models, gallery: GalleryFaces, settings: Settings) -> Matcher:
    sharp, filmed = _encoders(models)
    embed = lru_cache(8)(partial(_probe_embedding, _network(models), models.generic[NOISE_FILTERS]))
    plain = by_cosine(gallery, sharp, *_evened(gallery, sharp), embed)

    def match(face: Face, rows: Rows | None) -> Array:
        share = float(np.interp(resolution(face), (12, 16, GOOD_RESOLUTION), (0.92, 0.62, 0)))
        scores = plain(face, rows)
        if share and (matched := _matched_gallery(gallery, sharp, filmed)):
            scores += share * (matched.cosines(embed(face), rows) - scores)
        return scores

    return match


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    _prepare,
    components=(NOISE_FILTERS,),
    encoders=_encoders,
)
