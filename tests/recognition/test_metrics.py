import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from analyst_app.recognition.metrics import MISSED, Curve, rank_needed
from analyst_app.recognition.people import People, places

PROBES = st.lists(
    st.tuples(st.sampled_from([1, 1, 2, 3, 6, MISSED]), st.integers(0, 4)), min_size=1, max_size=40
)


def test_ties_and_broken_scores_never_flatter():
    people = People.of(np.array([0, 1, 1, 2]), np.arange(4))

    def first_rank(*scores):
        return places(people.best(np.array(scores)), np.array([0]))[0]

    assert first_rank(1.0, 3.0, 2.0, 0.0) == 2
    assert first_rank(0.0, 0, 0, 0) == 3
    assert first_rank(np.nan, 1, 1, 1) == 3
    assert first_rank(-np.inf, 1, 1, -np.inf) == 3


@given(PROBES)
def test_the_curve_counts_all_probes_and_the_needed_rank_inverts_it(probes):
    ranks, owners = np.array(probes).T
    curve = Curve.of(ranks, owners, 6)
    assert curve.rates == pytest.approx([np.mean(ranks <= rank) for rank in range(1, 7)])
    assert np.all((curve.low >= 0) & (curve.low <= curve.rates) & (curve.rates <= curve.high))
    for percent in (60, 100):
        reached = np.flatnonzero(curve.rates >= percent / 100 - 1e-9) + 1
        assert rank_needed(ranks, percent) == next(iter(reached), None)


@pytest.mark.parametrize("hits", [0, 7, 20])
def test_independent_probes_get_wilsons_interval(hits):
    ranks, owners = np.where(np.arange(20) < hits, 1, 2), np.arange(20)
    expected = binomtest(hits, 20).proportion_ci(method="wilson")
    assert Curve.of(ranks, owners, 2).at(1)[1:] == pytest.approx(expected, abs=1e-4)


def test_probes_that_fail_together_count_as_one():
    ranks, owners = np.where(np.arange(20) < 7, 1, 2), np.arange(20)
    repeated = Curve.of(ranks.repeat(5), owners.repeat(5), 2)
    assert repeated.at(1) == pytest.approx(Curve.of(ranks, owners, 2).at(1))
