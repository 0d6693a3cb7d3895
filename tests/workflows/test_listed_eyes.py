import numpy as np
import pytest

from analyst_app.evidence.lists.sources import read_source
from analyst_app.workflows.gallery.listed_eyes import doubt_listed_eyes
from analyst_app.workflows.locate import Locator, cut_face
from tests.support.drawn import draw


def doubt(pixels, landmarks):
    return doubt_listed_eyes(pixels, cut_face(pixels, landmarks), Locator.load())


@pytest.mark.parametrize("name", ["real/probes", "yale_b_lighting", "cctv_probes", "london_turned"])
def test_hard_faces_that_are_truly_marked_pass(name, faces):
    entries = read_source(faces / f"{name}.csv")[::40]
    assert not [entry.path for entry in entries if doubt(entry.read().pixels, entry.landmarks)]


def test_drawn_faces_pass():
    assert not any(doubt(*draw(person)) for person in range(20))


def test_eyes_for_another_size_are_queued_with_better_ones(faces):
    for entry in read_source(faces / "london_gallery.csv")[:3]:
        pending = doubt(entry.read().pixels, entry.landmarks.moved(0.8, (0, 0)))
        assert np.allclose(pending.proposed.eye_centre, entry.landmarks.eye_centre, atol=5)


def test_eyes_on_a_blank_picture_are_queued():
    pixels, landmarks = draw(0)
    assert "blank" in doubt(np.full_like(pixels, 90), landmarks).reason
