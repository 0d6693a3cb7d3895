"""The Gabor bank, the pyramid and the correspondence search."""

from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyst_app.recognition.methods.gabor_graph import bank
from analyst_app.recognition.methods.gabor_graph.matching import correspondences, level_scores
from analyst_app.recognition.methods.gabor_graph.patches import reference_templates
from analyst_app.recognition.methods.gabor_graph.pyramid import crop, pyramid
from tests.support.subspaces import face


def moved_by(reference, x, y):
    """The face, with its picture displaced by (x, y) pixels of the crop under unmoved points."""
    (x1, y1), (x2, y2) = reference.landmarks.right_eye, reference.landmarks.left_eye
    shift = complex(x, y) * complex(x2 - x1, y2 - y1) / 46
    return replace(reference, landmarks=reference.landmarks.moved(1, (-shift.real, -shift.imag)))


def test_the_bank_has_octave_steps_and_ignores_brightness():
    gains = bank.in_frequency()
    assert gains.shape == (3, 4, 128, 128)
    assert np.abs(gains[..., 64, 64]).max() < 1e-6
    peaks = gains[:, 0, 64].argmax(1) - 64
    assert peaks == pytest.approx(peaks[-1] / np.array([4, 2, 1]), abs=0.6)


def test_the_pyramid_is_plain_filtering_then_subsampling():
    picture = crop(face(0))
    spectrum = np.fft.fft2(np.log(picture + 10.0))
    for responses, kernels in zip(pyramid(picture), bank.in_space(), strict=True):
        step = 128 // responses.shape[1]
        full = np.fft.ifft2(spectrum * np.fft.fft2(np.fft.ifftshift(kernels, (1, 2))))
        error = np.linalg.norm(responses - full[:, ::step, ::step]) / np.linalg.norm(responses)
        assert error < 0.01


def test_a_face_matches_itself_perfectly_at_every_level():
    found = correspondences(face(0), face(0))
    assert [level.side for level in found] == [16, 32, 64]
    for level in found:
        assert level.score == pytest.approx(1, abs=1e-3)
        np.testing.assert_allclose(level.probe, level.reference, atol=0.01)


@settings(max_examples=15)
@given(st.floats(-7, 7), st.floats(-7, 7))
def test_a_displacement_is_found_to_a_fraction_of_a_pixel(x, y):
    finest = correspondences(moved_by(face(1), x, y), face(1))[-1]
    found = np.median((finest.probe - finest.reference)[finest.kept], axis=0)
    assert found == pytest.approx((x, y), abs=0.6)


def test_a_covered_part_is_dropped_and_the_rest_is_kept():
    pixels = face(2).pixels.copy()
    below = int(face(2).landmarks.mouth[1]) - 20
    pixels[below:] = np.random.default_rng(0).integers(0, 255, (*pixels[below:].shape[:2], 1))
    finest = correspondences(replace(face(2), pixels=pixels), face(2))[-1]
    assert finest.kept[:4].all()
    assert finest.kept[-2:].mean() < 0.4


def test_a_bent_face_is_followed_at_the_price_of_its_distortion():
    y, x = np.indices(face(3).grey.shape, np.float32)
    bent = cv2.remap(face(3).pixels, x + 4 * np.sin(y / 20), y, cv2.INTER_LINEAR)
    finest = correspondences(replace(face(3), pixels=bent), face(3))[-1]
    assert finest.kept.mean() > 0.9
    assert finest.distortion > 0.3
    assert correspondences(face(4), face(3))[-1].score < finest.score < finest.quality.mean()


def test_side_light_hardly_changes_the_score():
    light = np.linspace(0.2, 1, face(4).pixels.shape[1])[:, None]
    lit = replace(face(4), pixels=(face(4).pixels * light).astype(np.uint8))
    assert correspondences(lit, face(4))[-1].score > 0.9


def test_what_is_drawn_is_what_was_scored():
    templates = reference_templates([face(person) for person in range(3)] * 30)
    drawn = [level.score for level in correspondences(face(1, 1), face(1))]
    assert level_scores(face(1, 1), templates)[:, 88] == pytest.approx(drawn, abs=1e-4)
