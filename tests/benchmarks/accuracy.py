"""Rank-1 and rank-10 on the reference lists, which nothing was fitted on."""

from dataclasses import replace
from functools import partial
from unittest import mock

import numpy as np

from analyst_app.base.arrays import unit
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.alignment import three_point, warp
from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition import ranking
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.methods.embedding.crops import LAYOUT
from analyst_app.recognition.methods.fused import rescoring
from analyst_app.recognition.protocols import Settings
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.validation.evaluation import evaluate, for_each
from analyst_app.workflows.validation.trial import Sources, Trial
from tests.benchmarks.measuring import command_cost, growth, home, listed, loaded

_SMALL = (
    ("yale_gallery", "yale_expression", None),
    ("yale_gallery", "yale_lighting", None),
    ("yale_b_gallery", "yale_b_lighting", None),
    ("orl_gallery", "orl_probes", None),
    ("london_gallery", "london_turned", None),
)
_AGAINST_256 = (("lfw_gallery_256", "lfw_probes", None), ("lfw_gallery_256", "cctv_probes", None))
_AGAINST_1000 = (
    ("lfw_gallery_1000", "lfw_probes", "lfw_strangers"),
    ("lfw_gallery_1000", "cctv_probes", "cctv_strangers"),
)
_AGAINST_2070 = (("lfw_gallery_2070", "cctv_probes", None),)
_CAMERAS = {
    "8 px": Camera(8, blur=0.5, noise=2, jpeg_quality=80),
    "12 px, grey and noisy": Camera(12, blur=0.6, grey=True, gain=0.7, noise=8, jpeg_quality=70),
    "12 px, aliased": Camera(12, aliased=True, noise=2, jpeg_quality=75),
    "16 px, 6 px smear": Camera(16, blur=0.5, smear=6, smear_angle=0.3, noise=2, jpeg_quality=75),
    "20 px, JPEG quality 10": Camera(20, blur=0.5, jpeg_quality=10),
    "30 px, out of focus": Camera(30, blur=2.5, noise=4, jpeg_quality=60),
}


def _table(protocols, singles):
    for gallery, probes, strangers in protocols:
        sources = Sources(
            listed(gallery), listed(probes), strangers=strangers and listed(strangers)
        )
        result = evaluate(Trial.load(sources), ["fused", *singles])
        rates = [f"{name} {_rates(each.ranks)}" for name, each in result.outcomes.items()]
        if result.leads:
            rates.append(f"false leads {result.leads.fpir:.1%}, true {result.leads.tpir:.1%}")
        print(f"{gallery} : {probes}: {', '.join(rates)}")


def _rates(ranks):
    ranks = np.asarray(ranks)
    return " / ".join(f"{100 * np.mean(ranks <= k):.1f}" for k in (1, 10))


def classical(options):
    with home(options.folder, False):
        _table(_SMALL + _AGAINST_256, ["gabor-subspace", "gabor"])
        _table(_AGAINST_1000 + _AGAINST_2070, [])


def network(options):
    with home(options.folder, True):
        _table(_SMALL + _AGAINST_256, [])
        _table(_AGAINST_1000 + _AGAINST_2070, [])


class _Lfw:
    """`lfw_gallery_1000`, to search with probes that are made here."""

    def __init__(self):
        self.gallery, self.probes = loaded("lfw_gallery_1000"), loaded("lfw_probes")
        subjects = [each.entry.subject for each in self.gallery]
        known = MemoryGallery([each.face for each in self.gallery], subjects)
        self.ranker = ranking.Ranker(load_models(), known)

    def rates(self, views_of, **options):
        def rank(probe):
            own = np.searchsorted(self.ranker.gallery.subjects, [probe.entry.subject])
            found = self.ranker.rank(views_of(probe), ["fused"], Settings(), **options)
            return found.places("fused", own)[0]

        return _rates(for_each(self.probes, rank, "", lambda *_: None))

    def plain(self, faces):
        """The network alone: one crop a face, and the cosine."""
        crops = [
            warp(face.pixels, three_point(face.landmarks, LAYOUT), (112, 112)) for face in faces
        ]
        return unit(self.ranker.models.network.embed(np.stack(crops)))


def _rng(probe):
    return np.random.default_rng(int(probe.origin.sha256[:8], 16))


def cameras(options):
    """Other simulated cameras, most with a fault beyond any that calibration uses."""
    with home(options.folder, True):
        lfw = _Lfw()
        known = lfw.plain([each.face for each in lfw.gallery])
        subjects = [each.entry.subject for each in lfw.gallery]
        own = [subjects.index(probe.entry.subject) for probe in lfw.probes]
        for name, camera in _CAMERAS.items():
            filmed = {p: replace(camera, click_error=0.4).film(p.face, _rng(p)) for p in lfw.probes}
            scores = lfw.plain(filmed.values()) @ known.T
            plain = (scores >= scores[np.arange(len(own)), own][:, None]).sum(1)
            ours = lfw.rates(lambda probe, filmed=filmed: [filmed[probe]])
            print(f"{name}: fused {ours}, plain {_rates(plain)}")


def _like_cctv_probes(rng):
    size, gain = rng.uniform(9.5, 10.5), rng.uniform(0.6, 1.1)
    return Camera(size, blur=0.6, gain=gain, noise=3, jpeg_quality=72, click_error=0.4)


_FRAMES = {
    "one camera, 10 px": _like_cctv_probes,
    "random cameras, 10 px": lambda rng: Camera.random(rng, rng.uniform(9.5, 10.5)),
    "random cameras, 8 to 16 px": lambda rng: Camera.random(rng, rng.uniform(8, 16)),
}


def frames(options):
    def filmed(camera_of, count, probe):
        rng, marks = _rng(probe), probe.face.landmarks
        # A camera's size is that of the face seen from the front; these are between the eyes.
        turn = marks.size / marks.eye_distance
        cameras = (camera_of(rng) for _ in range(count))
        return [
            replace(c, eye_distance=c.eye_distance * turn).film(probe.face, rng) for c in cameras
        ]

    with home(options.folder, True):
        lfw = _Lfw()
        lfw.probes = lfw.probes[::3]  # One photo a person: five frames cost six searches.
        for name, camera_of in _FRAMES.items():
            one, five = (lfw.rates(partial(filmed, camera_of, count)) for count in (1, 5))
            print(f"{name}: one frame {one}, five {five}")


def shortlist(options):
    """With no network, where `gabor` counts most."""
    with home(options.folder, False):
        lfw = _Lfw()
        for size in (rescoring.SHORTLIST, len(lfw.gallery)):
            with mock.patch.object(rescoring, "SHORTLIST", size):
                print(f"gabor rescores {size}: fused {lfw.rates(lambda probe: [probe.face])}")


def evaluation(options):
    """`evaluate` of the default methods, with 100 and 1,000 people, and 75 and 750 probes."""
    costs = []
    for size in (100, 1000):
        lists = {"lfw_gallery_1000": size, "lfw_probes": size * 3 // 4}
        for name, count in lists.items():
            write_face_list(options.folder / f"{name}.csv", read_source(listed(name))[:count])
        gallery, probes = (options.folder / f"{name}.csv" for name in lists)
        with home(options.folder, False):
            chosen = ("--methods", "fused,gabor-subspace,selected")
            costs.append(
                command_cost("evaluate", "--gallery", gallery, "--probes", probes, *chosen)
            )
    growth("evaluate", *costs)
