"""The pictures of two faces, made with no gallery and no search."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from analyst_app.faces.brightening import brightened
from analyst_app.faces.face import Face
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.method import Preparer
from analyst_app.recognition.methods.gabor_graph.pyramid import pyramid
from analyst_app.recognition.models import Models
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.model_file import shipped_model
from analyst_app.workflows.explain.bases import generic_basis
from analyst_app.workflows.explain.eigenface_pictures import eigenface_pictures
from analyst_app.workflows.explain.gabor_pictures import GaborPictures
from analyst_app.workflows.explain.occlusion import occlusion_between
from analyst_app.workflows.explain.pair_figures import pair_figures
from tests.support.sample import sample_view


def face(person, photo, scale=1.0):
    view = sample_view(person, photo)
    pixels = cv2.resize(view.picture.pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
    return Face.cut(pixels, view.landmarks.moved(scale, ((scale - 1) / 2,) * 2))


def test_a_rebuilt_face_is_a_few_flat_colours_with_no_more_detail_than_its_photo():
    basis, outlines = generic_basis(Models(shipped_model())), []
    for scale in (1.0, 0.33):
        drawn = eigenface_pictures(face(3, 5, scale), face(3, 0), basis, Settings())
        for picture in (*drawn.maps, drawn.difference):
            assert len(np.unique(picture[::3, ::3, :3].reshape(-1, 3), axis=0)) <= 15
        outlines.append(np.count_nonzero(np.diff(drawn.maps[0][..., 0], axis=0)))
    assert outlines[1] < 0.8 * outlines[0]


def test_an_enlarged_response_passes_through_the_methods_own():
    pictures = GaborPictures.of(face(3, 5), face(3, 0))
    for level, own in enumerate(pyramid(pictures.crops)):
        step = 128 // own.shape[-1]
        shown = pictures.responses[:, level, :, ::step, ::step]
        assert shown / np.abs(shown).max() == pytest.approx(own / np.abs(own).max(), abs=1e-3)


def test_only_dropped_patches_are_crossed_and_only_when_asked():
    same, other = (GaborPictures.of(face(3, 5), each) for each in (face(3, 5), face(4, 0)))
    assert np.array_equal(same.patches(), same.patches(mark_dropped=False))
    assert not np.array_equal(other.patches(), other.patches(mark_dropped=False))


def test_hiding_part_of_a_probe_lowers_its_score_against_one_photo():
    gallery = Preparer(Models(shipped_model()), MemoryGallery([face(3, 0)], [""]))
    found = occlusion_between(face(3, 5), face(3, 0), gallery)
    assert found.drop.mean() > 0
    assert found.stained().shape == found.picture.shape


def test_a_dark_face_is_brightened_for_display_and_its_caption_says_so():
    lit = face(3, 5)
    dark = replace(lit, pixels=lit.pixels // 8)
    assert brightened(lit) is lit
    _, gabor = pair_figures(dark, lit)
    assert list(gabor.pictures)[:2] == ["Probe: patches, brightened", "Known: patches"]
    ovals = eigenface_pictures(dark, lit, generic_basis(Models(shipped_model())), Settings()).photos
    for probe, known in (ovals, list(gabor.pictures.values())[:2]):
        assert np.median(probe[..., 0]) > 0.7 * np.median(known[..., 0])
