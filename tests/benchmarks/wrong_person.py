"""Real hard faces, and the ways in which a search could point at the wrong person."""

import math
from collections import defaultdict
from dataclasses import dataclass, replace
from functools import partial
from unittest import mock

import numpy as np
from scipy.spatial.distance import pdist

from analyst_app.base.arrays import best_first, unit
from analyst_app.faces.alignment import portrait
from analyst_app.recognition import protocols
from analyst_app.recognition.methods.embedding.method import EMBEDDING
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.recognition.probe import Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.workflows.loaded_models import load_models
from tests.benchmarks.measuring import home
from tests.benchmarks.peers import face_recognition
from tests.benchmarks.populations import (
    ADDED,
    GROUPS,
    REAL_SETS,
    Lab,
    changed,
    held_out_sets,
    in_light,
    photos,
    thinned,
    tuning_sets,
)

_DRAWS = 4
_CLOSEST_PAIRS = 0.005
_RECURRING_CELLS = (*((added, 300) for added in ADDED), *((added, 1000) for added in (1, 10, 100)))
_LIGHTS = {"good light": (0, 1), "night": (0, 0.15), "glare": (50, 0.15), "haze": (120, 0.25)}
"""The level of black, and the share of the contrast that is left."""


def _labs(options):
    for with_network in (True, False):
        with home(options.folder, with_network):
            print("With the test network" if with_network else "With no network")
            yield Lab()


def _rates(ranks):
    return " / ".join(f"{100 * np.mean(ranks <= k):.1f}" for k in (1, 10))


def stands_out(ranking):
    return bool(ranking.by_chance and ranking.by_chance.chances.min() < STANDS_OUT)


def real(options):
    for lab in _labs(options):
        for kind in REAL_SETS:
            print(kind, _rates(lab.own_ranks(photos("real/gallery"), photos("real/probes", kind))))


def print_false_leads(lab, sets, draws=_DRAWS, size=300):
    for name, strangers in sets.items():
        rates = []
        for added in ADDED:
            trials = lab.mixed(strangers, added, draws, size)
            rates.append(np.mean([each for t in trials for each in lab.search(*t, stands_out)]))
        print(f"{name}: {', '.join(f'{100 * rate:.1f}' for rate in rates)}")


def false_leads(options):
    """Percent of searches for a set's other people, with 1, 3 and 10 of the set enrolled."""
    for lab in _labs(options):
        print_false_leads(lab, tuning_sets() | held_out_sets())


def _false_lead_pairs(lab, strangers, added, size):
    """(probe, lead) of each search in which somebody stands out, and the number of searches."""
    pairs, searches = [], 0
    for ranker, probes in lab.mixed(strangers, added, _DRAWS, size):
        leads = zip(probes, lab.search(ranker, probes, _lead_rows), strict=True)
        pairs += [(face, lead) for (face, _), rows in leads for lead in ranker.gallery.faces(rows)]
        searches += len(probes)
    return pairs, searches


def _lead_rows(ranking):
    return [ranking.row_scores["fused"].argmax()] if stands_out(ranking) else []


def recurring(options):
    """The four groups' false leads, less those that dlib takes for one person twice."""
    with home(options.folder, True):
        lab = Lab()
    for group in GROUPS:
        strangers = photos(f"real/strangers_{group}")
        cells = {cell: _false_lead_pairs(lab, strangers, *cell) for cell in _RECURRING_CELLS}
        leads = (lead for pairs, _ in cells.values() for _, lead in pairs)
        faces = list(dict.fromkeys([*(face for face, _ in strangers), *leads]))
        np.save(saved := options.folder / "portraits.npy", [portrait(f, 160, 200) for f in faces])
        vectors = np.array(face_recognition(options, "describe", saved))
        # Its usual limit of 0.6 joins many strangers of one group, so each group sets its own.
        limit = np.quantile(pdist(vectors[: len(strangers)]), _CLOSEST_PAIRS)
        of = dict(zip(faces, vectors, strict=True))
        print(f"{group}, one person under {limit:.2f}")
        for (added, size), (pairs, count) in cells.items():
            apart = sum(math.dist(of[one], of[other]) > limit for one, other in pairs)
            print(f"  {added} among {size:,}: {len(pairs) / count:.1%} to {apart / count:.1%}")


def named_strangers(options):
    """False leads as the gallery grows, among people whose names are known, so that none recurs.

    The absent people are the hundred of LFW whom the network finds most like each group.
    """
    own = defaultdict(list)
    for name in ("lfw_gallery_1000", "lfw_strangers", "generic_large", "lfw_probes"):
        for face, person in photos(name):
            own[person].append((face, person))
    everybody = [each[0] for each in own.values()]
    with home(options.folder, True):
        lab = Lab()
    space = lab.ranker(everybody).preparer.matcher(EMBEDDING, Settings()).main
    for group in GROUPS:
        typical = space.encoder.encode([face for face, _ in photos(f"real/strangers_{group}")])
        alike = best_first(space.cosines(space.seen(typical).mean(0)), 100)
        for size in (300, 1000, 2300):
            leads = []
            for absent in alike.reshape(-1, 5).T:
                others = np.setdiff1d(np.arange(len(everybody)), absent)
                rows = np.random.default_rng(absent).choice(others, size, replace=False)
                probes = [each for row in absent for each in own[everybody[row][1]][:3]]
                leads += lab.search(lab.ranker([everybody[r] for r in rows]), probes, stands_out)
            print(f"Like {group}, among {size:,}: {sum(leads)} of {len(leads)}")


def bad_light(options):
    """Probes in a bad light among 1,000 people, and then beside ten strangers in that light."""
    gallery, strangers = photos("lfw_gallery_1000"), photos("lfw_strangers")
    for lab in _labs(options):
        for name, levels in _LIGHTS.items():
            probes, absent = (
                changed(partial(in_light, *levels), some)
                for some in (photos("lfw_probes")[::3], strangers)
            )
            mixed = gallery + absent[:10]
            alone, beside = (_rates(lab.own_ranks(some, probes)) for some in (gallery, mixed))
            leads = np.mean(lab.search(lab.ranker(mixed), absent[10:], stands_out))
            print(f"{name}: {alone}; beside them {beside}, with {leads:.1%} false leads")


def small_galleries(options):
    """The same among 60 news photos, where a few leaders are much of the spread."""
    sets = tuning_sets() | held_out_sets()
    names = (
        "black_women",
        "black_women, CCTV",
        "drawn: sunglasses",
        "london_turned",
        "yale_b_lighting",
    )
    for lab in _labs(options):
        print_false_leads(lab, {name: sets[name] for name in names}, draws=2, size=60)


def sampled(options):
    """What sampling costs: 1,000 news photos whole, and with samples of a quarter of them."""
    sets = tuning_sets() | held_out_sets()
    names = ("black_women", "east_asian_men", "indian_women, CCTV", "masked", "london_turned")
    with home(options.folder, True):
        lab = Lab()
    for most in (protocols.MOST_SAMPLED, 250):
        with mock.patch.object(protocols, "MOST_SAMPLED", most):
            print(f"Samples of at most {most:,}")
            print_false_leads(lab, {name: sets[name] for name in names}, draws=1, size=1000)
            leads = lab.search(
                lab.ranker(photos("lfw_gallery_1000")), photos("lfw_probes")[::3], stands_out
            )
            print(f"Somebody stands out for {np.mean(leads):.1%} of lfw_probes")


@dataclass(frozen=True)
class _Altered:
    """The test network with other outputs, as a stand-in for a network that errs differently."""

    network: object
    name: str
    matrix: object

    @property
    def fingerprint(self):
        return self.name

    def embed(self, crops):
        return unit(self.network.embed(crops)) @ self.matrix + np.float32(0.02)


def altered_networks(lab):
    ranker = lab.ranker(photos("real/gallery"))
    known = ranker.gallery.templates(ranker.preparer.matcher(EMBEDDING, Settings()).main.encoder)
    spreads, axes = np.linalg.eigh(np.cov(known.T))
    # The directions in which faces differ most are those of sex, age and origin.
    coarse = axes * np.where(np.arange(len(spreads)) >= len(spreads) - 12, 2.5, 1)
    return {"half as wide": np.eye(len(axes))[:, ::2], "led by broad traits": coarse}


def other_networks(options):
    with home(options.folder, True):
        models = load_models()
        for name, matrix in altered_networks(Lab(models)).items():
            print(name)
            network = _Altered(models.network, name, matrix.astype(np.float32))
            sets = {group: tuning_sets()[group] for group in (*GROUPS, "profile")}
            print_false_leads(Lab(replace(models, network=network)), sets, draws=2)


def pose(options):
    """Turned probes against London's frontal photos, with two turned strangers enrolled too."""
    turned, frontal = photos("london_turned"), photos("london_gallery")
    probes = thinned(turned, 136)
    for lab in _labs(options):
        rates = []
        for draw in range(8):
            added = [turned[i] for i in np.random.default_rng(draw).choice(len(turned), 2)]
            absent = {person for _, person in added}
            gallery, present = (
                [e for e in some if e[1] not in absent] for some in (frontal, probes)
            )
            rates.append(100 * np.mean(lab.own_ranks(gallery + added, present) == 1))
        clean = _rates(lab.own_ranks(frontal, probes))
        print(
            f"clean {clean}; rank 1 beside them {np.mean(rates):.1f}, worst draw {min(rates):.1f}"
        )


def aliases(options):
    """Fifty people, each under one name and then under four, with another photo for each name."""
    later, gallery = photos("lfw_probes"), photos("lfw_gallery_1000")
    probes = later[:150:3]
    others = [(face, f"{person} {n}") for n in (1, 2) for face, person in later[n:150:3]]
    known = {person for _, person in probes}
    others += [(face, f"{person} 3") for face, person in gallery if person in known]

    def true_lead(ranker, ranking):
        first = ranker.gallery.subjects[ranking.scores["fused"].argmax()]
        return stands_out(ranking) and first.split()[0] in known

    with home(options.folder, True):
        lab = Lab()
        for name, some in {"one name": gallery, "four names": gallery + others}.items():
            ranker = lab.ranker(some)
            print(f"{name}: {sum(lab.search(ranker, probes, partial(true_lead, ranker)))} of 50")


def views(options):
    """How often two views are kept apart: of one person, and of two."""
    sets = {name: photos(name)[:240] for name in ("lfw_probes", "cctv_probes")}
    sets["doorway"] = photos("real/probes", "doorway")
    for lab in _labs(options):
        fused = lab.ranker(photos("lfw_gallery_1000")).preparer.matcher(
            METHODS["fused"], Settings()
        )
        for name, some in sets.items():
            samples, apart = [Sample(face, lab.models) for face, _ in some], {True: [], False: []}
            for one in range(len(some)):
                for other in ((one + step) % len(some) for step in (1, 5, 41)):
                    kept = fused.agreeing([samples[one], samples[other]])
                    apart[some[one][1] == some[other][1]].append(len(kept) == 1)
            print(f"{name}: one person {np.mean(apart[True]):.1%}, two {np.mean(apart[False]):.1%}")
