"""Automatic eyes: how near, how often found, how fast, and what they cost in rank."""

import math
import time
from dataclasses import replace

import numpy as np

from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.detection.cascade import Cascade
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.locate import Locator, cut_face
from tests.benchmarks.measuring import home, listed
from tests.support.locating import eye_error, in_large_photo


def photos(name):
    entries = read_source(listed(name))
    return [(entry.read().pixels, entry.landmarks, entry.subject) for entry in entries]


def locators():
    return Locator.load(), replace(Locator.load(), detector=Cascade())


def nearest(proposals, truth):
    return min((eye_error(each.landmarks, truth) for each in proposals), default=np.inf)


def is_found(proposals, truth):
    """By place and size, not by each eye: most lists' eyes are a detector's, and rough."""
    return any(
        math.dist(each.landmarks.eye_centre, truth.eye_centre) <= truth.size / 3
        and 2 / 3 <= each.landmarks.size / truth.size <= 3 / 2
        for each in proposals
    )


def pupils():
    gallery = photos("london_gallery")
    for locator in locators():
        errors = np.array([nearest(locator.find(pixels), truth) for pixels, truth, _ in gallery])
        print(
            f"london_gallery, {locator.detector.name}: within 0.10 {np.mean(errors <= 0.1):.1%}, "
            f"within 0.05 {np.mean(errors <= 0.05):.1%}, median {np.median(errors):.3f}"
        )


def finding():
    for name in ("lfw_probes", "london_turned", "orl_probes", "cctv_probes"):
        marked = photos(name)
        for locator in locators():
            found = [is_found(locator.find(pixels), truth) for pixels, truth, _ in marked]
            print(f"{name}, {locator.detector.name}: found {np.mean(found):.1%}")


def large():
    portraits, locator = photos("london_gallery")[::20], Locator.load()
    for width in (30, 100, 300, 1000, 3000):
        found = extra = seconds = 0
        for pixels, landmarks, _ in portraits:
            photo, truth = in_large_photo(pixels, landmarks, width)
            start = time.process_time()
            proposals = locator.find(photo)
            seconds += time.process_time() - start
            found += is_found(proposals, truth)
            extra += len(proposals) > 1
        print(
            f"24 megapixels, face {width} px wide: found {found} of {len(portraits)}, "
            f"{extra} with a second face, {seconds / len(portraits):.1f} s of CPU"
        )


def speed():
    gallery = photos("lfw_gallery_256")
    works = {
        f"find_subject, {each.detector.name}": lambda pixels, _, each=each: each.find_subject(
            pixels
        )
        for each in locators()
    }
    works["cut_face, eyes only"] = lambda pixels, at: cut_face(pixels, replace(at, mouth=None))
    for name, work in works.items():
        start = time.process_time()
        for pixels, landmarks, _ in gallery:
            work(pixels, landmarks)
        print(f"{name}: {(time.process_time() - start) / len(gallery) * 1000:.1f} ms of CPU")


def rank_one(models, gallery, probes):
    """`fused`. A probe whose person was not enrolled is a miss."""
    faces = [cut_face(pixels, landmarks) for pixels, landmarks, _ in gallery]
    known = MemoryGallery(faces, [subject for _, _, subject in gallery])
    ranker, hits = Ranker(models, known), 0
    for pixels, landmarks, subject in probes:
        ranking = ranker.rank([cut_face(pixels, landmarks)], (registry.FUSED,), Settings())
        best = ranking.people.ids[np.nanargmax(ranking.scores[registry.FUSED])]
        hits += known.subjects[best] == subject
    return hits / len(probes)


def model_sets():
    models = load_models()
    return {"no network": replace(models, network=None), "test network": models}


def enrolling(*names):
    marked, probes = map(photos, names)
    galleries = {"listed": marked}
    for locator in locators():
        outcomes = [(pixels, *locator.find_subject(pixels), who) for pixels, _, who in marked]
        galleries[locator.detector.name] = [
            (pixels, found.landmarks, who) for pixels, found, why, who in outcomes if not why
        ]
    for kind, models in model_sets().items():
        for points, gallery in galleries.items():
            print(
                f"{names[0]}, {kind}, {points} points ({len(marked) - len(gallery)} queued): "
                f"rank-1 {rank_one(models, gallery, probes):.1%}"
            )


def mouth():
    gallery, probes = photos("london_gallery"), photos("london_turned")
    eyes_only = [(pixels, replace(marks, mouth=None), who) for pixels, marks, who in probes]
    for points, given in (("listed", probes), ("proposed", eyes_only)):
        print(
            f"london_turned, {points} mouth: rank-1 {rank_one(load_models(), gallery, given):.1%}"
        )


def eyes(options):
    with home(options.folder, True):
        for part in (pupils, finding, large, speed, mouth):
            part()


def automatic(options):
    with home(options.folder, True):
        enrolling("orl_gallery", "orl_probes")
        enrolling("lfw_gallery_256", "lfw_probes")
