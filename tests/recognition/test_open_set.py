import numpy as np
import pytest

from analyst_app.recognition.open_set import NonMatedModel, in_words


def best_chances(draw, stretch=1.0):
    rng = np.random.default_rng(0)
    searches = (draw(rng) for _ in range(1500))
    return np.array([NonMatedModel.estimate(s, stretch).chance(s.max()) for s in searches])


@pytest.mark.parametrize("people", [30, 200, 5000])
def test_one_in_ten_happens_about_once_in_ten_searches_for_strangers(people):
    chances = best_chances(lambda rng: rng.standard_normal(people))
    assert 0.05 < np.mean(chances < 0.1) < 0.13
    assert np.mean(chances < 0.01) < 0.015


def test_a_longer_tail_than_expected_raises_the_bar():
    rng = np.random.default_rng(0)
    usual, long = (
        NonMatedModel.estimate((s - s.mean()) / s.std(), 1.0)
        for s in (rng.standard_normal(1000), rng.exponential(size=1000))
    )
    assert long.chance(5.0) > 50 * usual.chance(5.0)


def test_a_small_gallery_makes_no_extreme_claim():
    scores = np.r_[50, np.random.default_rng(0).standard_normal(33)]
    assert in_words(NonMatedModel.estimate(scores, 1.0).chance(50)) == "about 1 search in 300"


def test_a_person_under_six_names_still_stands_out():
    scores = np.r_[8.4, 8.3, 8.2, 8.1, 8.0, 7.9, np.random.default_rng(0).standard_normal(100)]
    assert NonMatedModel.estimate(scores, 1.0).chance(7.9) < 0.002


@pytest.mark.parametrize("scores", [np.arange(29.0), np.ones(100)])
def test_too_few_or_identical_people_give_no_estimate(scores):
    assert NonMatedModel.estimate(scores, 1.0) is None


def test_the_drawn_curve_holds_the_whole_distribution():
    strangers = NonMatedModel.estimate(np.random.default_rng(0).standard_normal(300), 1.5)
    scores = np.linspace(*strangers.span(), 400)
    assert np.trapezoid(strangers.density(scores), scores) == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize(
    ("chance", "words"),
    [
        (0.9, "most searches"),
        (0.55, "about 1 search in 2"),
        (1 / 99, "about 1 search in 90"),
        (1 / 390, "about 1 search in 300"),
        (1e-30, "under 1 search in 1,000"),
    ],
)
def test_words_never_round_towards_rarer(chance, words):
    assert in_words(chance) == words
