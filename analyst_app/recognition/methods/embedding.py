"""`embedding`: a face network's cosine, against a gallery matched to the probe's quality."""

import zlib
from collections.abc import Sequence
from functools import lru_cache, partial

import numpy as np

from analyst_app.recognition.alignment import three_point, warp
from analyst_app.recognition.arrays import Array, Pixels, Rows, unit
from analyst_app.recognition.degrade import Camera
from analyst_app.recognition.denoise import NOISE_FILTERS, SIZES, denoised
from analyst_app.recognition.face import Face
from analyst_app.recognition.local_metric import whitening
from analyst_app.recognition.matched_gallery import MatchedGallery
from analyst_app.recognition.matchers import by_cosine, once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings, sample
from analyst_app.recognition.model import Arrays, Network, NotApplicable, Toolkit
from analyst_app.recognition.quality import GOOD_RESOLUTION, resolution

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


def _network(toolkit: Toolkit) -> Network:
    if toolkit.network is None:
        raise NotApplicable("No face network is installed.")
    return toolkit.network


def _encoders(toolkit: Toolkit) -> list[Encoder]:
    network = _network(toolkit)
    return [
        Encoder("embedding", network.fingerprint, partial(_embed, network)),
        Encoder(
            "bad footage",
            f"{network.fingerprint} {toolkit.model.fingerprint(NOISE_FILTERS)}",
            partial(_embed_filmed, network, toolkit.model[NOISE_FILTERS]),
            most_rows=_FILMED_ROWS,
        ),
    ]


@once_per_cohort
def _matched_gallery(cohort: Cohort, sharp: Encoder, filmed: Encoder) -> MatchedGallery | None:
    """None if no filmed face is left in the gallery."""
    rows = np.flatnonzero(cohort.people[:_FILMED_ROWS] >= 0)
    if not len(rows):
        return None
    copies = cohort.templates(filmed)[rows].reshape(len(rows), len(_FILMED_AT) + 1, -1)
    return MatchedGallery.fit(cohort.templates(sharp), rows, copies[:, :-1], copies[:, -1])


def _probe_embedding(network: Network, filters: Arrays, face: Face) -> Array:
    """Averaged over its mirror image and, for a poor probe, a larger and a smaller crop."""
    faces = [face]
    if resolution(face) < SIZES[1]:
        # Enlarged footage goes back to about its own size, at which the filters know its faults.
        own_size = min(max(1.7 * resolution(face), _FILMED_AT[-1]), SIZES[1])
        face = denoised(Camera(own_size).shrunk(face), filters)
        faces = [face, *(face.remarked(zoom) for zoom in (0.94, 1.06))]
    return unit(_embed_alternately(network, [face, *faces]).mean(0))


def _evened(cohort: Cohort, encoder: Encoder) -> tuple[Array, Array]:
    """Axes and a centre that play down a little what many of the gallery's faces share."""
    known = cohort.templates(encoder, sample(cohort, _MOST_SAMPLED))
    count, width = known.shape
    # Both fade to the plain cosine in a gallery too small to tell.
    centre = known.sum(0) / (count + 30)
    scatter = (known - centre).T @ (known - centre)
    return whitening(scatter, 0.3 + width / count, power=0.15).T, centre


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    sharp, filmed = _encoders(toolkit)
    embed = lru_cache(8)(partial(_probe_embedding, _network(toolkit), toolkit.model[NOISE_FILTERS]))
    plain = by_cosine(cohort, sharp, *_evened(cohort, sharp), embed)

    def match(face: Face, rows: Rows | None) -> Array:
        share = float(np.interp(resolution(face), (12, 16, GOOD_RESOLUTION), (0.92, 0.62, 0)))
        scores = plain(face, rows)
        if share and (matched := _matched_gallery(cohort, sharp, filmed)):
            scores += share * (matched.cosines(embed(face), rows) - scores)
        return scores

    return match


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    _prepare,
    parts=(NOISE_FILTERS,),
    encoders=_encoders,
)
