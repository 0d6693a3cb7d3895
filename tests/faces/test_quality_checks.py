from dataclasses import replace

import cv2
import numpy as np
import pytest

from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.face import Face, Landmarks
from analyst_app.faces.quality_checks import quality_checks
from analyst_app.workflows.training.labelled import load_faces
from tests.support.drawn import draw

PIXELS, MARKS = draw(0)


def notes(pixels=PIXELS, landmarks=MARKS):
    face = Face.cut(np.clip(pixels, 0, 255).astype(np.uint8), landmarks)
    return {note.topic: note for note in quality_checks(face)}


def faults(*arguments):
    return {topic: note.text for topic, note in notes(*arguments).items() if note.poor}


def test_a_good_photo_has_four_notes_and_no_fault():
    assert list(notes()) == ["Eye distance", "Blur", "Exposure", "Pose"]
    assert faults() == {}


def test_darker_skin_is_not_called_bad_exposure():
    darker = PIXELS * 0.4
    for x, y in np.rint([MARKS.right_eye, MARKS.left_eye]).astype(int):
        eye = np.s_[y - 4 : y + 5, x - 10 : x + 11]
        darker[eye] = PIXELS[eye]
    assert np.median(darker[100:180, 80:160]) < 75
    assert faults(darker) == {}


def test_dim_footage_is_too_dark_and_dark_skin_in_good_light_is_not(faces):
    def too_dark(entries):
        return ["Too dark" in quality_checks(each.face)[2].text for each in load_faces(entries)]

    gallery = read_source(faces / "real" / "gallery.csv")
    assert sum(too_dark([entry for entry in gallery if "doorway" in entry.path.parts])) >= 11
    assert not any(too_dark(read_source(faces / "real" / "strangers_black_women.csv")))


@pytest.mark.parametrize(("size", "poor"), [((40, 50), True), ((960, 1200), False)])
def test_eye_distance_is_in_the_photos_own_pixels(size, poor):
    pixels, marks = draw(0, size=size)
    note = notes(pixels, marks)["Eye distance"]
    assert note.text.startswith(f"{marks.eye_distance:.0f} pixels")
    assert note.poor == poor


@pytest.mark.parametrize(
    ("pixels", "topic", "words"),
    [
        (cv2.GaussianBlur(PIXELS, (0, 0), 5), "Blur", "Blurred"),
        (PIXELS * 0.3, "Exposure", "Too dark"),
        (PIXELS * 2.5, "Exposure", "Too bright"),
        (PIXELS * 0.1 + 120, "Exposure", "low contrast"),
        (PIXELS * np.repeat((0.2, 1), 120)[:, None], "Exposure", "shadow"),
    ],
)
def test_each_fault_is_named(pixels, topic, words):
    assert words in faults(pixels, MARKS)[topic]


def test_pose_tells_a_turn_from_a_tilt():
    turned = Landmarks((100, 130), (140, 130), (129, 195))
    assert "Turned well" in faults(PIXELS, turned)["Pose"]
    narrowed = Landmarks((100, 130), (140, 130), (120, 185))
    assert notes(PIXELS, narrowed)["Pose"].text == "May be turned."
    tilted = Landmarks((90, 120), (142, 150))
    assert "mouth" in notes(PIXELS, tilted)["Pose"].text
    note = notes(PIXELS, replace(tilted, mouth=tilted.mouth_or_typical))["Pose"]
    assert (note.poor, "tilted 30°" in note.text) == (False, True)
