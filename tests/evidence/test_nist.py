from dataclasses import replace

import numpy as np
import pytest

from analyst_app.evidence.lists.columns import ColumnChoice
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.sources import read_source
from analyst_app.evidence.lists.text import UnknownEncoding
from analyst_app.evidence.reading import read_picture, reread
from analyst_app.workflows.gallery.preview import preview
from tests.support.stills import encoded, nist_file

PIXELS = np.random.default_rng(0).integers(0, 256, (30, 20, 3), np.uint8)
FACE = {3: "FACE", 11: "PNG", 999: encoded(PIXELS, "PNG")}


def entry(folder, details, domain=None, *named):
    (folder / "a.an2").write_bytes(nist_file(details, [FACE], domain))
    return preview([folder / "a.an2"], ReadOptions(columns=ColumnChoice(named))).entries[0]


def test_faces_and_details_are_taken_but_not_tattoos(tmp_path):
    path = tmp_path / "booking.eft"
    images = [
        {3: "TATTOO", 11: "PNG", 999: encoded(PIXELS[:9], "PNG")},
        {3: "FACE", 11: "PNG", 20: "L", 999: encoded(PIXELS[::-1], "PNG")},
        {3: "FACE", 11: "NONE", 12: "RGB", 6: 20, 7: 30, 20: "F", 999: PIXELS.tobytes()},
    ]
    name = "PEÑA,JOSÉ".encode().decode("latin-1")
    path.write_bytes(nist_file({18: name, 19: ["PEPE", "JOE"], 22: "19800131", 77: "x"}, images))
    side, front = read_source(tmp_path)
    assert side.subject == front.subject == "PEÑA,JOSÉ" and not side.stands_alone
    assert side.details == {
        "aliases": "PEPE",
        "aliases (2)": "JOE",
        "date of birth": "19800131",
        "field 2.077": "x",
        "transaction number": "0001",
    }
    assert np.array_equal(side.read().pixels, PIXELS[::-1])
    assert np.array_equal(reread(side.read().origin).pixels, PIXELS[::-1])
    assert np.array_equal(read_picture(path).pixels, PIXELS)


@pytest.mark.parametrize(
    ("details", "domain", "subject"),
    [
        ({18: "DOE"}, "NORAM", "DOE"),
        ({18: "DOE,JO", 24: "F"}, None, "DOE,JO"),
        ({18: "DOE,JO", 22: "19800131"}, "INTERPOL", "a"),
        ({18: "LEEDS,UK"}, None, "a"),
        ({18: "LEEDS,UK", 22: "theft"}, None, "a"),
    ],
)
def test_fields_are_named_only_where_the_scheme_shows(details, domain, subject, tmp_path):
    listed = entry(tmp_path, details, domain)
    assert listed.subject == subject and ("field 2.018" in listed.details) == (subject == "a")


@pytest.mark.parametrize("born", ["00000000", "99999999", "19800000", "19000101", ""])
def test_an_unknown_birth_date_or_number_identifies_nobody(born, tmp_path):
    assert entry(tmp_path, {14: "000000", 18: "DOE,JO", 22: born}, "NORAM").stands_alone
    numbered = entry(tmp_path, {14: "123AB4", 18: "DOE,JO", 22: born}, "NORAM")
    assert (numbered.person_id, numbered.stands_alone) == ("FBI number 123AB4", False)


def test_another_agencys_fields_can_be_mapped(tmp_path):
    named = (("subject", "2.030"), ("person_id", "2.010"))
    listed = entry(tmp_path, {10: "77", 18: "0", 30: "LEE/ANN"}, None, *named)
    assert (listed.subject, listed.person_id, listed.stands_alone) == ("LEE/ANN", "77", False)


def test_a_name_in_a_code_page_is_asked_about_but_the_face_is_still_a_probe(tmp_path):
    path = tmp_path / "a.an2"
    path.write_bytes(nist_file({18: "DĄB,JO".encode("cp1250").decode("latin-1")}, [FACE], "NORAM"))
    with pytest.raises(UnknownEncoding, match=r"a\.an2 is not Unicode"):
        read_source(path)
    assert read_source(path, ReadOptions(encoding="cp1250"))[0].subject == "DĄB,JO"
    assert np.array_equal(read_picture(path).pixels, PIXELS)


def test_a_comment_is_not_the_images_tag(inputs):
    assert read_picture(inputs / "nist/comment-holds-999.an2").size == (92, 112)


def test_pixels_are_made_square_unless_they_were_recorded_as_stored(inputs):
    picture = read_picture(inputs / "nist/pixel-aspect.an2")
    assert picture.size == (184, 112)
    assert np.array_equal(reread(picture.origin).pixels, picture.pixels)
    first_release = replace(picture.origin, aspect=None)
    assert (reread(first_release).size, reread(first_release).origin) == ((92, 112), first_release)


def test_with_units_the_scales_are_densities(tmp_path):
    (tmp_path / "a").write_bytes(nist_file({}, [{8: 1, 9: 600, 10: 300, **FACE}]))
    assert read_picture(tmp_path / "a").size == (20, 60)


def test_a_binary_fingerprint_record_is_passed_over(tmp_path):
    whole = nist_file({}, [FACE])
    header, rest = whole.split(b"\x1c", 1)
    longer = header.replace(b"\x1e", b"\x1e4\x1f9\x1e", 1).replace(
        b":%d\x1d" % (len(header) + 1), b":%d\x1d" % (len(header) + 5), 1
    )
    (tmp_path / "a").write_bytes(longer + b"\x1c" + b"\0\0\0\x09\x09\x1c\x1d:1" + rest)
    assert np.array_equal(read_picture(tmp_path / "a").pixels, PIXELS)


def test_bad_files_are_named(tmp_path):
    whole = nist_file({}, [FACE])
    files = {
        "is a truncated": whole[:-200],
        "holds no Type-10 face": nist_file({}, [{**FACE, 3: "SCAR"}]),
        "is not an ANSI/NIST": b"<?xml version='1.0'?>",
        "has more than 300 records": nist_file({}, [{3: "FACE"}] * 301),
        "goes on after the last record": whole + whole,
    }
    for number, content in enumerate([whole, *files.values()]):
        (tmp_path / f"{number}.an2").write_bytes(content)
    good, *bad = read_source(tmp_path)
    assert (good.subject, good.problem) == ("0", None)
    assert all(cause in listed.problem for cause, listed in zip(files, bad, strict=True))
