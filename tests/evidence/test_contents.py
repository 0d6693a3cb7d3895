import shutil
import struct
import zipfile
from io import BytesIO

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image

from analyst_app.base.errors import ChoiceNeeded, Refusal
from analyst_app.evidence import contents as listing
from analyst_app.evidence.contents import PackedVideo, Unreadable, contents
from analyst_app.evidence.formats import archive
from analyst_app.evidence.picture import Picture
from analyst_app.evidence.reading import read_picture, reread
from analyst_app.storage.case.records import picture_key
from analyst_app.storage.stored import StoredOrigin
from tests.support.drawn import draw
from tests.support.footage import counting, write_video
from tests.support.stills import encoded, nist_file, paged, zipped

ONE, TWO = (draw(person, size=(60, 80))[0] for person in (1, 2))
PNG = encoded(ONE, "PNG")


@pytest.fixture
def saved(tmp_path):
    def save(content):
        (tmp_path / "evidence").write_bytes(content)
        return tmp_path / "evidence"

    return save


def pdf(*pages, rotation=0):
    """Each page is a list of (pixels, matrix)."""
    document = pdfium.PdfDocument.new()
    for placed in pages:
        page = document.new_page(600, 800)
        for pixels, matrix in placed:
            image = pdfium.PdfImage.new(document)
            image.set_bitmap(pdfium.PdfBitmap.from_pil(Image.fromarray(pixels)))
            image.set_matrix(pdfium.PdfMatrix(*matrix))
            page.insert_obj(image)
        page.gen_content()
        page.set_rotation(rotation)
    document.save(file := BytesIO())
    document.close()
    return file.getvalue()


def test_everything_in_a_zip_is_listed_and_read_again_from_a_copy(saved, tmp_path):
    clip = write_video(tmp_path / "clip", counting(3)).read_bytes()
    frames = write_video(tmp_path / "clip", counting(3), "raw mjpeg").read_bytes()
    record = nist_file({}, [{3: "FACE", 11: "PNG", 999: PNG}] * 2)
    members = {
        "day 1/улика.png": PNG,
        "__MACOSX/._a.png": b"clutter",
        "notes.txt": b"words",
        "in.zip": zipped({"b.tif": paged("TIFF", ONE, TWO), "clip.mp4": clip}),
        "cut.png": PNG[:200],
        "scan": pdf([], [(TWO, (60, 0, 0, 80, 9, 9))]),
        "a.an2": record,
        "frames": frames,
        "letter.docx": zipped({"[Content_Types].xml": b"<a/>", "word/media/1.png": PNG}),
    }
    found = list(contents(path := saved(zipped(members))))
    pictures = [each for each in found if isinstance(each, Picture)]
    assert [each.origin.place for each in pictures] == [
        "day 1/улика.png",
        "in.zip/b.tif, page 1",
        "in.zip/b.tif, page 2",
        "scan, page 2",
        "a.an2, face image 1",
        "a.an2, face image 2",
        "letter.docx/word/media/1.png",
    ]
    assert len({picture_key(each.origin) for each in pictures}) == len(pictures)
    copy = shutil.copy(path, tmp_path / "copy.zip")
    for picture, pixels in zip(pictures, (ONE, ONE, TWO, TWO, ONE, ONE, ONE), strict=True):
        assert StoredOrigin.of(picture.origin).live() == picture.origin
        assert np.array_equal(picture.pixels, pixels)
        assert np.array_equal(reread(picture.origin, copy).pixels, pixels)
    assert [each.place for each in found if isinstance(each, Unreadable)] == [
        "notes.txt",
        "cut.png",
    ]
    videos = [each for each in found if isinstance(each, PackedVideo)]
    for video, content in zip(videos, (clip, frames), strict=True):
        with video.open() as file:
            assert file.read() == content


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_two_members_of_one_name_stay_apart(saved):
    found = list(contents(saved(zipped([("a.png", PNG), ("a.png", encoded(TWO, "PNG"))]))))
    assert np.array_equal(reread(found[0].origin).pixels, ONE)
    assert np.array_equal(reread(found[1].origin).pixels, TWO)


@pytest.mark.parametrize("options", [{}, {"compression": "tiff_lzw"}, {"big_tiff": True}])
def test_a_place_is_asked_for_and_one_that_is_not_there_is_refused(options, saved):
    path = saved(paged("TIFF", ONE, TWO, **options))
    assert np.array_equal(read_picture(path, page=2).pixels, TWO)
    with pytest.raises(ChoiceNeeded, match="page 1 and page 2"):
        read_picture(path)
    for place in ({"page": 3}, {"member": "a"}, {"frame": 0}, {"stream": 2}):
        with pytest.raises(Refusal, match="has no"):
            read_picture(path, **place)


def test_the_first_page_keeps_the_key_that_the_first_release_gave_it(saved):
    origin = read_picture(saved(paged("TIFF", ONE, TWO)), page=1).origin
    assert picture_key(origin) == origin.sha256


@pytest.mark.parametrize(
    "content",
    [
        lambda: pdf([(ONE, (12, 0, 0, 16, 300, 500))]),
        lambda: pdf([(ONE[:40], (60, 0, 0, 40, 5, 45)), (ONE[40:], (60, 0, 0, 40, 5, 5))]),
        lambda: pdf([(ONE[::-1], (60, 0, 0, -80, 5, 100))]),
        lambda: pdf([(np.rot90(ONE), (80, 0, 0, 60, 5, 5))], rotation=90),
        lambda: in_a_form(pdf([(ONE, (30, 0, 0, 40, 20, 20))])),
    ],
    ids=["small on the page", "in strips", "flipped", "turned page", "in a form"],
)
def test_a_page_gives_its_picture_upright_and_at_its_own_resolution(content, saved):
    assert np.array_equal(read_picture(saved(content())).pixels, ONE)


def in_a_form(content):
    source, document = pdfium.PdfDocument(content), pdfium.PdfDocument.new()
    form = source.page_as_xobject(0, document).as_pageobject()
    form.transform(pdfium.PdfMatrix(0.5, 0, 0, 0.5, 100, 100))
    page = document.new_page(600, 800)
    page.insert_obj(form)
    page.gen_content()
    document.save(file := BytesIO())
    return file.getvalue()


def flagged(content, offset, code, value):
    """With one field of the zip's first directory entry changed."""
    content = bytearray(content)
    struct.pack_into(code, content, content.find(b"PK\x01\x02") + offset, value)
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: zipped({}), "holds no picture"),
        (lambda: pdf([]), "holds no picture"),
        (lambda: pdf([])[:200], "damaged PDF"),
        (lambda: zipped({"a": PNG})[:-30], "damaged zip"),
        (lambda: flagged(zipped({"a": PNG}), 8, "<H", 1), "password"),
        (lambda: flagged(zipped({"a": PNG}), 16, "<I", 1), "cannot be unpacked"),
        (lambda: flagged(zipped({"a": PNG}), 24, "<I", 10**9), "100 times its size"),
        (lambda: zipped({"a": PNG}, zipfile.ZIP_BZIP2), "unusual method"),
        (lambda: zipped({"a": zipped({"b": zipped({"c": zipped({"d": PNG})})})}), "too deep"),
        (lambda: zipped(dict.fromkeys("abcdef", PNG)), "more than 5 members"),
        (lambda: zipped({"a": zipped(dict.fromkeys("abcde", PNG))}), "more than 5 members"),
        (lambda: paged("TIFF", *[ONE] * 4), "more than 3 pages"),
        (
            lambda: (
                paged("PDF", ONE)
                .replace(b"/Width 60", b"/Width 9999")
                .replace(b"/Height 80", b"/Height 99999")
            ),
            "megapixels",
        ),
    ],
)
def test_a_file_with_nothing_usable_is_refused_with_its_cause(content, cause, saved, monkeypatch):
    monkeypatch.setattr(archive, "MAX_MEMBERS", 5)
    monkeypatch.setattr(listing, "MAX_PAGES", 3)
    with pytest.raises(Refusal, match=f"evidence.*{cause}"):
        next(contents(saved(content())))
