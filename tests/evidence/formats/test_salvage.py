import random
from io import BytesIO

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.photos import decode_photo, decode_pixels
from analyst_app.faces.face import Landmarks
from tests.support.stills import encoded, paged

PIXELS = np.random.default_rng(0).integers(0, 256, (60, 50, 3), np.uint8).repeat(5, 0).repeat(5, 1)
WRITERS = {
    "plain": {},
    "optimised": {"optimize": True},
    "full colour": {"subsampling": 0},
    "restarts": {"restart_marker_rows": 1},
}
FAULTS = {
    "cut": lambda data, at: data[:at],
    "cut and closed": lambda data, at: data[:at] + b"\xff\xd9",
    "cut, and filled up to a sector": lambda data, at: data[:at] + bytes(400),
    "zeros to the end": lambda data, at: data[:at] + bytes(len(data) - at),
    "erased flash": lambda data, at: data[:at] + b"\xff" * 4096,
    "another file follows": lambda data, at: data[:at] + random.Random(1).randbytes(9000),
    "sectors of zeros": lambda data, at: data[:at] + bytes(2048) + data[at + 2048 :],
    "foreign sectors": lambda data, at: (
        data[:at] + random.Random(2).randbytes(2048) + data[at + 2048 :]
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("writer", WRITERS)
def test_what_is_shown_is_the_photos_own_and_the_rest_is_striped(writer, fault):
    content = encoded(PIXELS, "JPEG", **WRITERS[writer])
    whole = decode_photo(content)
    picture = decode_photo(FAULTS[fault](content, len(content) * 6 // 10))
    left, top, right, bottom = picture.origin.damage.lost
    assert whole.origin.damage is None
    assert (left, right, bottom) == (0, 250, 300) and 110 < top < 190
    assert np.array_equal(picture.pixels[:top], whole.pixels[:top])
    assert set(np.unique(picture.pixels[top:])) == {96, 128}


@given(st.sampled_from(list(WRITERS.values())), st.floats(0.2, 0.99), st.booleans())
def test_no_cut_shows_an_invented_row(options, share, at_marker):
    content = encoded(PIXELS, "JPEG", **options)
    cut = int(share * len(content))
    cut = min(content.find(b"\xff", cut), len(content) - 20) if at_marker else cut
    picture = decode_photo(content[:cut])
    top = picture.origin.damage.lost[1]
    assert np.array_equal(picture.pixels[:top], decode_pixels(content, "")[:top])


@pytest.mark.parametrize("options", [{}, {"progressive": True}])
def test_a_missing_end_marker_loses_nothing(options):
    content = encoded(PIXELS, "JPEG", **options)
    picture = decode_photo(content[:-2])
    assert vars(picture.origin.damage) == {"cause": "its end marker is missing", "lost": None}
    assert np.array_equal(picture.pixels, decode_pixels(content, ""))


@pytest.mark.parametrize("fault", FAULTS)
def test_a_progressive_photo_loses_detail_and_no_part(fault):
    content = encoded(PIXELS, "JPEG", progressive=True)
    picture = decode_photo(FAULTS[fault](content, len(content) * 7 // 10))
    assert vars(picture.origin.damage) == {"cause": "its fine detail is lost", "lost": None}
    assert np.abs(picture.pixels - decode_pixels(content, "").astype(int)).mean() < 20


@pytest.mark.parametrize("level", [0, 128, 255])
@pytest.mark.parametrize("options", [*WRITERS.values(), {"progressive": True}])
@pytest.mark.parametrize("rows", [slice(0, 100), slice(350, 450), slice(700, 800), slice(0)])
def test_plain_areas_are_not_taken_for_damage(level, options, rows):
    pixels = np.full((800, 800, 3), level, np.uint8)
    pixels[rows, :250] = PIXELS[: len(pixels[rows])]
    assert decode_photo(encoded(pixels, "JPEG", **options)).origin.damage is None


def test_padding_and_trailers_are_not_damage():
    content = encoded(PIXELS, "JPEG")
    padded = (content[:-2] + filler * 900 + content[-2:] for filler in (b"\0", b"\xff"))
    for each in (*padded, content + bytes(900), content + random.Random(3).randbytes(900)):
        assert decode_photo(each).origin.damage is None


def test_the_lost_part_turns_with_the_photo_and_a_face_in_it_is_refused():
    exif = Image.Exif()
    exif[274] = 6
    content = encoded(PIXELS, "JPEG", exif=exif)
    picture = decode_photo(content[: len(content) * 2 // 3])
    left, top, right, bottom = picture.origin.damage.lost
    assert (left, top, bottom) == (0, 0, 250) and 90 < right < 130
    picture.refuse_lost(Landmarks((200, 100), (230, 100)))
    with pytest.raises(Refusal, match="reaches into the part of the picture that is lost"):
        picture.refuse_lost(Landmarks((right + 5, 100), (right + 35, 100)))


def test_a_photo_with_companions_is_no_video(tmp_path):
    content, path = encoded(PIXELS, "JPEG"), tmp_path / "file"
    Image.fromarray(PIXELS[:50]).save(small := BytesIO(), "JPEG")
    for each in (paged("MPO", PIXELS, PIXELS), content + small.getvalue(), content):
        path.write_bytes(each)
        assert not is_video(path)
    path.write_bytes(content + bytes(100) + content)
    assert is_video(path)
