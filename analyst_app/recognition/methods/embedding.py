"""`embedding`: a face network's cosine, against a gallery matched to the probe's quality."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import cv2
import numpy as np

from analyst_app.recognition.alignment import three_point, warp
from analyst_app.recognition.arrays import Array, Pixels, Rows, unit
from analyst_app.recognition.degrade import Camera
from analyst_app.recognition.face import Face
from analyst_app.recognition.matched_gallery import MatchedGallery
from analyst_app.recognition.matchers import once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings
from analyst_app.recognition.model import Network, NotApplicable, Toolkit
from analyst_app.recognition.quality import GOOD_RESOLUTION, resolution

LAYOUT = ((38.2946, 51.6963), (73.5318, 51.5014), (56.14, 92.285))
_SIZE = (112, 112)
_FILMED_ROWS = 1024
_FILMED_AT = (9.5, 11.5, 14.0)
"""Pixels between the eyes, for each copy of a face that a faulty camera makes."""
_ONLY_SMALL = Camera(10, blur=0.6)


def _crop(face: Face) -> Pixels:
    return warp(face.pixels, three_point(face.landmarks, LAYOUT), _SIZE)


def _embed(network: Network, faces: Sequence[Face]) -> Array:
    return unit(network.embed(np.stack([_crop(face) for face in faces])))


def _embed_filmed(network: Network, faces: Sequence[Face]) -> Array:
    """(faces, copies x width). A face's cameras follow from its pixels, so a search repeats."""
    crops = []
    for face in faces:
        rng = np.random.default_rng(zlib.crc32(face.grey.data))
        cameras = [*(Camera.random(rng, size) for size in _FILMED_AT), _ONLY_SMALL]
        for index, camera in enumerate(cameras):
            crop = _crop(camera.film(face, rng))
            crops.append(crop[:, ::-1] if index % 2 else crop)
    return unit(network.embed(np.stack(crops))).reshape(len(faces), -1)


def _encoders(toolkit: Toolkit) -> list[Encoder]:
    network = toolkit.network
    if network is None:
        raise NotApplicable("No face network is installed.")
    return [
        Encoder("embedding", network.fingerprint, partial(_embed, network)),
        Encoder(
            "bad footage",
            f"{network.fingerprint} {_FILMED_AT} {_ONLY_SMALL}",
            partial(_embed_filmed, network),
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


def _probe_embedding(network: Network, face: Face, poor: bool) -> Array:
    """Averaged with its mirror image and, when poor, with a copy that has less noise."""
    crops = [_crop(face)]
    if poor:
        native = Camera(GOOD_RESOLUTION).shrunk(face)
        quieter = cv2.fastNlMeansDenoisingColored(native.pixels, None, 4, 6, 3, 9)
        crops.append(_crop(replace(native, pixels=quieter)))
    both_ways = np.stack([view for crop in crops for view in (crop, crop[:, ::-1])])
    return unit(unit(network.embed(both_ways)).mean(0))


def _prepare(toolkit: Toolkit, cohort: Cohort, settings: Settings) -> Matcher:
    sharp, filmed = _encoders(toolkit)
    network = toolkit.network
    assert network is not None

    def match(face: Face, rows: Rows | None) -> Array:
        share = float(np.interp(resolution(face), (12, 16, GOOD_RESOLUTION), (0.92, 0.62, 0)))
        probe = _probe_embedding(network, face, poor=share > 0.5)
        scores: Array = cohort.templates(sharp, rows) @ probe
        if share and (matched := _matched_gallery(cohort, sharp, filmed)):
            scores += share * (matched.cosines(probe, rows) - scores)
        return scores

    return match


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    _prepare,
    encoders=_encoders,
)
