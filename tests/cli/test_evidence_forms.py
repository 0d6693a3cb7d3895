"""The same face, however it arrives, ranks the same person first."""

import json
from fractions import Fraction

import cv2
import numpy as np
import pytest

from tests.support.footage import KINDS, scene, write_video
from tests.support.sample import sample_entries, sample_entry, sample_gallery
from tests.support.stills import FORMS, encoded, nist_file

PERSON, OTHER, PHOTO = 3, 1, 2
PLACE = (40, 24)


@pytest.fixture(scope="module")
def gallery(tmp_path_factory):
    with sample_gallery(tmp_path_factory.mktemp("forms"), 6) as made:
        return made.folder


def eyes(shift=(0, 0)):
    marks = sample_entry(PERSON, PHOTO).landmarks.moved(1, shift)
    return "--eyes", ",".join(str(value) for value in (*marks.right_eye, *marks.left_eye))


def first(run, *arguments):
    result = run("search", *arguments, "--json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)["candidates"][0]["subject"]


def photo(person):
    return sample_entry(person, PHOTO).read().pixels


def shot(person):
    return scene((photo(person), *PLACE), size=(192, 160))


@pytest.mark.parametrize("form", FORMS)
def test_every_photo_form(form, gallery, run, tmp_path):
    (tmp_path / "証拠").write_bytes(FORMS[form](photo(PERSON)))
    assert first(run, gallery, tmp_path / "証拠", *eyes()) == sample_entry(PERSON).subject


@pytest.mark.parametrize("kind", KINDS)
def test_one_frame_of_every_container(kind, gallery, run, tmp_path):
    frames = [shot(OTHER)] * 24
    frames[19] = shot(PERSON)
    path = write_video(tmp_path / "clip", frames, kind)
    assert first(run, gallery, path, "--frame", 19, *eyes(PLACE)) == sample_entry(PERSON).subject


def flag_wide_pixels(stream):
    stream.codec_context.sample_aspect_ratio = Fraction(2)


def squeezed():
    return cv2.resize(shot(PERSON), (96, 160), interpolation=cv2.INTER_AREA)


def woven():
    pixels = shot(OTHER)
    pixels[1::2] = shot(PERSON)[1::2]
    return pixels


@pytest.mark.parametrize(
    ("stored", "prepare", "options"),
    [
        (lambda: np.rot90(shot(PERSON)), lambda stream: stream.set_display_rotation(-90), ()),
        (squeezed, flag_wide_pixels, ()),
        (squeezed, None, ("--aspect", 1.2)),
        (woven, None, ("--field", "bottom")),
    ],
    ids=["turned", "wide pixels", "squeezed with no flag", "interlaced"],
)
def test_recorder_habits_with_automatic_eyes(stored, prepare, options, gallery, run, tmp_path):
    path = write_video(tmp_path / "clip.mp4", [stored()] * 2, prepare=prepare)
    assert first(run, gallery, path, "--frame", 1, *options) == sample_entry(PERSON).subject


def test_a_folder_of_nist_records_is_a_gallery(run, tmp_path):
    (tmp_path / "bookings").mkdir()
    for number, entry in enumerate(sample_entries(6)):
        face = {3: "FACE", 11: "JPEGB", 999: encoded(entry.read().pixels, "JPEG", quality=90)}
        content = nist_file({18: f"DOE,JO {number}", 15: f"ID{number}"}, [face], "NORAM")
        (tmp_path / f"bookings/{number}.an2").write_bytes(content)
    assert run("enroll", tmp_path / "gallery", tmp_path / "bookings").exit_code == 0
    probe = sample_entry(PERSON, PHOTO).path
    assert first(run, tmp_path / "gallery", probe, *eyes()) == f"DOE,JO {PERSON}"
