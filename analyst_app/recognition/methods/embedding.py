"""`embedding`: a face network's cosine, with the gallery brought down to a poor probe's quality.

A network sees bad footage as a different kind of face. So the gallery's first faces are filmed by
simulated cameras, and a linear map is fitted from each one's own embedding to those of its copies.
A poor probe is compared with the mapped gallery, discounting the directions that the cameras
disturb. All this is learned from the user's gallery, so it suits any network.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import cv2
import numpy as np

from analyst_app.recognition.alignment import three_point, warp
from analyst_app.recognition.arrays import Array, Pixels, Rows, unit
from analyst_app.recognition.degrade import Camera
from analyst_app.recognition.face import Face
from analyst_app.recognition.local_metric import whitening
from analyst_app.recognition.matchers import once_per_cohort
from analyst_app.recognition.method import Cohort, Encoder, Matcher, Method, Settings
from analyst_app.recognition.model import Network, NotApplicable, Toolkit
from analyst_app.recognition.quality import GOOD_RESOLUTION, resolution

LAYOUT = ((38.2946, 51.6963), (73.5318, 51.5014), (56.14, 92.285))
_SIZE = (112, 112)
_FILMED_ROWS = 1024
_FILMED_AT = (9.5, 11.5, 14.0)
"""Pixels between the eyes, for each copy of a face."""
_RIDGE = 1.0
_BLOCK = 8192


def _crop(face: Face) -> Pixels:
    return warp(face.pixels, three_point(face.landmarks, LAYOUT), _SIZE)


def _embed(network: Network, faces: Sequence[Face]) -> Array:
    return unit(network.embed(np.stack([_crop(face) for face in faces])))


def _embed_filmed(network: Network, faces: Sequence[Face]) -> Array:
    """(faces, copies x width). A face's cameras follow from its pixels, so a search repeats."""
    crops = []
    for face in faces:
        rng = np.random.default_rng(zlib.crc32(face.grey.data))
        for index, eye_distance in enumerate(_FILMED_AT):
            crop = _crop(Camera.random(rng, eye_distance).film(face, rng))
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
            network.fingerprint,
            partial(_embed_filmed, network),
            most_rows=_FILMED_ROWS,
        ),
    ]


@dataclass(frozen=True, eq=False)
class _Footage:
    """How a network's view of this gallery changes on bad footage. Both maps end whitened."""

    gallery_mean: Array
    from_gallery: Array
    probe_mean: Array
    from_probe: Array

    @classmethod
    def fit(cls, sharp: Array, filmed: Array) -> "_Footage":
        """From (faces, width) embeddings and their (faces, copies, width) filmed copies."""
        count, width = sharp.shape
        # Means are pulled towards zero, or a gallery of one face would be centred away.
        gallery_mean, probe_mean = (each.sum(0) / (count + 1) for each in (sharp, filmed.mean(1)))
        sharp, filmed = sharp - gallery_mean, filmed - probe_mean
        # Ridge regression, which falls back on a plain fade where the gallery shows nothing.
        identity = np.eye(width, dtype=np.float32)
        fade = max(float(np.vdot(sharp, filmed.mean(1)) / np.vdot(sharp, sharp)), 0.05)
        mapping = np.linalg.solve(
            sharp.T @ sharp + _RIDGE * identity, sharp.T @ filmed.mean(1) + _RIDGE * fade * identity
        )
        misses = (filmed - (sharp @ mapping)[:, None]).reshape(-1, width)
        whiten = whitening(misses.T @ misses, 0.2 + width / len(misses))
        return cls(gallery_mean, mapping @ whiten, probe_mean, whiten)


@once_per_cohort
def _calibrated(cohort: Cohort, sharp: Encoder, filmed: Encoder) -> tuple[_Footage, Array] | None:
    """The maps, and the mapped length of every row. None if no filmed face is left."""
    rows = np.flatnonzero(cohort.people[:_FILMED_ROWS] >= 0)
    if not len(rows):
        return None
    everyone = cohort.templates(sharp)
    copies = cohort.templates(filmed)[rows].reshape(len(rows), len(_FILMED_AT), -1)
    footage = _Footage.fit(everyone[rows], copies)
    lengths = [
        np.linalg.norm((block - footage.gallery_mean) @ footage.from_gallery, axis=1)
        for block in np.split(everyone, range(_BLOCK, len(everyone), _BLOCK))
    ]
    return footage, np.concatenate(lengths) + 1e-9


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
        probe, templates = (
            _probe_embedding(network, face, share > 0.5),
            cohort.templates(sharp, rows),
        )
        plain: Array = templates @ probe
        calibrated = _calibrated(cohort, sharp, filmed) if share else None
        if calibrated is None:
            return plain
        footage, lengths = calibrated
        axis = footage.from_gallery @ unit((probe - footage.probe_mean) @ footage.from_probe)
        matched = templates @ axis - footage.gallery_mean @ axis
        blended: Array = share * matched / (lengths if rows is None else lengths[rows])
        return blended + (1 - share) * plain

    return match


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    _prepare,
    encoders=_encoders,
)
