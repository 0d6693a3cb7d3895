"""`embedding`: a face network's cosine, against a gallery matched to the probe's quality."""

import zlib
from collections.abc import Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels, Rows, unit
from analyst_app.base.memo import Memo
from analyst_app.faces.alignment import three_point, warp
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer, SampleMatcher
from analyst_app.recognition.methods.embedding.denoise import NOISE_FILTERS, SIZES, denoised
from analyst_app.recognition.methods.embedding.matched_gallery import MatchedGallery
from analyst_app.recognition.models import Models, Network, NotApplicable
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Encoder, GalleryFaces, Settings, recipe, sample
from analyst_app.recognition.subspaces import whitening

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
    network, filters = _network(models), models.generic.fingerprint(NOISE_FILTERS)
    cameras = (_FILMED_AT, _ONLY_SMALL)
    return [
        Encoder(
            "embedding",
            recipe(1, network=network.fingerprint, layout=LAYOUT),
            partial(_embed, network),
        ),
        Encoder(
            "bad footage",
            recipe(1, network=network.fingerprint, layout=LAYOUT, filters=filters, cameras=cameras),
            partial(_embed_filmed, network, models.generic[NOISE_FILTERS]),
            calibration_size=_FILMED_ROWS,
        ),
    ]


def _matched_gallery(
    gallery: GalleryFaces, sharp: Encoder, filmed: Encoder
) -> MatchedGallery | None:
    """None if no filmed face is left in the gallery."""
    rows = np.flatnonzero(gallery.people[:_FILMED_ROWS] >= 0)
    if not len(rows):
        return None
    copies = gallery.templates(filmed)[rows].reshape(len(rows), len(_FILMED_AT) + 1, -1)
    return MatchedGallery.fit(gallery, sharp, rows, copies[:, :-1], copies[:, -1])


def _probe_embedding(network: Network, filters: Arrays, sample: Sample) -> Array:
    """Averaged over its mirror image and, for a poor probe, a larger and a smaller crop."""
    face = sample.face
    faces = [face]
    if sample.resolution < SIZES[1]:
        # Enlarged footage goes back to about its own size, at which the filters know its faults.
        own_size = min(max(1.7 * sample.resolution, _FILMED_AT[-1]), SIZES[1])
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


class EmbeddingMatcher(SampleMatcher):
    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        models, self.gallery = preparer.models, preparer.gallery
        self.network, self.filters = _network(models), models.generic[NOISE_FILTERS]
        sharp, self._filmed = _encoders(models)
        self.plain = CosineMatcher(self.gallery, sharp, *_evened(self.gallery, sharp))
        self._memo = Memo()

    @property
    def matched(self) -> MatchedGallery | None:
        """Fitted when the first poor probe needs it."""
        encoders = (self.plain.encoder, self._filmed)
        return self._memo.get(encoders, _matched_gallery, self.gallery, *encoders)

    def score_sample(self, sample: Sample, rows: Rows | None = None) -> Array:
        embedding = _probe_embedding(self.network, self.filters, sample)
        share = float(np.interp(sample.resolution, (12, 16, GOOD_RESOLUTION), (0.92, 0.62, 0)))
        scores = self.plain.cosines(self.plain.direction(embedding), rows)
        if share and self.matched:
            scores += share * (self.matched.cosines(embedding, rows) - scores)
        return scores


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    EmbeddingMatcher,
    components=(NOISE_FILTERS,),
    encoders=_encoders,
)
