import json
import math
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.detection.detector import ScaledPicture
from analyst_app.faces.detection.refiner import Refiner
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.model_file import load_model
from analyst_app.workflows import network_setup
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.locate import REFINER_COMPONENT, Locator, Proposal, chosen_face, cut_face
from analyst_app.workflows.training.face_models import train_face_model
from tests.support.drawn import draw, drawn_face, save_list
from tests.support.locating import eye_error, in_large_photo


@pytest.fixture(params=["cascade", "yunet"])
def locator(request):
    if request.param == "yunet":
        network_setup.add(request.getfixturevalue("networks"))
    return Locator.load()


@pytest.fixture
def yunet(networks):
    network_setup.add(networks)
    return Locator.load()


def marked(faces, name, step):
    entries = read_source(faces / f"{name}.csv")[::step]
    return [(entry.read().pixels, entry.landmarks) for entry in entries]


def side_by_side(count):
    return np.hstack([draw(person)[0] for person in range(count)])


def test_proposals_reach_the_pupils(locator, faces):
    for pixels, truth in marked(faces, "london_gallery", 10):
        proposal, reason = locator.find_subject(pixels)
        assert reason is None
        assert proposal.placed_by == locator.detector.name
        assert eye_error(proposal.landmarks, truth) < 0.05


def test_a_face_that_fills_the_frame_is_found(locator, faces):
    for pixels, truth in marked(faces, "orl_gallery", 8):
        (proposal,) = locator.find(pixels)
        assert eye_error(proposal.landmarks, truth) < 0.25


@pytest.mark.parametrize(("width", "size"), [(30, (2100, 1100)), (3000, (6000, 4000))])
def test_a_large_photo_gives_its_face_at_any_size(yunet, faces, width, size):
    photo, truth = in_large_photo(*marked(faces, "london_gallery", 200)[0], width, size)
    (proposal,) = yunet.find(photo, smallest=width / 10)
    assert eye_error(proposal.landmarks, truth) < 0.15


def test_a_tilted_face_is_followed(locator, faces):
    ((pixels, truth),) = marked(faces, "london_gallery", 200)
    matrix = cv2.getRotationMatrix2D((270, 270), 28, 1)
    tilted = Landmarks(*(tuple(matrix @ (*point, 1)) for point in vars(truth).values()))
    proposal, _ = locator.find_subject(cv2.warpAffine(pixels, matrix, (540, 540)))
    assert eye_error(proposal.landmarks, tilted) < 0.05


def test_a_picture_with_no_face_gives_none(locator):
    noise = np.random.default_rng(0).random((160, 200, 3), np.float32)
    clouds = [cv2.GaussianBlur(noise, (0, 0), sigma) for sigma in (0.3, 2, 5)]
    pictures = [cv2.normalize(each, None, 0, 255, cv2.NORM_MINMAX) for each in clouds]
    pictures.append(np.dstack([(np.indices((160, 200)) // 12).sum(axis=0) % 2 * 255] * 3))
    pictures += [np.full((*shape, 3), 200) for shape in ((1, 1), (2, 40_000), (900, 3), (200, 200))]
    for pixels in pictures:
        assert locator.find_subject(pixels.astype(np.uint8)) == (None, "No face was found.")


@pytest.mark.parametrize("count", [2, 3])
def test_comparable_faces_are_never_chosen_between(locator, count):
    pixels = side_by_side(count)
    proposals = locator.find(pixels)
    assert [each.landmarks.eye_centre[0] // 240 for each in proposals] == list(range(count))
    assert locator.find_subject(pixels)[1] == f"{count} faces were found."
    assert chosen_face(proposals, 2, "group") is proposals[1]
    with pytest.raises(Refusal, match=f"group: {count} faces were found. Choose one"):
        chosen_face(proposals, None, "group")
    with pytest.raises(Refusal, match="no face 4"):
        chosen_face(proposals, 4, "group")


def test_a_bystander_does_not_hold_up_a_gallery_photo(locator):
    pixels, truth = draw(0, size=(480, 300))
    pixels[:150, :120] = draw(1, size=(120, 150))[0]
    assert len(locator.find(pixels)) == 2
    proposal, reason = locator.find_subject(pixels)
    assert reason is None
    assert eye_error(proposal.landmarks, truth) < 0.1


def test_a_face_upside_down_is_not_enrolled_unseen(locator, faces):
    for pixels, _ in marked(faces, "london_gallery", 25):
        assert locator.find_subject(pixels[::-1].copy())[1]


def test_a_smaller_face_in_the_middle_is_not_proposed(monkeypatch):
    def face(x, span):
        return Proposal(Landmarks((x - span, 84), (x + span, 84)), "cascade", None, 1)

    monkeypatch.setattr(Locator, "find", lambda *_, **__: [face(100, 10), face(150, 20)])
    blank = np.zeros((200, 200, 3), np.uint8)
    assert Locator.load().find_subject(blank) == (None, "2 faces were found.")


def test_threads_agree(locator):
    photos = [draw(person)[0] for person in range(4)]
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(locator.find, photos)) == list(map(locator.find, photos))


@pytest.mark.parametrize(("name", "step"), [("london_turned", 17), ("cctv_probes", 30)])
def test_the_proposed_mouth_beats_the_typical_one(faces, name, step):
    proposed, typical = [], []
    for pixels, truth in marked(faces, name, step):
        eyes = replace(truth, mouth=None)
        found = cut_face(pixels, eyes).photo_landmarks
        assert eye_error(found, truth) < 1e-9
        proposed.append(math.dist(found.mouth, truth.mouth) / truth.size)
        typical.append(math.dist(eyes.mouth_or_typical, truth.mouth) / truth.size)
    assert np.mean(proposed) < 0.85 * np.mean(typical)


def test_a_given_mouth_is_kept_and_one_outside_the_picture_is_not_proposed():
    pixels, truth = draw(0)
    assert cut_face(pixels, truth).photo_landmarks.mouth == pytest.approx(truth.mouth)
    assert cut_face(pixels[:145], replace(truth, mouth=None)).landmarks.mouth is None


@given(st.lists(st.floats(0, 59), min_size=4, max_size=4))
def test_any_possible_eyes_give_the_same_face_twice(numbers):
    pixels = draw(0, size=(60, 60))[0]
    eyes = Landmarks.ordered(tuple(numbers[:2]), tuple(numbers[2:]))
    if eyes.eye_distance >= 3:
        assert cut_face(pixels, eyes).landmarks == cut_face(pixels, eyes).landmarks


@given(st.floats(0.3, 3), st.integers(0, 9), st.integers(0, 5))
def test_a_level_maps_its_points_back(zoom, margin, corner):
    pixels = np.zeros((90, 90), np.float32)
    pixels[40:51, 50:61] = 1
    level = (
        ScaledPicture(pixels)
        .resized(zoom)
        .padded(margin, cv2.BORDER_CONSTANT)
        .window(corner, 3, 999)
    )
    moments = cv2.moments(level.pixels)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    assert centre * level.scale + level.offset == pytest.approx((55, 45), abs=0.2)


def test_a_trained_refiner_corrects_rough_points(tmp_path):
    train_face_model(
        "points", save_list(tmp_path / "list.csv", 30), Destination(tmp_path / "points.npz")
    )
    refiner = Refiner(load_model(tmp_path / "points.npz").components[REFINER_COMPONENT])
    face = drawn_face(99)
    points, _ = refiner.refine(Face(face.pixels, face.landmarks.moved(1, (7, -6))))
    assert eye_error(points, face.landmarks) < 0.07


def test_too_few_photos_train_nothing(tmp_path):
    with pytest.raises(Refusal, match="there are 2"):
        train_face_model(
            "points", save_list(tmp_path / "list.csv", 2), Destination(tmp_path / "points.npz")
        )
    assert not (tmp_path / "points.npz").exists()


def test_the_command_lists_faces_from_the_left_and_names_a_bad_file(run, tmp_path):
    paths = [tmp_path / name for name in ("two.png", "bad.png", "blank.png")]
    Image.fromarray(side_by_side(2)).save(paths[0])
    paths[1].write_text("no photo")
    Image.new("RGB", (50, 50)).save(paths[2])
    result = run("locate", *paths, "--json")
    two, bad, blank = json.loads(result.stdout)["photos"]
    assert two["faces"][0]["right_eye"] == pytest.approx(draw(0)[1].right_eye, abs=4)
    assert two["faces"][1]["right_eye"][0] > 240
    assert blank == {"path": str(paths[2]), "faces": []}
    assert result.exit_code == 1
    assert bad["error"] in result.stderr
    assert "No face was found." in run("locate", paths[2]).stdout
