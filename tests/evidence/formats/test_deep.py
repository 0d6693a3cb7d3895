"""More than 8 bits a sample, and other things that a photo's header says."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import ExifTags, Image

from analyst_app.evidence.photos import decode_photo
from analyst_app.evidence.reading import read_still, reread
from tests.support.drawn import draw
from tests.support.stills import encoded, planar_tiff, tiff_16

PIXELS = draw(1, size=(60, 80))[0]
GREY = PIXELS[..., 1].astype(int)


@pytest.mark.parametrize("deflate", [False, True])
@pytest.mark.parametrize("order", "<>")
def test_planes_and_negatives(order, deflate):
    def read(*planes):
        return decode_photo(tiff_16(planes, 0, order, deflate)).pixels[..., 0]

    assert np.array_equal(
        decode_photo(planar_tiff(PIXELS, order=order, deflate=deflate)).pixels, PIXELS
    )
    assert np.array_equal(read(65535 - GREY * 257), GREY)
    assert np.abs(read(4095 - GREY * 16) - GREY).max() <= 1


def test_planes_are_turned_upright():
    assert np.array_equal(decode_photo(planar_tiff(np.rot90(PIXELS), orientation=6)).pixels, PIXELS)


def test_an_origin_of_the_first_release_still_gives_its_negative(tmp_path):
    (tmp_path / "scan").write_bytes(tiff_16([65535 - GREY * 257], 0))
    origin = read_still(tmp_path / "scan").origin
    assert np.array_equal(reread(origin).pixels[..., 0], GREY)
    assert np.array_equal(reread(replace(origin, revision=1)).pixels[..., 0], 255 - GREY)


def test_avif_under_the_general_brand():
    content = encoded(PIXELS, "AVIF")
    general = content.replace(b"ftypavif", b"ftypmif1", 1)
    assert general != content
    assert np.array_equal(decode_photo(general).pixels, decode_photo(content).pixels)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "AVIF"])
def test_the_cameras_clock(kind):
    def clock(stated):
        exif = Image.Exif()
        exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = stated
        return decode_photo(encoded(PIXELS, kind, exif=exif.tobytes())).origin.recorded_at

    assert clock("2024:03:09 21:15:01") == "2024-03-09T21:15:01"
    assert clock("0000:00:00 00:00:00") is None
