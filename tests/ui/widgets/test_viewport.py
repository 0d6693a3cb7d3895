import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.ui.widgets.viewport import Viewport, render

points = st.tuples(st.floats(-1e4, 1e4), st.floats(-1e4, 1e4))
viewports = st.builds(Viewport, points, st.floats(0.01, 64), st.floats(-7, 7))
SIZE = (401, 300)


@given(viewports, points)
def test_widget_and_photo_coordinates_are_inverses(viewport, point):
    assert viewport.to_photo(viewport.to_widget(point, SIZE), SIZE) == pytest.approx(
        point, abs=1e-6
    )


@given(viewports, points, points)
def test_pinning_puts_the_point_under_the_cursor(viewport, point, place):
    assert viewport.pinned(point, place, SIZE).to_widget(point, SIZE) == pytest.approx(
        place, abs=1e-5
    )


@pytest.mark.parametrize("density", [1, 1.5, 2])
@pytest.mark.parametrize("angle", [0, 0.3, -math.pi / 2])
def test_a_pixel_is_drawn_where_its_coordinates_say(density, angle):
    photo = np.zeros((40, 50), np.uint8)
    photo[17, 23] = 255
    viewport = Viewport((21.3, 18.9), 9.0, angle)
    drawn = render(photo, viewport, SIZE, density)
    rows, columns = np.indices(drawn.shape) + 0.5
    centre = [np.average(axis, weights=drawn) / density for axis in (columns, rows)]
    assert centre == pytest.approx(viewport.to_widget((23, 17), SIZE), abs=0.05)


def test_a_panorama_wider_than_sixteen_bits_is_drawn():
    photo = np.zeros((4, 70_000), np.uint8)
    photo[:, 69_000:] = 200
    assert render(photo, Viewport((69_500, 2), 2.0), SIZE, 1).min() == 200
