import hashlib
import struct
import zlib
from io import BytesIO

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.photos import decode_photo
from analyst_app.evidence.picture import Adjustments, clock, parse_aspect
from analyst_app.evidence.reading import read_picture, read_still
from analyst_app.faces.face import Landmarks
from tests.support.drawn import draw
from tests.support.stills import FORMS, deep, encoded

PIXELS = draw(1, size=(120, 150))[0]


def grey(pixels):
    return cv2.GaussianBlur(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), (0, 0), 1).astype(int)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_upright_picture(form, tmp_path):
    path = tmp_path / "улика 証拠.mp4"
    path.write_bytes(FORMS[form](PIXELS))
    picture = read_picture(path)
    assert not is_video(path)
    assert (picture.pixels.shape, picture.pixels.dtype) == (PIXELS.shape, np.uint8)
    assert np.abs(grey(picture.pixels) - grey(PIXELS)).mean() < 3
    if not form.endswith((" L", " LA", " F")):
        assert np.abs(picture.pixels.mean((0, 1)) - PIXELS.mean((0, 1))).max() < 3
    assert picture.origin.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


CUTS = [(form, share) for form in FORMS if form.endswith(("RGB", "P")) for share in (0.02, 0.6)]


@pytest.mark.parametrize(("form", "share"), [cut for cut in CUTS if cut != ("JPEG RGB", 0.6)])
def test_a_truncated_file_is_named_with_its_cause(form, share, tmp_path, capfd):
    content = FORMS[form](PIXELS)
    (tmp_path / "cut").write_bytes(content[: max(20, int(share * len(content)))])
    with pytest.raises(Refusal, match="cut is a truncated or damaged"):
        read_still(tmp_path / "cut")
    assert capfd.readouterr().err == ""


def test_files_that_are_no_photos_are_named(tmp_path):
    (tmp_path / "empty.jpg").touch()
    (tmp_path / "script.jpg").write_text("%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 9 9\n")
    causes = {"empty.jpg": "is empty", "script.jpg": "is not a photo", "gone": "does not exist"}
    for name, cause in {**causes, ".": "is a folder", "a\0b": "not a possible file name"}.items():
        with pytest.raises(Refusal, match=cause):
            read_picture(tmp_path / name)


def test_a_picture_past_the_limit_is_refused_from_its_header():
    def claiming(width, height):
        content = encoded(PIXELS, "PNG")
        header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
        return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]

    with pytest.raises(Refusal, match="limit is 200 megapixels"):
        decode_photo(claiming(20_000, 10_001))


def test_transparent_pixels_show_grey_whatever_colour_they_hide():
    pixels = np.dstack([PIXELS, np.full(PIXELS.shape[:2], 255, np.uint8)])
    pixels[:10, :, 3] = 0
    shown = decode_photo(encoded(pixels, "PNG")).pixels
    assert (shown[:10] == 128).all()
    assert np.array_equal(shown[10:], PIXELS[10:])


def test_a_white_caption_does_not_darken_10_bit_data():
    samples = np.array(Image.open(BytesIO(deep(PIXELS, ".png", 10, colour=False))))
    samples[:4] = 65535
    shown = decode_photo(encoded(samples, "PNG")).pixels
    assert np.abs(grey(shown) - grey(PIXELS))[10:].max() <= 1


def test_broken_metadata_does_not_spoil_a_photo():
    content = encoded(PIXELS, "JPEG", exif=b"Exif\0\0not what it should be")
    picture = decode_photo(content)
    assert (picture.size, picture.content, picture.origin.path) == ((120, 150), content, None)


@given(st.integers(-5, 5), st.integers(0, 119), st.integers(0, 149))
def test_points_follow_their_pixels_through_turns(turns, x, y):
    adjustments, marks = Adjustments(quarter_turns=turns), Landmarks((x, y), (3, 4), (5, 6))
    turned = adjustments.to_adjusted(marks, (120, 150))
    column, line = turned.right_eye
    assert np.array_equal(adjustments.apply(PIXELS)[line, column], PIXELS[y, x])
    assert adjustments.to_original(turned, (120, 150)) == marks


def test_adjustments_change_a_copy_and_say_what_they_did():
    levels = np.array([[[0, 64, 255]]], np.uint8)
    assert Adjustments(brightness=0.2).apply(levels).tolist() == [[[51, 115, 255]]]
    assert Adjustments(contrast=0.5).apply(levels).tolist() == [[[64, 96, 191]]]
    assert Adjustments(gamma=2).apply(levels).tolist() == [[[0, 128, 255]]]
    assert levels.tolist() == [[[0, 64, 255]]]
    adjustments = Adjustments(0.2, 1, 2, 3)
    assert adjustments.label == "brightness +20%, gamma 2.00, turned 270° clockwise"


def test_times_and_aspects_in_words():
    assert (clock(3723.04), clock(59.9999)) == ("1:02:03.040", "0:01:00.000")
    assert (parse_aspect("16:9"), parse_aspect("1,5")) == (16 / 9, 1.5)
    for text in ("wide", "4:0", "-1", "nan"):
        with pytest.raises(Refusal, match="not an aspect"):
            parse_aspect(text)
