"""Derive the constants of `recognition/tuning.py` again, with the test network and with none.

Only the generic lists and faces/real are used. Each constant is tried in turn at a few values, with
the others held, and the best is kept.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from unittest import mock

import numpy as np

from analyst_app.recognition import tuning
from analyst_app.recognition.open_set import STANDS_OUT
from analyst_app.recognition.probe import POOR_RESOLUTION, Sample
from analyst_app.recognition.protocols import Settings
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

_SHARES = (0.05, 0.1, 0.15, 0.22, 0.28)
"""No higher: the real sets each share a camera, which flatters texture. Refitted on half of the
generic people, it lost four points on the other half at 0.38."""
_TRIED = {
    "network_decoy": (0.5, 0.75, 0.9),
    "texture_decoy": (1.5, 1.9, 2.5, 3.2),
    "hub_share": (0.0, 0.4, 0.7),
}
_BARS = np.arange(3.5, 9, 0.1)
_DRAWS = 3
_TOLD_APART = {True: (0.9, 0.99), False: (0.8, 0.9)}
"""How many poor views of two people, and good ones, to notice. More would part one's own."""
_TRUE_LEADS = {True: (0.3, 0.9), False: (0.09, 0.42)}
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
            print(checks(doubtful_searches(lab), start, floors, with_network))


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
    fused = lab.ranker(photos("real/gallery")[:1000]).prepare(["fused"], Settings())[0]["fused"]
    good = generic_pairs()[1][:200]
    ends = []
    for some, share in zip((changed(like_cctv, good), good), shares, strict=True):
        likeness = fused.agreement.likeness([Sample(face, lab.models) for face, _ in some])
        ends.append(round(float(np.quantile(likeness[np.triu_indices(len(some), 1)], share)), 1))
    return Graded(*ends)


def doubtful_searches(lab):
    """(the searches that stand out before any check, how many there were in all), by set."""
    kept, counts = [], Counter()

    def keep(key, rankings):
        counts[key] += len(rankings)
        kept.extend((key, each) for each in rankings if each)

    def unchecked(ranking):
        scanned = ranking.people.best(ranking.fused.scanner.scores(ranking.probe))
        return ranking if scanned.max() > scanned.mean() + 3.9 * scanned.std() else None

    for name, strangers in tuning_sets().items():
        for added in ADDED:
            for ranker, probes in lab.mixed(strangers, added, _DRAWS):
                keep((name, added), lab.search(ranker, probes, unchecked))
    gallery, probes = generic_pairs()
    ranker = lab.ranker(gallery[:400] + photos("real/gallery")[:600])
    for poor, some in enumerate((probes[:400], changed(like_cctv, probes[:400]))):
        own = np.searchsorted(ranker.gallery.subjects, [person for _, person in some])
        found = zip(lab.search(ranker, some, unchecked), own, strict=True)
        keep(
            poor, [r if r and r.scores["fused"].argmax() == person else None for r, person in found]
        )
    return kept, counts


def checks(searches, best, floors, with_network):
    outcome = partial(highest_bars, *searches, floors)
    for name, values in _TRIED.items():
        if name != "network_decoy" or with_network:
            tried = {
                value: outcome(replace(best, **{name: Graded(value, value)})) for value in values
            }
            for value, ends in tried.items():
                print(
                    name, value, *(f"| bar {bar:.1f}: {m:.2%}, worst {w:.1%}" for m, w, bar in ends)
                )
            ends = (min(tried, key=lambda value: tried[value][end]) for end in (0, 1))
            best = replace(best, **{name: Graded(*ends)})
    return replace(best, bar=Graded(*(round(float(bar), 1) for *_, bar in outcome(best))))


def rechecked(kept, tried):
    """Each search's checked standard score, or 0 if it fails a reading other than the bar."""
    scores = []
    for _, ranking in kept:
        ranking.fused.scanner.tuning = replace(tried, bar=Graded(0.1, 0.1))
        found = ranking.fused.by_chance(ranking.probe)
        scores.append(found.checked[0] if found.chances.min() < STANDS_OUT else 0)
    return np.array(scores)


def highest_bars(kept, counts, floors, tried):
    """For poor probes, then good ones: the mean and worst false leads, at the highest fair bar."""
    scores, ends = rechecked(kept, tried), []
    poor = np.array([ranking.probe.resolution < POOR_RESOLUTION for _, ranking in kept])
    for end, floor in zip((True, False), floors, strict=True):
        for bar in _BARS[::-1]:
            flagged = Counter(kept[i][0] for i in np.flatnonzero((scores > bar) & (poor == end)))
            if flagged[int(end)] >= floor * counts[int(end)]:
                false = [flagged[key] / count for key, count in counts.items() if key not in (0, 1)]
                break
        else:
            false = [1.0]
        ends.append((np.mean(false), max(false), bar))
    return ends
