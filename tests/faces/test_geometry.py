import math

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from analyst_app.base.arrays import best_first
from analyst_app.base.errors import Refusal
from analyst_app.faces import alignment
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.simulation.pose_augmentation import Head
from tests.support.drawn import draw, drawn_face

points = st.tuples(st.floats(0, 399), st.floats(0, 399))


@given(points, points, st.none() | points)
def test_the_eyes_may_come_in_either_order(one, other, mouth):
    assert Landmarks.ordered(one, other, mouth) == Landmarks.ordered(other, one, mouth)


def test_a_portrait_makes_up_nothing_beyond_the_edge_of_the_photo():
    pixels, marks = draw(0)
    top = round(marks.eye_centre[1]) - 15
    portrait = alignment.portrait(Face.cut(pixels[top:], marks.moved(1, (0, -top))), 100, 116)
    assert len(np.unique(portrait[:20])) == 1 < len(np.unique(portrait[50:]))


def test_the_mouth_tells_that_a_face_is_upside_down():
    assert Landmarks.ordered((10, 50), (30, 50), (20, 25)).right_eye == (30, 50)


@given(points, points)
def test_one_warp_puts_both_eyes_on_their_pixels(right, left):
    assume(math.dist(right, left) > 3)
    matrix = alignment.similarity((right, left), alignment.EYES)
    np.testing.assert_allclose([matrix @ (*eye, 1) for eye in (right, left)], alignment.EYES)


@given(st.floats(60, 500), st.floats(60, 500), st.floats(8, 330))
def test_a_cut_keeps_the_marks_on_what_they_marked(x, y, distance):
    rows, columns = np.mgrid[:900, :900]
    spot = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (2 * (distance / 8) ** 2))
    photo = np.repeat((250 * spot).round().astype(np.uint8)[..., None], 3, 2)
    assume(min(x, y) > distance / 2)
    face = Face.cut(photo, Landmarks((x, y), (x + distance, y)))
    weights = face.grey / face.grey.sum()
    centre = [(weights * axis).sum() for axis in np.indices(weights.shape)[::-1]]
    assert centre == pytest.approx(face.landmarks.right_eye, abs=0.1)
    assert face.photo_landmarks.right_eye == pytest.approx((x, y))


@pytest.mark.parametrize(
    ("marks", "cause"),
    [
        (Landmarks((5, 5), (5, 5)), "same point"),
        (Landmarks((5, 5), (6, 5)), "1.0 pixels apart"),
        (Landmarks((5, 5), (100, 5)), "outside the picture"),
        (Landmarks((5, 5), (math.nan, 5)), "outside the picture"),
        (Landmarks((5, 5), (50, 5), (27, 99)), "mouth at"),
        (Landmarks((5, 5), (50, 5), (70, 6)), "in line with the eyes"),
    ],
)
def test_impossible_points_are_refused_with_the_cause(marks, cause):
    with pytest.raises(Refusal, match=cause):
        Face.cut(np.zeros((80, 100, 3), np.uint8), marks)


def test_normalisation_is_the_papers():
    vector = alignment.normalise(alignment.aligned(drawn_face(0)))
    assert vector.shape == (17_244,)
    assert (vector.mean(), vector.std()) == pytest.approx((0, 1), abs=1e-4)


def test_shrinking_does_not_alias():
    stripes = np.tile(np.array([0, 255], np.uint8), (400, 200))
    shrunk = alignment.warp(stripes, np.array([[0.25, 0, 0], [0, 0.25, 0]]), (100, 100))
    assert abs(shrunk.astype(int) - 127).max() < 5


def test_turning_a_head_narrows_the_eyes_and_keeps_their_level():
    head = Head(144, 32, 60)
    upright = head.upright(drawn_face(1))
    marks = head.turned(upright, 0.7).landmarks
    assert marks.eye_distance / upright.landmarks.eye_distance == pytest.approx(0.76, abs=0.05)
    assert marks.right_eye[1] == upright.landmarks.right_eye[1]


@given(st.lists(st.integers(-5, 5), min_size=1, max_size=40), st.integers(1, 50))
def test_best_first_is_a_stable_sort_cut_short(scores, count):
    expected = sorted(range(len(scores)), key=lambda index: -scores[index])[:count]
    assert best_first(np.array(scores, float), count).tolist() == expected
