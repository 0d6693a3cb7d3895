import dataclasses
import errno
import json
import os
import shutil
import zipfile
from contextlib import closing, suppress
from datetime import datetime

import cv2
import numpy as np
import pytest
from msgspec.structs import replace
from PIL import Image

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Cancelled
from analyst_app.evidence.contents import contents
from analyst_app.evidence.lists.sources import read_source
from analyst_app.evidence.reading import read_picture
from analyst_app.faces.face import Landmarks
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.tracks import shows
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.evidence import curating, exhibits, whereabouts
from analyst_app.workflows.evidence.look_alikes import alike_across, alike_within
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.search_all import best_faces, best_views
from analyst_app.workflows.evidence.taking_in import intake
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.gallery.people import merge_people
from analyst_app.workflows.search.checking import RankedSearch
from analyst_app.workflows.search.query import ProbeView
from analyst_app.workflows.verify import verify
from tests.support import case_faults, drawn, evidence
from tests.support import gallery_faults as faults
from tests.support.cases import BY_HAND, search
from tests.support.footage import scene, write_video
from tests.support.stills import encoded

KILLS = int(os.environ.get("ANALYST_APP_KILLS", 2))
FILES = {1: ["clip.mp4", "pair.png"], 2: ["pair.png", "phone.zip"], 3: ["packed.mp4"]}


@pytest.fixture(scope="module")
def networked(tmp_path_factory, networks):
    """One home for all, so that the network is loaded once."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ANALYST_APP_HOME", str(folder := tmp_path_factory.mktemp("networked")))
        evidence.install_networks(networks)
        yield folder


@pytest.fixture(autouse=True)
def home(networked, monkeypatch):
    monkeypatch.setenv("ANALYST_APP_HOME", str(networked))


@pytest.fixture(scope="module")
def disk(tmp_path_factory, faces):
    return evidence.disk(tmp_path_factory.mktemp("seized") / "disk", faces)


@pytest.fixture(scope="module")
def triaged(tmp_path_factory, disk, networked):
    with closing(Case.create(folder := tmp_path_factory.mktemp("triaged") / "case")) as case:
        triage(case, [disk])
    return folder


@pytest.fixture
def folder(triaged, tmp_path):
    return shutil.copytree(triaged, tmp_path / "case")


@pytest.fixture
def case(folder):
    with closing(Case.open(folder)) as opened:
        yield opened


def files_by_unknown(history):
    return {
        number: sorted(
            history.exhibits[t.origin.sha256].file.name for t in history.sorting.tracks_of(number)
        )
        for number in history.sorting.unknowns
    }


def test_a_disk_becomes_exhibits_and_unknowns(case, disk):
    history = case.history
    assert files_by_unknown(history) == FILES
    assert [(each.number, each.file.name, each.camera) for each in history.exhibits.values()] == [
        (1, "clip.mp4", "door"),
        (2, "pair.png", "lobby"),
        (3, "phone.zip", ""),
        (4, "packed.mp4", "yard"),
    ]
    ((path, reason),) = intake.faults(history)
    assert path == str(disk / "lobby" / "notes.txt") and "not a photo" in reason
    assert all(log_text.log_row(history, each)[-1] for each in history.entries)
    assert verify(case.folder).problems == [] and not intake.interrupted_sources(history)


def test_the_same_files_again_add_nothing_and_a_copy_is_named(case, disk, tmp_path):
    copy = shutil.copy(disk / "lobby" / "pair.png", tmp_path / "copy.png")
    triage(case, [disk, copy, case.folder])
    assert files_by_unknown(case.history) == FILES
    assert len(list((case.folder / "evidence").iterdir())) == 4
    refused = intake.refused_files(case.history)
    assert "is the same file as" in refused[str(copy)] and "or a case" in refused[str(case.folder)]


def test_later_evidence_joins_an_unknown_unless_that_one_was_judged(case, faces, tmp_path):
    with drawn.build_gallery(tmp_path, people=2) as gallery, ExhibitReader(case) as reader:
        number = record_search(case, search(gallery, *best_views(case, 1, reader)), gallery)
    ReviewSession(number, 1, False).decide(case, Outcome.LEAD, "A scar")
    first, second, _ = (evidence.head(faces, each, smiling=True) for each in evidence.PEOPLE)
    (tmp_path / "later.png").write_bytes(evidence.still(second, first))
    clip = next(iter(case.history.exhibits))
    exhibits.withdraw(case, clip, "The lead is set aside for a while")
    triage(case, [tmp_path / "later.png"])
    exhibits.reinstate(case, clip)
    assert files_by_unknown(case.history) == FILES | {2: ["later.png", *FILES[2]], 4: ["later.png"]}
    assert [[each.unknown.number for each in pair] for pair in alike_within(case)] == [[1, 4]]


def test_a_track_can_be_cut_and_what_was_searched_goes_with_its_half(case, tmp_path):
    (track,) = case.history.sorting.unknowns[3].tracks
    whole = case.history.sorting.tracks[track]
    with drawn.build_gallery(tmp_path, people=2) as gallery, ExhibitReader(case) as reader:
        last = reader.view_at(whole, whole.sightings[-1])
        record_search(case, search(gallery, last), gallery)
    assert case.history.run(1).unknown == 3
    with pytest.raises(Refusal, match="after the track's first"):
        curating.cut(case, track, whole.sightings[0].frame)
    later = curating.cut(case, track, whole.sightings[-1].frame)
    sorting = case.history.sorting
    assert sorting.tracks_of(later)[0].sightings == whole.sightings[-1:]
    assert sorting.tracks_of(3)[0].sightings == whole.sightings[:-1]
    with Gallery.open(gallery.folder) as gallery:
        record_search(case, search(gallery, last), gallery)
    assert [run.unknown for run in case.history.runs] == [later, later]
    curating.undo(case)
    assert case.history.sorting.tracks_of(3) == [whole]
    assert [run.unknown for run in case.history.runs] == [3, 3]


def test_a_zips_videos_are_withdrawn_and_reinstated_with_it(case, run):
    archive = list(case.history.exhibits)[2]
    exhibits.withdraw(case, archive, "Another case's")
    assert files_by_unknown(case.history) == {1: FILES[1], 2: ["pair.png"]}
    assert "packed.mp4 is left out" in run("triage", case.folder).stderr
    exhibits.reinstate(case, archive)
    assert files_by_unknown(case.history) == FILES


def test_a_camera_and_offset_apply_to_a_file_that_the_case_holds(case, disk):
    for _ in range(2):
        triage(case, [disk / "phone.zip"], stated=intake.Stated("Phone", 60))
    stated = [(each.camera, each.clock_offset) for each in case.history.exhibits.values()]
    assert stated == [("door", 0), ("lobby", 0), ("Phone", 60), ("yard", 60)]
    assert len(case.history.every(records.Described)) == 2


def test_no_face_is_passed_over_in_silence(faces, tmp_path):
    first, second, third = (evidence.head(faces, each) for each in evidence.PEOPLE)
    (disk := tmp_path / "disk" / "$RECYCLE.BIN").mkdir(parents=True)
    (disk / ".trashed-1.png").write_bytes(evidence.still(first))
    (disk / "._litter.png").write_bytes(b"Left by macOS")
    with zipfile.ZipFile(disk / "phone.zip", "w") as archive:
        archive.writestr(".trashed-2.png", evidence.still(second))
    whole = encoded(np.vstack([third, first]), "JPEG")
    (disk / "cut.jpg").write_bytes(whole[: len(whole) * 3 // 4])
    Image.fromarray(first).save(
        disk / "two.gif", append_images=[Image.fromarray(third)], save_all=True
    )
    with closing(Case.create(tmp_path / "case")) as case:
        triage(case, [disk.parent])
    assert [each.faces for each in case.history.exhibits.values()] == [1, 1, 1, 1]
    cut, animation = (reason for _, reason in intake.faults(case.history))
    assert "may have shown more faces" in cut and "only its first picture" in animation


def test_a_full_disk_stops_the_triage_and_loses_nothing(disk, tmp_path):
    def fill_up(stage, done, total):
        if stage == "Copying packed.mp4":
            raise OSError(errno.ENOSPC, "No space left on device")

    with closing(Case.create(tmp_path / "case")) as case:
        with pytest.raises(Refusal, match="Make room"):
            triage(case, [disk / "phone.zip"], fill_up)
        triage(case, [disk / "phone.zip"])
    assert files_by_unknown(case.history) == {1: ["phone.zip"], 2: ["packed.mp4"]}


def test_a_file_on_a_failing_disk_stops_no_other(disk, tmp_path, monkeypatch):
    def failing(path):
        if path.name == "clip.mp4":
            raise OSError(errno.EIO, "Input/output error")
        return contents(path)

    monkeypatch.setattr(intake, "contents", failing)
    with closing(Case.create(tmp_path / "case")) as case:
        triage(case, [disk / "door", disk / "lobby" / "pair.png"])
    assert len(case.history.sorting.unknowns) == 2
    assert intake.faults(case.history)[0][1] == "clip.mp4 cannot be read: Input/output error."


def test_a_face_marked_at_another_shape_is_never_taken_for_its_neighbour(faces, tmp_path):
    """Squeezed, the second face lies just where the first does at full width."""
    heads = [evidence.head(faces, each) for each in evidence.PEOPLE[:2]]
    wide = scene((heads[0], 100, 16), (heads[1], 280, 16), size=(768, 576))
    clip = write_video(tmp_path / "half.mp4", [cv2.resize(wide, (352, 576))] * 3)
    squeezed = read_picture(clip, 1, aspect=352 / 576)
    view = ProbeView(squeezed, Landmarks((159, 91), (171, 91), (165, 124)), BY_HAND)
    with closing(Case.create(tmp_path / "case")) as case:
        curating.add_face(case, view)
        triage(case, [clip])
        marked, scanned = case.history.sorting.tracks_of(1)
        assert scanned.sightings[0].right_x == pytest.approx(347, abs=5)
        with ExhibitReader(case) as reader:
            assert reader.picture_of(marked, 2).origin.frame == 2
    (neighbour,), kept = case.history.sorting.tracks_of(2), marked.faces[0].view
    first_release = replace(kept.source, origin=replace(kept.source.origin, aspect=None))
    assert not shows(neighbour, replace(kept, source=first_release, size=None))
    as_a_photo = replace(neighbour.origin, frame=None)
    own = neighbour.faces[0].view
    assert not shows(neighbour, replace(own, source=replace(own.source, origin=as_a_photo)))


def test_the_best_views_take_cameras_in_turn(case):
    first, second, *_ = (each.view.source.origin.sha256 for each in best_faces(case.history, 1))
    assert first != second


def test_a_stated_clock_and_its_offset_give_the_true_time(case):
    clip = next(iter(case.history.exhibits))
    exhibits.describe(case, [clip], camera=" Front door ", clock_start=datetime(2024, 3, 9, 0, 1))
    exhibits.describe(case, [clip], clock_offset=-120)
    _, track = whereabouts.in_order(case.history, case.history.sorting.unknowns[1])[0]
    told = whereabouts.of_track(case.history, track)
    assert told.startswith("Exhibit 1, clip.mp4 (Front door), 0:00:00.")
    assert told.endswith("at 2024-03-08 23:59:00")


def test_a_cancelled_triage_keeps_what_it_found_and_goes_on(disk, tmp_path):
    def stop_at_the_zip(stage, done, total):
        if "packed.mp4" in stage and stage.startswith("Scanning"):
            raise Cancelled

    with closing(Case.create(tmp_path / "case")) as case:
        with pytest.raises(Cancelled):
            triage(case, [disk], stop_at_the_zip)
        assert len(case.history.sorting.unknowns) == 2
        assert intake.interrupted_sources(case.history) == [disk]
        triage(case)
        assert files_by_unknown(case.history) == FILES
        intake.give_up(case)
        assert not intake.interrupted_sources(case.history)


def test_killed_at_any_moment_it_resumes_with_no_face_lost_or_doubled(disk, tmp_path, networked):
    _, seconds = faults.finished(case_faults.triaging, tmp_path / "timed", disk, networked)
    for moment, delay in enumerate(faults.moments(seconds, KILLS)):
        folder = tmp_path / str(moment)
        faults.killed(delay, case_faults.triaging, folder, disk, networked)
        with closing(Case.open_or_create(folder)) as case:
            triage(case, [disk])
            assert files_by_unknown(case.history) == FILES
        assert verify(folder).problems == []


def test_two_programs_never_log_one_exhibit_twice(disk, tmp_path):
    clip, rivals = disk / "door" / "clip.mp4", []

    def overtake(stage, done, total):
        if stage.startswith("Copying") and not rivals:
            rivals.append(Case.open(case.folder))
            with closing(rivals[0]) as rival:
                triage(rival, [clip])

    with closing(Case.create(tmp_path / "case")) as case:
        with suppress(Refusal):
            triage(case, [clip], overtake)
        assert len(case.refresh().sorting.tracks) == 1
        assert not any(each.owes_a_scan for each in case.history.exhibits.values())


def test_with_no_network_only_tracks_are_grouped(disk, tmp_path, monkeypatch, run):
    monkeypatch.setenv("ANALYST_APP_HOME", str(tmp_path / "home"))
    result = run("triage", tmp_path / "case", disk / "door", disk / "lobby" / "pair.png", "--json")
    found = [len(each["sightings"]) > 1 for each in json.loads(result.stdout)["unknowns"]]
    assert found == [True, False, False] and "no face network" in result.stderr


def test_triage_prints_every_sighting(run, folder, disk):
    printed = json.loads(run("triage", folder, "--json").stdout)
    first = printed["unknowns"][0]
    in_clip, *_, in_still = first["sightings"]
    assert (first["label"], first["candidates"]) == ("A", [])
    assert (in_clip["path"], in_clip["frame"]) == (str(disk / "door" / "clip.mp4"), 0)
    assert in_still["frame"] is None and in_still["right_eye"] == pytest.approx([67, 91], abs=3)
    assert [each["path"] for each in printed["skipped"]] == [str(disk / "lobby" / "notes.txt")]


def test_a_face_that_was_marked_and_then_scanned_is_listed_once(run, disk, tmp_path):
    pair = disk / "lobby" / "pair.png"
    view = ProbeView(read_picture(pair), Landmarks((67, 91), (92, 91)), BY_HAND)
    with closing(Case.create(folder := tmp_path / "case")) as case:
        curating.add_face(case, view)
    printed = json.loads(run("triage", folder, pair, "--json").stdout)
    assert [len(each["sightings"]) for each in printed["unknowns"]] == [1, 1]
    assert (
        len(json.loads(run("find", folder, pair, "--face", 1, "--json").stdout)["sightings"]) == 2
    )


def test_a_files_name_cannot_steer_the_terminal(run, tmp_path):
    result = run("triage", tmp_path / "case", tmp_path, tmp_path / "a\x1b]0;b.png")
    assert "a\\x1b]0;b.png" in result.stderr and "\x1b" not in result.stderr


def test_a_mistyped_source_makes_no_case(run, tmp_path):
    result = run("triage", tmp_path / "case", tmp_path / "absent")
    assert result.exit_code == 1 and "absent" in result.stderr and not (tmp_path / "case").exists()


@pytest.mark.parametrize("with_network", [True, False])
def test_find_ranks_the_persons_sightings_first(run, folder, faces, monkeypatch, with_network):
    if not with_network:
        monkeypatch.setenv("ANALYST_APP_HOME", str(folder.with_name("home")))
    photo = faces / "london" / f"{evidence.PEOPLE[1]}_03.jpg"
    found = json.loads(run("find", folder, photo, "--json").stdout)["sightings"]
    assert [each["label"] for each in found[:2]] == ["B", "B"]
    expected = [True, True, False, False, False] if with_network else [None] * 5
    assert [each["stands_out"] for each in found] == expected
    with closing(Case.open(folder)) as case:
        assert case.history.head.record.who == photo.name


def test_search_all_then_recheck_raises_a_new_booking_once(
    run, folder, triaged, faces, tmp_path, monkeypatch
):
    booked = {each.subject: each for each in read_source(faces / "london_gallery.csv")}
    first, second, third = (booked.pop(each) for each in evidence.PEOPLE)
    gallery = tmp_path / "gallery"
    with Gallery.create(gallery) as opened:
        drawn.fill(opened, [*list(booked.values())[:44], third])

    def alerts(*cases):
        printed = json.loads(run("recheck", gallery, *cases, "--json").stdout)
        return [(each["label"], each["subject"]) for each in printed["alerts"]], printed

    printed = json.loads(run("triage", folder, "--gallery", gallery, "--json").stdout)
    best = printed["unknowns"][0]
    assert (best["label"], best["candidates"][0]["subject"]) == ("C", third.subject)
    assert "1 of 3 unknowns" in printed["by_chance"] and "1 in 34 chance" in printed["by_chance"]
    with Gallery.open(gallery) as opened:
        drawn.fill(opened, [second])
    checks, check = [], RankedSearch.checked
    monkeypatch.setattr(RankedSearch, "checked", lambda it: checks.append(it) or check(it))
    assert alerts(folder)[0] == [("B", second.subject)] and len(checks) < 3
    with Gallery.open(gallery) as opened:
        smiling = read_source(faces / "london_smiling.csv")
        (again,) = (each for each in smiling if each.subject == second.subject)
        drawn.fill(opened, [dataclasses.replace(again, subject="Alias")])
        merge_people(
            opened, opened.person_named("Alias").id, [opened.person_named(second.subject).id]
        )
    assert alerts(folder)[0] == []
    other = shutil.copytree(triaged, tmp_path / "other")
    with closing(Case.open(other)) as case:
        curating.dismiss(case, [2, 3])
    run("case", folder, "--close")
    with Gallery.open(gallery) as opened:
        drawn.fill(opened, [first])
    raised, printed = alerts(folder, other)
    assert raised == [("A", first.subject)] and "is closed" in printed["warnings"][0]
    with closing(Case.open(folder)) as case:
        assert len(case.history.every(records.Rechecked)) == 2


def test_unknowns_that_look_alike_across_cases_are_pointed_out(case, disk, tmp_path):
    with closing(Case.create(tmp_path / "other")) as other:
        triage(other, [disk / "door"])
        ((ours, theirs),) = alike_across([case, other])
    assert (ours.label, theirs.label) == ("Unknown A of case", "Unknown A of other")
