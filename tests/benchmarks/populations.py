"""Galleries of news photos with a few people of another kind, and searches among them."""

from dataclasses import replace
from functools import cache, partial

import cv2
import numpy as np

from analyst_app.faces.covering import LAYOUT, framed
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.validation.evaluation import for_each
from tests.benchmarks.measuring import loaded

GROUPS = ("black_women", "east_asian_men", "indian_women", "white_men")
REAL_SETS = ("doorway", "above", "aged", "masked", "profile")
ADDED = (1, 3, 10)


@cache
def photos(name, kind=None):
    """(face, person) for each row of a list, or of one of its sets."""
    rows = (
        loaded(name)
        if kind is None
        else [e for e in loaded(name) if e.entry.details["set"] == kind]
    )
    return [(each.face, each.entry.subject) for each in rows]


def thinned(some, most):
    return (
        some
        if len(some) <= most
        else [some[i] for i in np.linspace(0, len(some) - 1, most, dtype=int)]
    )


def like_cctv(face):
    rng, marks = np.random.default_rng(face.key), face.landmarks
    size = rng.uniform(9.5, 10.5) * marks.size / marks.eye_distance
    camera = Camera(
        size, 0.6, gain=rng.uniform(0.6, 1.1), noise=3, jpeg_quality=72, click_error=0.4
    )
    return camera.film(face, rng)


def in_light(black, gain, face):
    dimmed = replace(face, pixels=(black + gain * face.pixels).round().astype(np.uint8))
    camera = Camera(20, 0.5, noise=1.5, jpeg_quality=85, click_error=0.4)
    return camera.film(dimmed, np.random.default_rng(face.key))


def drawn_on(kind, face):
    """With one and the same mask or pair of sunglasses, or a corner of the background instead."""
    picture = framed(face)
    if kind == "mask":
        outline = np.array([(38, 90), (80, 82), (122, 90), (116, 120), (80, 142), (44, 120)])
        cv2.fillPoly(picture, [outline], (150, 190, 230))
    elif kind == "sunglasses":
        for x in (62, 98):
            cv2.ellipse(picture, (x, 73), (16, 12), 0, 0, 360, (15, 15, 15), -1)
    else:
        picture = cv2.resize(picture[:54, :54], picture.shape[:2])
    return Face(picture, Landmarks(*LAYOUT))


def changed(change, some):
    return [(change(face), person) for face, person in some]


@cache
def generic_pairs():
    """(gallery, probes): each generic person's first photo, and their second."""
    first, second = {}, {}
    for face, person in photos("generic_large"):
        (second if person in first else first).setdefault(person, face)
    return tuple([(face, person) for person, face in each.items()] for each in (first, second))


@cache
def tuning_sets():
    """Sets of strangers on which constants may be chosen: faces/real and the generic lists."""
    sets = {name: photos(f"real/strangers_{name}") for name in GROUPS}
    sets |= {f"{name}, CCTV": changed(like_cctv, sets[name][:100]) for name in GROUPS}
    sets |= {kind: thinned(photos("real/probes", kind), 120) for kind in REAL_SETS}
    sets["Yale B, generic"] = thinned(photos("yale_b_generic"), 120)
    for number, kind in enumerate(("mask", "sunglasses", "no face")):
        some = generic_pairs()[0][700 + 80 * number :][:80]
        sets[f"drawn: {kind}"] = changed(partial(drawn_on, kind), some)
    return sets


@cache
def held_out_sets():
    names = ("london_turned", "london_gallery", "orl_probes", "yale_expression", "yale_b_lighting")
    return {name: thinned(photos(name), 120) for name in (*names, "cctv_strangers")}


class Lab:
    """Searches in many galleries of the same faces, making each template only once."""

    def __init__(self, models=None):
        self.models = models or load_models()
        self._templates, self._samples = {}, {}

    def ranker(self, gallery):
        lab = self

        class Shared(MemoryGallery):
            def load(self, encoders, progress):
                super().load([lab._remembering(each) for each in encoders], progress)

            def templates(self, encoder, rows=None):
                return super().templates(lab._remembering(encoder), rows)

        return Ranker(self.models, Shared(*zip(*gallery, strict=True)))

    def search(self, ranker, probes, then=lambda ranking: ranking):
        """`then` of each probe's ranking."""

        def one(probe):
            if probe[0] not in self._samples:
                self._samples[probe[0]] = Sample(probe[0], self.models)
            return then(ranker.rank([self._samples[probe[0]]], ["fused"], Settings()))

        return for_each(probes, one, "", lambda *_: None)

    def own_ranks(self, gallery, probes):
        ranker = self.ranker(gallery)
        scores = np.array(self.search(ranker, probes, lambda ranking: ranking.scores["fused"]))
        own = np.searchsorted(ranker.gallery.subjects, [person for _, person in probes])
        return (scores >= scores[np.arange(len(own)), own][:, None]).sum(1)

    def mixed(self, strangers, added, draws, size=300):
        """(ranker, probes): `size` news photos with `added` of the strangers, and the others."""
        news, people = photos("lfw_gallery_1000"), sorted({person for _, person in strangers})
        for draw in range(draws):
            rng = np.random.default_rng([draw, added])
            chosen = rng.choice(people, min(added, len(people) // 2), replace=False).tolist()
            own = ([each for each in strangers if each[1] == person] for person in chosen)
            gallery = [news[i] for i in rng.choice(len(news), size, replace=False)]
            gallery += [each[rng.integers(len(each))] for each in own]
            yield self.ranker(gallery), [each for each in strangers if each[1] not in chosen]

    def _remembering(self, encoder):
        if isinstance(encoder.encode, partial) and encoder.encode.func == self._encode:
            return encoder
        return replace(encoder, encode=partial(self._encode, encoder))

    def _encode(self, encoder, faces):
        kept = self._templates.setdefault(encoder, {})
        if missing := [face for face in faces if face not in kept]:
            kept.update(zip(missing, encoder.encode(missing), strict=True))
        return np.stack([kept[face] for face in faces])
