import json
import shutil

import numpy as np
import pytest
from PIL import Image

from analyst_app.evidence.lists.sources import read_source
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.verify import verify_gallery
from tests.support import crowd
from tests.support.drawn import draw, save_list, save_photo, save_photos, subject


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "gallery"


@pytest.fixture
def enroll(run, folder):
    def call(*arguments):
        result = run("enroll", folder, *arguments, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return call


def photos_in(folder):
    with Gallery.open(folder) as gallery:
        return [photo for page in gallery.pages() for photo in page]


def best_for(run, folder, probe):
    eyes = ",".join(map(str, (*probe.landmarks.right_eye, *probe.landmarks.left_eye)))
    result = run("search", folder, probe.path, "--eyes", eyes, "--json")
    return json.loads(result.stdout)["candidates"][0]["subject"]


def test_a_folder_is_enrolled_with_automatic_eyes_and_nothing_is_guessed(tmp_path, folder, enroll):
    source = tmp_path / "photos"
    drawn = save_photos(source, 2)
    Image.fromarray(np.hstack([draw(5)[0], draw(6)[0]])).save(source / "pair.png")
    Image.new("RGB", (200, 200), "grey").save(source / "wall.png")
    (source / "cut.png").write_bytes(drawn[0].path.read_bytes()[:900])
    (source / "Thumbs.db").write_text("clutter")
    result = enroll(source)
    assert result["enrolled"] == 2
    assert result["needs_eyes"] == [str(source / "pair.png"), str(source / "wall.png")]
    assert [each["path"] for each in result["skipped"]] == [str(source / "cut.png")]
    pair, first, _, wall = photos_in(folder)
    assert (pair.review.reason, wall.review.reason) == ("2 faces were found.", "No face was found.")
    assert (first.subject, first.placed_by) == (subject(0), "cascade")
    assert first.landmarks.right_eye == pytest.approx(drawn[0].landmarks.right_eye, abs=6)


def test_enrolling_again_adds_only_what_is_new_even_after_a_rename(tmp_path, folder, enroll):
    assert enroll(save_list(tmp_path / "list.csv", 2))["enrolled"] == 2
    with Gallery.open(folder) as gallery, gallery.edit() as editor:
        editor.people.edit_record(1, "Renamed", {})
    result = enroll(save_list(tmp_path / "list.csv", 3))
    assert (result["enrolled"], result["already_enrolled"]) == (1, 2)
    assert [photo.subject for photo in photos_in(folder)] == ["Renamed", subject(1), subject(2)]


def test_an_eye_file_finishes_photos_that_wait(tmp_path, folder, enroll):
    (tmp_path / "photos").mkdir()
    Image.fromarray(np.hstack([draw(5)[0], draw(6)[0]])).save(tmp_path / "photos/pair.png")
    assert len(enroll(tmp_path / "photos")["needs_eyes"]) == 1
    assert len(enroll(tmp_path / "photos")["needs_eyes"]) == 1
    (tmp_path / "eyes.txt").write_text("pair 90 130 150 130\n")
    result = enroll(tmp_path / "photos", "--eyes", tmp_path / "eyes.txt")
    assert (result["enrolled"], result["needs_eyes"]) == (1, [])
    (photo,) = photos_in(folder)
    assert (photo.landmarks.left_eye, photo.placed_by) == ((150, 130), "list")


@pytest.mark.in_folder
def test_bad_rows_are_skipped_and_namesakes_stay_apart(tmp_path, folder, enroll):
    save_photos(tmp_path, 1, (0, 1, 2))
    (tmp_path / "list.csv").write_text(
        "path,subject,right_eye_x,right_eye_y,left_eye_x,left_eye_y,born\n"
        "person-000/0.png,007,90,130,150,130,1980\n"
        "person-000/0.png,007,90,130,150,130,1980\n"
        "person-000/1.png,007,90,130,150,130,1981\n"
        "person-000/2.png,007,90,130,950,130,1982\n"
        "absent.png,008,90,130,150,130,\n"
        "gallery/gallery.db,009,90,130,150,130,\n"
    )
    enroll(tmp_path / "list.csv")
    outside, absent, own = (each["reason"] for each in enroll(tmp_path / "list.csv")["skipped"])
    assert "outside the picture" in outside and "does not exist" in absent and "own folder" in own
    assert [(p.person_id, p.subject, p.details) for p in photos_in(folder)] == [
        (1, "007", {"born": "1980"}),
        (2, "007", {"born": "1981"}),
    ]


def test_a_preview_shows_the_names_and_creates_nothing(tmp_path, folder, enroll):
    (tmp_path / "flat").mkdir()
    for name in ("Ann_Lee_01.jpg", "Ann_Lee_02.jpg"):
        (tmp_path / "flat" / name).write_text("not read")
    shown = enroll(tmp_path / "flat", "--preview", "--naming", "numbered")["photos"]
    assert [photo["subject"] for photo in shown] == ["Ann_Lee", "Ann_Lee"]
    assert not folder.exists()


def test_an_export_reads_back_as_the_same_annotations(tmp_path, folder, enroll, run):
    enroll(save_list(tmp_path / "list.csv", 2))
    with Gallery.open(folder) as gallery, gallery.edit() as editor:
        editor.people.edit_record(1, "=1+1", {"note": "<b>x</b>"})
    assert run("export", folder, "-o", tmp_path / "out.csv").exit_code == 0
    listed = read_source(tmp_path / "out.csv")
    assert [(e.path, e.subject, e.landmarks, e.details) for e in listed] == [
        (p.origin.path, p.subject, p.landmarks, p.details) for p in photos_in(folder)
    ]
    assert run("export", folder, "-o", folder / "gallery.db").exit_code == 1


def test_moved_originals_are_still_searched_and_can_be_relinked(tmp_path, folder, enroll, run):
    enroll(save_list(tmp_path / "list.csv", 4))
    moved = shutil.move(tmp_path / "photos", tmp_path / "elsewhere")
    assert best_for(run, folder, save_photo(tmp_path / "probes", 2, 1)) == subject(2)
    assert ["has moved" in problem for problem in verify_gallery(folder)] == [True] * 4
    (moved / subject(0) / "0.png").rename(moved / "renamed.dat")
    assert run("relink", folder, tmp_path).exit_code == 0
    assert verify_gallery(folder) == []
    assert photos_in(folder)[0].origin.path == moved / "renamed.dat"


def test_a_changed_original_is_named_and_never_relinked(tmp_path, folder, enroll, run):
    enroll(save_list(tmp_path / "list.csv", 2))
    path = photos_in(folder)[1].origin.path
    Image.fromarray(draw(9)[0]).save(path)
    (problem,) = verify_gallery(folder)
    assert f"{path}, has changed" in problem
    result = run("relink", folder, tmp_path)
    assert result.exit_code == 1 and f"Not found: {path}" in result.stdout


def test_a_person_who_was_searched_for_is_erased_whole(tmp_path, folder, enroll, run):
    enroll(save_list(tmp_path / "list.csv", 3))
    probe = save_photo(tmp_path / "probes", 1, 1)
    assert best_for(run, folder, probe) == subject(1)
    refused = run("remove", folder, subject(1), "Nobody")
    assert refused.exit_code == 1 and "no person named “Nobody”" in refused.stderr
    assert run("remove", folder, subject(1)).exit_code == 0
    assert subject(1).encode() not in crowd.bytes_under(folder)
    assert best_for(run, folder, probe) != subject(1)
    assert run("verify", folder).exit_code == 0


@pytest.mark.in_folder
def test_a_network_added_later_gets_templates_that_are_erased_too(
    tmp_path, folder, enroll, run, networks
):
    enroll(save_list(tmp_path / "list.csv", 3))
    before = set(folder.glob("templates/*"))
    run("models", "add", networks / "mobilefacenet.onnx", "--preset", "imagenet")
    assert enroll(tmp_path / "list.csv")["enrolled"] == 0
    files = set(folder.glob("templates/*"))
    assert files > before
    run("remove", folder, subject(1))
    for file in files:
        assert list(np.fromfile(file, "f4").reshape(3, -1).any(axis=1)) == [True, False, True]
