"""What an enrolment cannot be sure of, or does not take, it says."""

import json
import shlex
from dataclasses import replace

import pytest

from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.nist import read_nist_face
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery, PendingEyes
from tests.support.drawn import save_photo


def test_other_eyes_for_an_enrolled_photo_are_not_dropped_in_silence(run, tmp_path):
    def enrol(entry):
        write_face_list(tmp_path / "list.csv", [entry])
        return run("enroll", tmp_path / "gallery", tmp_path / "list.csv").stderr

    entry = save_photo(tmp_path, 0)
    assert enrol(entry) == enrol(entry) == ""
    assert "with other eyes" in enrol(replace(entry, landmarks=entry.landmarks.moved(1, (3, 0))))


@pytest.fixture
def enrol(run, tmp_path):
    return lambda *arguments: run("enroll", tmp_path / "gallery", *arguments)


def previewed(result, *keys):
    return [tuple(photo[key] for key in keys) for photo in json.loads(result.stdout)["photos"]]


def test_a_code_page_stops_the_command_until_it_is_named(enrol, inputs, tmp_path):
    source = inputs / "lists/polish-cp1250.csv"
    refused = enrol(source)
    assert refused.exit_code == 1 and not (tmp_path / "gallery").exists()
    assert "--encoding cp1250     Żółć Łąka, Gęś Dąb" in refused.stderr
    named = enrol(source, "--encoding", "windows-1250", "--preview", "--json")
    assert previewed(named, "subject") == [("Żółć Łąka",), ("Gęś Dąb",)]
    assert enrol(source, "--encoding", "rot13").exit_code == 2


def test_every_command_that_reads_a_list_takes_its_encoding(run, inputs, tmp_path):
    source = inputs / "lists/polish-cp1250.csv"
    (tmp_path / "yale_gallery.csv").write_bytes(source.read_bytes())
    for call in (
        ("train", source, "-o", tmp_path / "model"),
        ("train", source, "--points", "-o", tmp_path / "model"),
        ("evaluate", "--gallery", source),
        ("papers", tmp_path),
    ):
        assert "--encoding" in run(*call).stderr
        assert "ncoding" not in run(*call, "--encoding", "cp1250").stderr.replace(str(tmp_path), "")


def test_own_headers_are_proposed_and_never_assumed(enrol, inputs, tmp_path):
    source = inputs / "lists/own-headers.csv"
    refused = enrol(source)
    assert refused.exit_code == 1 and not (tmp_path / "gallery").exists()
    proposed = shlex.split(refused.stderr.split("add: ")[1])
    assert previewed(enrol(source, *proposed, "--preview", "--json"), "person_id", "subject") == [
        ("P-1", "Name A"),
        ("P-1", "Alias of A"),
        ("P-2", "Name A"),
    ]
    partly = ("--column", "path=Photo", "--column", "subject=Name", "--preview")
    assert '--column "person_id=Person no."' in enrol(source, *partly).stderr
    mistyped = enrol(source, *partly, "--column", "person_id=Persn no.")
    assert mistyped.exit_code == 1 and "no such column" in mistyped.stderr
    assert enrol(source, "--column", "who=Name").exit_code == 2


def test_another_agencys_name_field_is_proposed(enrol, inputs):
    source = inputs / "nist/other-agency-1.an2"
    unmapped = enrol(source, "--preview", "--json")
    assert previewed(unmapped, "subject") == [("other-agency-1",)]
    assert "--column subject=2.030" in unmapped.stderr
    mapped = enrol(source, "--column", "subject=2.030", "--preview", "--json")
    assert previewed(mapped, "subject") == [("NAME/AAAA",)] and not mapped.stderr


def test_eyes_off_the_face_wait_for_review(enrol, inputs):
    result = json.loads(enrol(inputs / "lists/eyes-off-the-face.csv", "--json").stdout)
    assert (result["enrolled"], len(result["needs_eyes"])) == (0, 1)


def test_a_waiting_nist_face_gets_its_eyes_in_the_pixels_that_were_recorded(
    enrol, inputs, tmp_path
):
    source = inputs / "nist/pixel-aspect.an2"
    as_stored = read_nist_face(source, None, as_stored=True).origin
    with Gallery.create(tmp_path / "gallery") as gallery:
        with gallery.edit() as editor:
            editor.add_photo("A,B", {}, as_stored, PendingEyes("No face was found."))
        enrol(source)
        (photo,) = gallery.photos_of_file(as_stored.sha256)
    assert photo.origin == as_stored and photo.landmarks.left_eye[0] == pytest.approx(62, abs=3)


@pytest.mark.parametrize("kind", ["gallery", "case"])
def test_no_gallery_is_made_inside_a_gallery_or_a_case(run, tmp_path, kind):
    {"gallery": Gallery, "case": Case}[kind].create(tmp_path / "outer").close()
    result = run("enroll", tmp_path / "outer" / "a" / "b", save_photo(tmp_path, 0).path)
    assert result.exit_code == 1 and f"inside the {kind}" in result.stderr
    assert not (tmp_path / "outer" / "a").exists()


@pytest.mark.parametrize("last", ["Total,2", "2,Total:", "Summe Personen,2"])
def test_a_total_row_is_no_person_but_a_person_of_that_name_is(enrol, tmp_path, last):
    save_photo(tmp_path, 0).path.rename(tmp_path / "7.png")
    (tmp_path / "list.csv").write_text(f"path,subject\n7.png,Ann\n7,Total\n{last}\n")
    result = enrol(tmp_path / "list.csv", "--preview")
    assert "2 photos of 2 people" in result.stderr and "the sheet's total" in result.stdout
