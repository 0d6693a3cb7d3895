"""The reference files from recorders and phones, each with its stated result."""

import json
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest

from analyst_app.evidence.lists.sources import read_source
from analyst_app.evidence.reading import read_picture
from analyst_app.evidence.video import Video
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case.recording import keep_evidence
from analyst_app.workflows.case.restore import restore, resume
from analyst_app.workflows.choosing import pictures_to_open
from analyst_app.workflows.gallery.creation import open_or_create_gallery
from analyst_app.workflows.gallery.enroll import enroll
from tests.support.sample import sample_entry
from tests.support.stills import encoded, paged, zipped


@pytest.fixture(scope="module")
def gallery(faces, tmp_path_factory):
    listed = read_source(faces / "london_gallery.csv")
    with open_or_create_gallery(tmp_path_factory.mktemp("london") / "gallery") as made:
        enroll(made, [each for each in listed if each.subject in ("001", "008", "011")])
    return made.folder


@pytest.mark.parametrize(
    ("given", "person", "recorded"),
    [
        (
            "photos/no-end-marker.jpg",
            "008",
            {"damage": {"cause": "its end marker is missing", "lost": None}},
        ),
        ("photos/cover-page-first.tif", "008", {"page": 2}),
        ("photos/scan.pdf", "008", {"page": 1}),
        ("photos/stills.zip", "008", {"member": "stills/1.jpg"}),
        ("video/raw.mjpeg --frame 40", "008", {"frame": 40}),
        ("video/two-cameras.mkv --frame 40 --stream 1", "008", {}),
        ("video/two-cameras.mkv --frame 40 --stream 2", "011", {"stream": 2}),
        ("video/dahua.dav --frame 40", "008", {"recorded_at": "2024-03-09T21:15:01.600"}),
    ],
)
def test_the_person_and_the_place(given, person, recorded, gallery, inputs, run):
    name, *options = given.split()
    found = json.loads(run("search", gallery, inputs / name, *options, "--json").stdout)
    assert found["candidates"][0]["subject"] == person
    assert recorded.items() <= found["views"][0].items()


def test_damage_is_said_and_kept_in_the_case(gallery, inputs, run, tmp_path):
    path = inputs / "photos/last-tenth-lost.jpg"
    result = run("search", gallery, path, "--case", tmp_path / "case", "--json")
    assert json.loads(result.stdout)["candidates"][0]["subject"] == "008"
    assert "11% of the picture is lost" in result.stderr
    with closing(Case.open(tmp_path / "case")) as case:
        kept = restore(case, 1).query.views[0].picture
    assert kept.origin.damage.lost == (0, 480, 540, 540)
    assert np.array_equal(kept.pixels, read_picture(path).pixels)


@pytest.mark.parametrize("name", ["last-tenth-lost.jpg", "cover-page-first.tif"])
def test_a_probe_that_was_never_marked_comes_back_as_it_opened(name, inputs, tmp_path):
    [picture] = pictures_to_open([inputs / "photos" / name])
    with closing(Case.create(tmp_path / "case", "7", "Examiner", "A reason")) as case:
        keep_evidence(case, picture)
        again = resume(case).unmarked
    assert replace(again.origin, path=picture.origin.path) == picture.origin


def test_a_face_that_reaches_into_the_lost_part_is_refused(gallery, inputs, run, tmp_path):
    (path := tmp_path / "cut.jpg").write_bytes(
        (inputs / "photos/no-end-marker.jpg").read_bytes()[:19_000]
    )
    result = run("search", gallery, path)
    assert result.exit_code == 1 and "reaches into" in result.stderr
    assert "reaches into" in run("enroll", tmp_path / "gallery", path).stdout


@pytest.mark.parametrize(
    ("given", "said"),
    [
        ("photos/no-end-marker.jpg --frame 0", "not a video, so it has no frame 0"),
        ("video/raw.mjpeg", "Choose a frame from 0 to 49. Use --frame."),
        ("video/two-cameras.mkv --frame 40", "camera 1 and camera 2. Choose one. Use --stream."),
    ],
)
def test_no_place_is_guessed_or_ignored(given, said, gallery, inputs, run):
    name, *options = given.split()
    result = run("search", gallery, inputs / name, *options)
    assert result.exit_code == 1 and said in result.stderr


def test_the_pictures_look_as_stated(inputs):
    def frames(name):
        with Video(inputs / "video" / name) as video:
            return [video.picture(n) for n in range(len(video))]

    positive = read_picture(inputs / "photos/white-is-zero-16-bit.tif").pixels
    assert positive[5, 5, 0] > 180
    hdr, plain = (
        read_picture(inputs / "video" / n, 40).pixels for n in ("hdr-pq.mov", "dahua.dav")
    )
    assert np.abs(hdr - plain.astype(int)).mean() < 5
    wide = read_picture(inputs / "video/half-width.mp4", 0)
    assert wide.size == (1920, 1080) and "aspect assumed to be 16:9" in wide.origin.place
    assert {each.size for each in frames("aspect-changes.h264")} == {(640, 360)}
    fields = [each.origin.field for each in frames("interlacing-starts.h264")]
    assert fields == [None] * 20 + ["top"] * 20


def test_a_cameras_own_wrapper_opens(inputs, tmp_path):
    (tmp_path / "start").write_bytes((inputs / "video/ip-camera.265").read_bytes()[:200_000])
    assert read_picture(tmp_path / "start", 0).size == (2560, 1920)


def portrait(person):
    return np.pad(sample_entry(person).read().pixels, ((30, 30), (30, 30), (0, 0)), "edge")


def test_two_people_in_a_document_are_never_chosen_between(gallery, run, tmp_path):
    (path := tmp_path / "two.pdf").write_bytes(
        paged("PDF", portrait(0), portrait(0) * 0, portrait(2))
    )
    assert "page 1 and page 3. Choose one. Use --page." in run("search", gallery, path).stderr
    assert "Searched two.pdf, page 3." in run("search", gallery, path, "--page", 3).stdout
    assert [at["page"] for at in json.loads(run("locate", path, "--json").stdout)["photos"]] == [
        1,
        3,
    ]
    assert "column file_page" in run("enroll", tmp_path / "g", path).stdout
    for page in (1, 3, 3):
        run("enroll", tmp_path / "g", path, "--page", page)
    with Gallery.open(tmp_path / "g") as made:
        assert (made.state().people, made.state().faces) == (2, 2)


def test_a_zip_is_enrolled_as_its_folder_would_be_and_exported_with_its_members(run, tmp_path):
    members = {f"all/{name}/1.png": encoded(portrait(n), "PNG") for n, name in ((0, "A"), (2, "B"))}
    members["all/B/scan.tif"] = paged("TIFF", portrait(2) * 0, portrait(2))
    (path := tmp_path / "people.zip").write_bytes(zipped(members))
    counts = [json.loads(run("enroll", tmp_path / "g", path, "--json").stdout) for _ in range(2)]
    assert [each["enrolled"] for each in counts] == [3, 0]
    run("export", tmp_path / "g", "-o", tmp_path / "list.csv")
    listed = [(e.subject, e.member, e.page) for e in read_source(tmp_path / "list.csv")]
    assert listed == [
        ("A", "all/A/1.png", None),
        ("B", "all/B/1.png", None),
        ("B", "all/B/scan.tif", 2),
    ]
