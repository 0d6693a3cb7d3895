from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.arrays import unit
from analyst_app.faces.face import Landmarks
from analyst_app.faces.tracking.track import Sighting
from analyst_app.recognition.grouping import LikenessScale, TrackSummary, alike_bar, group, likeness

RATE = 25


class World:
    """A make-believe network of some width, whose photos of one person have a cosine of 0.7."""

    def __init__(self, width=128, shared=0.0):
        self.rng, self.width = np.random.default_rng(0), width
        self.common = shared * self.random()
        self.scale = LikenessScale(unit(self.random(2, 20) + self.common))
        self.people = self.random(600)

    def random(self, *shape):
        return unit(self.rng.standard_normal((*shape, self.width)))

    def track(self, person, scene=None, frames=(None, None), x=0, noise=0.65, quality=30, trait=0):
        template = unit(self.people[person] + noise * self.random() + self.common + trait)
        first, last = (Sighting(n, Landmarks((x, 0), (x + 20, 0))) for n in frames)
        seconds = tuple((n or 0) / RATE for n in frames)
        scene = object() if scene is None else scene
        return TrackSummary(template, quality, scene, first, last, False, seconds)

    def grouped(self, tracks, settled=None):
        return group(tracks, settled or [None] * len(tracks), self.scale)


@pytest.fixture
def world():
    return World()


@pytest.mark.parametrize("network", [{}, {"width": 512}, {"shared": 1.5}])
def test_people_are_sorted_out_whatever_the_network_calls_close(network):
    world, people = World(**network), [0, 1, 2, 3, 4] * 4
    assert world.grouped([world.track(person) for person in people]) == people


def test_a_case_of_one_person_is_one_group(world):
    assert set(world.grouped([world.track(0) for _ in range(30)])) == {0}


def test_the_bar_rises_with_the_number_of_strangers(world):
    pair = [world.track(0, noise=0), world.track(1, noise=0, trait=0.47 * world.people[0])]
    assert world.grouped([*pair, *map(world.track, range(2, 10))])[:2] == [0, 0]
    assert len(set(world.grouped([*pair, *map(world.track, range(2, 600))]))) == 600


def test_small_faces_must_be_closer_than_clear_ones(world):
    """On real footage, two men at 12 pixels came as close as this."""
    pair = [world.track(0, noise=0), world.track(1, noise=0, trait=0.55 * world.people[0])]
    others = [*map(world.track, range(2, 10))]
    assert world.grouped([*pair, *others])[:2] == [0, 0]
    assert world.grouped([*(replace(each, quality=12.7) for each in pair), *others])[:2] == [0, 1]


def test_strangers_who_share_a_trait_stay_apart(world):
    mask = 0.7 * world.random()
    assert len(set(world.grouped([world.track(n, trait=mask) for n in range(40)]))) == 40


def test_twins_on_screen_together_are_never_joined_even_through_a_third(world):
    twins = [world.track(0, "hall", (0, 50)), world.track(0, "hall", (50, 90), x=300)]
    one, other, third = world.grouped([*twins, world.track(0)])
    assert one != other and third in (one, other)
    assert world.grouped([world.track(0, "photo"), world.track(0, "photo", x=99)]) == [0, 1]


def test_settled_groups_gain_tracks_but_are_neither_joined_nor_split(world):
    tracks = [world.track(person) for person in (0, 0, 1, 2, 2, 3)]
    assert world.grouped(tracks, [7, 4, 5, 5, None, None]) == [7, 4, 5, 5, 5, 8]


@pytest.mark.parametrize(
    ("start", "x", "shared", "joined"),
    [(55, 9, 0.55, True), (55, 300, 0.55, False), (99, 9, 0.55, False), (55, 9, 0.36, False)],
)
def test_a_face_that_reappears_in_place_needs_less_likeness(world, start, x, shared, joined):
    before = world.track(0, "hall", (0, 50), noise=0, quality=12)
    after = world.track(1, "hall", (start, 120), x, 0, 12, trait=shared * world.people[0])
    one, other, *_ = world.grouped([before, after, *map(world.track, range(2, 300))])
    assert (one == other) == joined


@pytest.mark.parametrize("goes_on", [True, False])
def test_with_no_network_only_the_pieces_of_a_long_stay_are_joined(world, goes_on):
    places = (((0, 749), 0), ((750, 900), 200), ((750, 900), 2))
    tracks = [replace(world.track(0, "hall", *place), template=None) for place in places]
    tracks[0] = replace(tracks[0], goes_on=goes_on)
    assert group(tracks, [None] * 3, None) == [0, 1, 0 if goes_on else 2]


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4, st.none() | st.integers(0, 2)), max_size=12))
def test_nothing_that_grouping_adds_puts_two_faces_of_one_frame_together(rows):
    world = World(width=32)
    tracks = [world.track(who, scene, (at, at + span)) for who, scene, at, span, _ in rows]
    settled = [row[-1] for row in rows]
    groups = world.grouped(tracks, settled)
    for one, number, before in zip(tracks, groups, settled, strict=True):
        assert before in (None, number)
        mates = [it for it, n in zip(tracks, groups, strict=True) if n == number and it is not one]
        met = [it for it in mates if it.scene == one.scene and {*it.frames} & {*one.frames}]
        assert before is not None or not met


def test_likeness_ranks_and_flags_the_same_person_only(world):
    groups = [[world.track(person), world.track(person)] for person in range(50)]
    groups.append([replace(world.track(7), template=None)])
    scores = likeness([world.track(7)], groups, world.scale)
    assert np.flatnonzero(scores >= alike_bar(len(groups))).tolist() == [7]
    assert scores[-1] == -np.inf
    assert not len(likeness([world.track(7)], [], world.scale))
