"""One-to-one scores with no gallery, and whether `stranger_chance` says what happens."""

import numpy as np

from analyst_app.recognition.pairs import among_strangers, pair_scores
from analyst_app.recognition.probe import Sample
from tests.benchmarks.measuring import home, loaded
from tests.benchmarks.populations import Lab, drawn_on, like_cctv, photos, thinned

_PAIRS, _REFERENCE = 60, 300
_LEVELS = (0.01, 0.05)


def _some(name, most=2 * _PAIRS, kind=None):
    rows = loaded(name, None if kind else 4 * most)
    rows = [each for each in rows if not kind or each.entry.details["set"] == kind]
    return thinned([(each.face, each.entry.subject) for each in rows], most)


def _labs(options):
    for with_network in (True, False):
        with home(options.folder, with_network):
            print("With the test network" if with_network else "With no network")
            yield Lab()


def _non_mated(some):
    """Each of the first faces, with the next of somebody else."""
    return [
        (face, next(other for other, who in (*some[n + 7 :], *some) if who != person))
        for n, (face, person) in enumerate(some[:_PAIRS])
    ]


def _mated(probes, gallery):
    known = {person: face for face, person in gallery}
    return [(face, known[person]) for face, person in probes if person in known][:_PAIRS]


def pair_scores_alone(options):
    """Each method's median for one person and for two, and how often it orders such pairs."""
    gallery = _some("lfw_gallery_256", 256)
    for lab in _labs(options):
        for name in ("lfw_probes", "cctv_probes"):
            mated = _mated(_some(name), gallery)
            apart = [(probe, mated[n - 5][1]) for n, (probe, _) in enumerate(mated)]
            one, two = (
                [pair_scores(probe, known, lab.models) for probe, known in pairs]
                for pairs in (mated, apart)
            )
            for method in one[0]:
                same, other = (np.array([it[method] for it in each]) for each in (one, two))
                medians = f"{np.median(same):.2f} and {np.median(other):.2f}"
                print(f"{name}, {method}: {medians}, AUC {np.mean(same[:, None] > other):.3f}")


def _trials(news, reference):
    """By name: pairs of faces, and who is added to the reference."""
    later, strangers = _some("lfw_probes"), _some("lfw_strangers")
    women = _some("real/strangers_black_women")
    sets = {
        "news photos": strangers,
        "one origin": women,
        "one origin and camera": [(like_cctv(face), who) for face, who in women],
        "one camera": _some("cctv_strangers"),
        "one pose": _some("london_turned"),
        "one light": _some("yale_b_lighting"),
        "one mask": [(drawn_on("mask", face), who) for face, who in strangers],
    }
    yield from ((f"two people, {name}", _non_mated(some), reference) for name, some in sets.items())
    yield "two people, both in the reference", _non_mated(later), news
    yield "one person", _mated(later, news), reference
    yield "one person, who is in the reference", _later_photos(photos("lfw_probes")), news
    yield "one person, CCTV", _mated(_some("cctv_probes"), news), reference


def _later_photos(some):
    first = {}
    pairs = [(face, first.setdefault(person, face)) for face, person in some]
    return [pair for pair in pairs if pair[0] is not pair[1]][:_PAIRS]


def stranger_chance(options):
    """Percent of pairs whose figure is under 1 in 100, under 1 in 20, and withheld."""
    news = _some("lfw_gallery_256", 256)
    others = _some("generic_large", 2 * _REFERENCE)
    reference = list({person: (face, person) for face, person in others}.values())[:_REFERENCE]
    for lab in _labs(options):
        rankers = {id(each): lab.ranker(each) for each in (news, reference)}
        for name, pairs, gallery in _trials(news, reference):
            ranker = rankers[id(gallery)]
            found = (among_strangers(Sample(a, lab.models), b, ranker).chance for a, b in pairs)
            chances = np.array(list(found), float)
            rates = [*(np.mean(chances < each) for each in _LEVELS), np.mean(np.isnan(chances))]
            print(f"{name} ({len(pairs)}): {', '.join(f'{100 * rate:.0f}' for rate in rates)}")
