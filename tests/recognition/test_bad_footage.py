from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from analyst_app.base.arrays import unit
from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.alignment import aligned, normalise, three_point, warp
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.quality import GOOD_RESOLUTION, resolution
from analyst_app.faces.simulation.camera import Camera
from analyst_app.faces.stacking import stacks
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.methods.embedding.bad_footage import MatchedGallery
from analyst_app.recognition.methods.embedding.crops import LAYOUT, PLAIN, embed
from analyst_app.recognition.methods.embedding.denoise import NOISE_FILTERS, denoised
from analyst_app.recognition.methods.gabor_subspace.texture import Texture
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.storage.model_file import shipped_model
from analyst_app.workflows import network_setup
from analyst_app.workflows.loaded_models import load_models
from analyst_app.workflows.training.labelled import load_faces
from tests.support.sample import sample_face

POOR = Camera(10, blur=0.6, noise=4, jpeg_quality=60, click_error=0.3)


def filmed(face, seed=0):
    return POOR.film(face, np.random.default_rng(seed))


@pytest.mark.parametrize("person", range(4))
def test_enlarging_a_small_face_does_not_raise_its_resolution(person):
    face = sample_face(person)
    small = filmed(face)
    pixels = cv2.resize(small.pixels, None, fx=6, fy=6)
    assert resolution(Face(pixels, small.landmarks.moved(6, (2.5, 2.5)))) < 16
    assert resolution(face) > GOOD_RESOLUTION


def test_a_blank_picture_has_a_resolution_too():
    assert 0 < resolution(Face(np.zeros((90, 90, 3), np.uint8), Landmarks((20, 30), (60, 30)))) < 9


def test_a_face_and_its_mirror_image_have_the_same_texture():
    face, texture = sample_face(0), Texture(64, 80, 28, 33.6, 4, (3, 6), (4.2,))
    marks, right = face.landmarks, face.pixels.shape[1] - 1
    across = [(right - x, y) for x, y in (marks.left_eye, marks.right_eye, marks.mouth)]
    mirrored = Face(np.ascontiguousarray(face.pixels[:, ::-1]), Landmarks(*across))
    own, mirror, other = (texture.jets(each) for each in (face, mirrored, sample_face(1)))
    assert np.abs(own - mirror).mean() < 0.1 * np.abs(own - other).mean()


def test_the_map_from_the_filmed_rows_carries_over_to_the_rest():
    rng = np.random.default_rng(0)
    embeddings = unit(rng.standard_normal((400, 16), np.float32))
    twist = np.linalg.qr(rng.standard_normal((16, 16), np.float32))[0]
    seen = unit(
        (embeddings @ twist)[:, None] + 0.05 * rng.standard_normal((400, 5, 16), np.float32)
    )
    gallery = SimpleNamespace(
        people=np.where(np.arange(400) < 200, 0, -1),  # So that only half can be filmed.
        keys=np.arange(400),
        templates=lambda kind, rows: (embeddings if kind == "sharp" else seen[:, :3])[
            slice(None) if rows is None else rows
        ],
    )
    matched = MatchedGallery(gallery, "sharp", "filmed")
    cosines = matched.cosines(matched.direction(seen[:, 4]).T)
    assert cosines.argmax(0).tolist() == list(range(400))


@pytest.mark.accuracy
def test_matching_the_gallery_beats_the_plain_network_and_more_views_beat_one(faces, networks):
    network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    loaded = load_faces(read_source(faces / "generic_226x3.csv")[:180])
    gallery, probes = ([each.face for each in loaded[start::3]] for start in (0, 1))
    ranker = Ranker(load_models(), MemoryGallery(gallery, [f"{n:02}" for n in range(60)]))
    camera = replace(POOR, eye_distance=9)
    views = [[camera.film(face, np.random.default_rng(n)) for n in range(3)] for face in probes]

    def plain(some):
        crops = [warp(f.pixels, three_point(f.landmarks, LAYOUT), (112, 112)) for f in some]
        return unit(ranker.models.network.embed(np.stack(crops)))

    def right(scores):
        return np.count_nonzero(np.argmax(scores, 1) == np.arange(60))

    def ours(count):
        rankings = [ranker.rank(each[:count], ["embedding"], Settings()) for each in views]
        return right([ranking.scores["embedding"] for ranking in rankings])

    assert right(plain(each[0] for each in views) @ plain(gallery).T) + 6 <= ours(1) < ours(3)


@pytest.mark.parametrize(("black", "gain"), [(0, 0.1), (50, 0.12)], ids=["night", "glare"])
def test_two_people_in_one_bad_light_are_less_alike_than_one_in_two_lights(networks, black, gain):
    network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    lit = [sample_face(person) for person in range(12)]
    dim = [replace(f, pixels=(black + gain * f.pixels).round().astype(np.uint8)) for f in lit]
    of_lit, of_dim = (embed(load_models().network, some) for some in (lit, dim))
    assert np.vecdot(of_lit, of_dim).min() > 0.8 > np.triu(of_dim @ of_dim.T, 1).max()


def test_a_well_lit_face_reaches_the_network_as_it_is():
    face = sample_face(0)
    plain = warp(face.pixels, three_point(face.landmarks, LAYOUT), (112, 112))
    assert np.array_equal(PLAIN.crop(face), plain)


def test_the_noise_filters_bring_footage_nearer_the_truth():
    filters, before, after = shipped_model()[NOISE_FILTERS], [], []
    for person in range(6):
        face = sample_face(person)
        truth = Camera(10, blur=0.3).film(face, np.random.default_rng(0)).grey.astype(float)
        before.append(np.square(filmed(face).grey - truth).mean())
        after.append(np.square(denoised([filmed(face)], filters)[0].grey - truth).mean())
    assert np.mean(after) < 0.9 * np.mean(before)


def test_only_poor_frames_of_one_moment_are_stacked():
    frames = [filmed(sample_face(0), seed) for seed in range(4)]
    ((stack, members),) = stacks([filmed(sample_face(1)), sample_face(0), *frames])
    assert set(members) == set(frames)
    truth, stacked, *singles = (
        normalise(aligned(face)) for face in (sample_face(0), stack, *frames)
    )
    assert truth @ stacked > np.mean([truth @ single for single in singles])
