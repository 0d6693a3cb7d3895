"""Derive the constants of `recognition/tuning.py` again, with the test network and with none.

Only the generic lists and faces/real are used. The weights of the checks are those, on a coarse
grid, that leave the fewest false leads beside a fixed share of true ones.
"""

from collections import Counter
from dataclasses import replace
from itertools import product
from unittest import mock

import numpy as np

from analyst_app.recognition import tuning
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.recognition.probe import POOR_RESOLUTION, Sample
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.registry import METHODS
from analyst_app.recognition.tuning import Graded
from tests.benchmarks.measuring import home
from tests.benchmarks.populations import (
    ADDED,
    REAL_SETS,
    Lab,
    changed,
    generic_pairs,
    like_cctv,
    photos,
    tuning_sets,
)

_SHARES = (0.04, 0.07, 0.1, 0.15, 0.22, 0.28)
"""No higher: the real sets each share a camera, which flatters texture. Refitted on half of the
generic people, it lost four points on the other half at 0.38."""
_WEIGHTS = {
    "network_loss": (0, 0.3, 0.5, 0.7),
    "texture_loss": (0.3, 0.5, 0.8, 1.2, 1.6, 2.2),
    "hub_share": (0.2, 0.4, 0.6, 0.8),
    "foreignness": (0, 0.4, 0.7),
}
_STUDIO_MARGIN = 0.8
"""On the bar for clear probes with no network. No set here is a small studio's, and those gave
the most false leads."""
_DRAWS = 4
_MATED = ("poor probes", "good probes")
_TOLD_APART = {True: (0.9, 0.99), False: (0.8, 0.9)}
"""How many poor views of two people, and good ones, to notice. More would part one's own."""
_TRUE_LEADS = {True: (0.32, 0.89), False: (0.06, 0.35)}
"""What the checks must leave of poor probes and of good ones, with a network and without.

The constants then minimise false leads. A limit on those could not serve instead: the strangers'
sets have no identities, and some of their people recur or are among the news photos.
"""


def constants(options):
    for with_network, floors in _TRUE_LEADS.items():
        with home(options.folder, with_network):
            lab = Lab()
            start = tuning.WITH_NETWORK if with_network else tuning.WITHOUT_NETWORK
            if with_network:
                start = replace(start, texture_share=texture_share(lab, start))
            start = replace(start, agreement=agreement(lab, _TOLD_APART[with_network]))
            found = checks(doubtful_searches(lab), start, floors)
            margin = 0 if with_network else _STUDIO_MARGIN
            print(replace(found, bar=Graded(found.bar.poor, round(found.bar.good + margin, 2))))


def texture_share(lab, start):
    """By the mean logarithm of the rank, which moves more smoothly than the share at rank 1."""
    doorway, *good = (photos("real/probes", kind) for kind in REAL_SETS)
    sets, costs = (doorway, changed(like_cctv, photos("real/probes", "aged")), *good), {}
    for share in _SHARES:
        tried = replace(start, texture_share=Graded(share, share))
        with mock.patch.object(tuning, "WITH_NETWORK", tried):
            each = [np.log2(lab.own_ranks(photos("real/gallery"), some)).mean() for some in sets]
        poor, clear = costs[share] = (np.mean(each[:2]), np.mean(each[2:]))
        print(f"texture share {share}: mean log2 rank {poor:.3f} poor, {clear:.3f} good")
    return Graded(*(min(costs, key=lambda share: costs[share][end]) for end in (0, 1)))


def agreement(lab, shares):
    """The likeness under which these shares of pairs of different people fall."""
    fused = lab.ranker(photos("real/gallery")[:1000]).preparer.matcher(METHODS["fused"], Settings())
    good = generic_pairs()[1][:200]
    ends = []
    for some, share in zip((changed(like_cctv, good), good), shares, strict=True):
        likeness = fused.agreement.likeness([Sample(face, lab.models) for face, _ in some])
        ends.append(round(float(np.quantile(likeness[np.triu_indices(len(some), 1)], share)), 1))
    return Graded(*ends)


def doubtful_searches(lab):
    """((set, is poor, evidence) of each search that stands out unchecked, searches by set)."""
    kept, counts = [], Counter()

    def evidence(ranking):
        scanned = ranking.people.best(ranking.fused.scanner.scores(ranking.probe))
        if scanned.max() < scanned.mean() + 3.5 * scanned.std():
            return None
        if (found := ranking.by_chance) is None:
            return None
        standard = found.evidence[0, 0]
        score = found.non_mated.mean + standard * found.non_mated.deviation
        if found.non_mated.chance(score) >= STANDS_OUT:
            return None
        return ranking.scores["fused"].argmax(), ranking.probe.resolution, found.evidence[0]

    def keep(key, searches):
        counts[key] += len(searches)
        kept.extend((key, each[1] < POOR_RESOLUTION, each[2]) for each in searches if each)

    for name, strangers in tuning_sets().items():
        for added in ADDED:
            for ranker, probes in lab.mixed(strangers, added, _DRAWS):
                keep((name, added), lab.search(ranker, probes, evidence))
    gallery, probes = generic_pairs()
    ranker = lab.ranker(gallery[:400] + photos("real/gallery")[:600])
    for kind, some in zip(_MATED, (changed(like_cctv, probes[:400]), probes[:400]), strict=True):
        own = np.searchsorted(ranker.gallery.subjects, [person for _, person in some])
        found = zip(lab.search(ranker, some, evidence), own, strict=True)
        keep(kind, [each if each and each[0] == person else None for each, person in found])
    return kept, counts


def _tried(evidence, true, needed, weights):
    """(false leads, weights, bar), at the highest bar that leaves the true leads needed."""
    checked = evidence[:, 0] - evidence[:, 1:] @ weights
    bar = float(np.sort(checked[true])[::-1][:needed][-1].round(2))
    return np.count_nonzero(checked[~true] >= bar), weights, bar


def checks(searches, start, floors):
    kept, counts = searches
    ends = []
    for poor, mated, floor in zip((True, False), _MATED, floors, strict=True):
        keys, evidence = zip(*((key, each) for key, end, each in kept if end == poor), strict=True)
        evidence, true = np.array(evidence), np.array([key == mated for key in keys])
        needed = int(floor * counts[mated])
        grid = product(*_WEIGHTS.values())
        _, weights, bar = min(_tried(evidence, true, needed, each) for each in grid)
        checked = evidence[:, 0] - evidence[:, 1:] @ weights
        flagged = Counter(key for key, score in zip(keys, checked, strict=True) if score >= bar)
        false = {key: flagged[key] / count for key, count in counts.items() if key not in _MATED}
        worst = sorted(false, key=false.get, reverse=True)[:4]
        print(f"{mated}: false leads at worst", *(f"{key} {false[key]:.1%}" for key in worst))
        ends.append((*weights, bar))
    names = (*_WEIGHTS, "bar")
    return replace(start, **{name: Graded(*end) for name, *end in zip(names, *ends, strict=True)})
