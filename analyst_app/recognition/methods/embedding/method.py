"""`embedding`: a face network's cosine, against a gallery matched to the probe's quality."""

from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, unit
from analyst_app.base.memo import Memo
from analyst_app.faces.face import Face
from analyst_app.faces.quality import GOOD_RESOLUTION
from analyst_app.faces.simulation.decoys import decoys
from analyst_app.recognition.blends import BlendMatcher, Term
from analyst_app.recognition.matchers import CosineMatcher
from analyst_app.recognition.method import Method, Preparer
from analyst_app.recognition.methods.embedding import bad_footage, crops
from analyst_app.recognition.methods.embedding.bad_footage import MatchedGallery
from analyst_app.recognition.methods.embedding.denoise import NOISE_FILTERS
from analyst_app.recognition.models import Models, Network, NotApplicable
from analyst_app.recognition.probe import Sample, is_turned
from analyst_app.recognition.protocols import (
    Encoder,
    GalleryFaces,
    Settings,
    recipe,
    sample,
)
from analyst_app.recognition.subspaces import whitening

_WELL_TURNED = 0.85
_DECOY_BEND = 0.13


def _network(models: Models) -> Network:
    if models.network is None:
        raise NotApplicable("No face network is installed.")
    return models.network


def _encoders(models: Models) -> list[Encoder]:
    network = _network(models)
    fingerprint = recipe(1, network=network.fingerprint, layout=crops.LAYOUT, light=crops.EXPOSURE)
    sharp = Encoder("embedding", fingerprint, partial(crops.embed, network))
    return [sharp, bad_footage.filmed_encoder(network, models.generic)]


def _evened(gallery: GalleryFaces, encoder: Encoder) -> CosineMatcher:
    """The cosine, playing down a little what many of the gallery's faces share."""
    known = gallery.templates(encoder, sample(gallery))
    count, width = known.shape
    # Both fade to the plain cosine in a gallery too small to tell.
    centre = known.sum(0) / (count + 30)
    scatter = (known - centre).T @ (known - centre)
    return CosineMatcher(gallery, encoder, whitening(scatter, 0.3 + width / count, 0.15).T, centre)


class EmbeddingMatcher(BlendMatcher):
    def __init__(self, preparer: Preparer, settings: Settings) -> None:
        models = preparer.models
        # Not `preparer` itself, which holds this matcher: the cycle would keep each search's faces.
        self._fitted = preparer.over(preparer.reference).fitted
        self.network, self.filters = _network(models), models.generic[NOISE_FILTERS]
        sharp, self._filmed = _encoders(models)
        self.main = preparer.fitted(_evened, sharp).over(preparer.gallery)
        self._memo = Memo()

    @property
    def matched(self) -> MatchedGallery:
        """Fitted when the first poor probe needs it."""
        fitted = self._fitted(MatchedGallery, self.main.encoder, self._filmed)
        return self._memo.get(None, fitted.over, self.main.gallery)

    def terms(self, sample: Sample) -> list[Term]:
        embeddings = sample.memo.get("embeddings", self._embeddings, sample)
        share = float(np.interp(sample.resolution, (12, 16, GOOD_RESOLUTION), (0.88, 0.62, 0)))
        plain = Term(1 - share, self.main, embeddings)
        return [plain, Term(share, self.matched, embeddings)] if share else [plain]

    def decoy(self, sample: Sample, term: Term) -> Array:
        return sample.memo.get("decoy embedding", self._decoy, sample)

    def careful_template(self, face: Face) -> Array:
        return unit(crops.embed_aligned(self.network, face, crops.FRONTAL).mean(0))

    def _seen(self, sample: Sample) -> Face:
        if not sample.is_poor:
            return sample.face
        return sample.memo.get("cleaned", bad_footage.cleaned, sample, self.filters)

    def _embeddings(self, sample: Sample) -> Array:
        if sample.is_poor:  # Noise, not alignment, is what these differ by, so they are averaged.
            each = crops.embed_aligned(self.network, self._seen(sample), crops.SMALL)
            return unit(each.mean(0, keepdims=True))
        alignments = crops.TURNED if is_turned(sample.face, _WELL_TURNED) else crops.FRONTAL
        return crops.embed_aligned(self.network, sample.face, alignments)

    def _decoy(self, sample: Sample) -> Array:
        bent = decoys(self._seen(sample), _DECOY_BEND)
        return unit(crops.embed_alternately(self.network, bent).mean(0))


EMBEDDING = Method(
    "embedding",
    "A face network's similarity, with the gallery matched to the probe's quality.",
    EmbeddingMatcher,
    components=(NOISE_FILTERS,),
    encoders=_encoders,
)
