"""Whatever the bytes, a reader gives a sound result or a refusal that names the file."""

import math
from io import BytesIO

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.evidence.lists.eye_files import read_eye_file
from analyst_app.evidence.lists.sources import read_source
from analyst_app.evidence.reading import read_picture
from analyst_app.faces.face import Landmarks
from tests.support.drawn import draw
from tests.support.footage import counting, write_video
from tests.support.stills import FORMS, encoded, nist_file, paged, planar_tiff, zipped

PIXELS = draw(1, size=(48, 60))[0]
LIST = b"path,subject,right_eye_x,right_eye_y,left_eye_x,left_eye_y,nist_record\na,b,1.5,2,3,4,1\n"
NIST = nist_file({18: "DOE,JO"}, [{3: "FACE", 11: "NONE", 12: "GRAY", 6: 3, 7: 2, 999: bytes(6)}])
EYE_FILES = [
    b"a 1 2 3 4\nb.pgm 5.5 6 7 8\n",
    b"#LX\tLY\tRX\tRY\n232\t110\t161\t110\n",
    b"left_eye_coords= 1 2\nright_eye_coordinates=3 4\nmouth_coordinates=5 6\n",
]
TOKENS = [
    *(bytes([byte]) for byte in b"\0\n\r\t\"',;|.=-#/\\ \x1a\x1c\x1d\x1e\x1f\xff"),
    *(b"nan", b"1e999", b"9" * 400, b"\xef\xbb\xbf", b"\xff\xfe", "²٣１é".encode(), b"path", b".."),
]


@st.composite
def mutated(draw, original):
    content = bytearray(original)
    for _ in range(draw(st.integers(1, 4))):
        at = draw(st.integers(0, len(content)))
        patch = draw(st.sampled_from(TOKENS) | st.binary(max_size=4))
        content[at : at + draw(st.sampled_from([0, 1, len(patch), 30]))] = patch
    return bytes(content)


def workbook():
    book, file = openpyxl.Workbook(), BytesIO()
    for line in LIST.decode().splitlines():
        book.active.append(line.split(","))
    book.save(file)
    return file.getvalue()


@pytest.fixture(scope="module")
def attempt(tmp_path_factory):
    path = tmp_path_factory.mktemp("fuzz") / "sample"

    def read(reader, content):
        path.write_bytes(content)
        try:
            return reader(path)
        except Refusal as refusal:
            assert "sample" in str(refusal)
            return None

    return read


def assert_finite(marks):
    if isinstance(marks, Landmarks):
        assert all(map(math.isfinite, (*marks.right_eye, *marks.left_eye, *(marks.mouth or ()))))


SOURCES = {"csv": LIST, "utf-16": LIST.decode().encode("utf-16"), "xlsx": workbook(), "nist": NIST}


@pytest.mark.parametrize("kind", SOURCES)
@given(data=st.data())
def test_sources(kind, attempt, data):
    for entry in attempt(read_source, data.draw(mutated(SOURCES[kind]))) or ():
        assert entry.subject or entry.problem
        assert_finite(entry.landmarks)
        try:
            assert entry.read().pixels.shape[2] == 3
        except Refusal as refusal:
            assert str(refusal)


@pytest.mark.parametrize("original", EYE_FILES)
@given(data=st.data())
def test_eye_files(original, attempt, data):
    for points in (attempt(read_eye_file, data.draw(mutated(original))) or {}).values():
        assert isinstance(points, Landmarks) or "sample" in points
        assert_finite(points)


@pytest.fixture(scope="module")
def pictures(tmp_path_factory):
    path = tmp_path_factory.mktemp("clips") / "clip"
    kinds = ("mp4", "mkv", "avi", "mpeg-ps", "raw h264")
    clips = [write_video(path, counting(4), kind).read_bytes() for kind in kinds]
    forms = ("JPEG orientation 6", "PNG P", "GIF P", "BMP RGB", "PPM L", ".png 12-bit RGB")
    photos = [*(FORMS[f](PIXELS) for f in forms), encoded(PIXELS, "TIFF"), planar_tiff(PIXELS)]
    documents = [paged("PDF", PIXELS), paged("TIFF", PIXELS, PIXELS), zipped({"a.jpg": photos[0]})]
    return {"video": clips, "photo": photos, "document": documents}


@pytest.mark.parametrize("kind", ["photo", "document", "video"])
@given(data=st.data())
def test_pictures(kind, pictures, attempt, data):
    content = data.draw(st.sampled_from(pictures[kind]).flatmap(mutated))
    if picture := attempt(lambda path: read_picture(path, 2 if kind == "video" else None), content):
        assert (picture.pixels.shape[2], picture.pixels.dtype) == (3, "uint8")
