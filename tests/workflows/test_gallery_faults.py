"""ANALYST_APP_KILLS=100 kills each job at that many moments; the default is a few."""

import os
import shutil
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from analyst_app.base.progress import silent
from analyst_app.storage.gallery import Gallery, is_gallery
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.gallery.verify import verify_gallery
from analyst_app.workflows.verify import verify
from tests.support import crowd
from tests.support import gallery_faults as faults
from tests.support.drawn import save_photo

pytestmark = pytest.mark.in_folder
KILLS = int(os.environ.get("ANALYST_APP_KILLS", 5))
CROWD = 300


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("photos")
    return [save_photo(folder, n // 2, n % 2, size=(80, 100)) for n in range(24)]


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Gallery.create(tmp_path_factory.mktemp("crowd")) as gallery:
        return crowd.add(gallery, range(CROWD), faults.encoders()).folder


def kills(tmp_path, original, job, *arguments):
    """Each time: a fresh folder in which the job was killed, and what it had acknowledged."""

    def fresh():
        shutil.rmtree(tmp_path / "gallery", ignore_errors=True)
        return shutil.copytree(original, tmp_path / "gallery") if original else tmp_path / "gallery"

    _, seconds = faults.finished(job, fresh(), *arguments)
    for delay in faults.moments(seconds, KILLS):
        folder = fresh()
        yield folder, faults.killed(delay, job, folder, *arguments)


def sound_state(folder):
    with Gallery.open(folder) as gallery:
        assert gallery.database.damage() + problems_of(gallery.database, silent) == []
        crowd.assert_true_templates(gallery, *faults.encoders())
        return gallery.state()


def test_killed_while_enrolling(tmp_path, entries):
    for folder, said in kills(tmp_path, None, faults.enrolling, entries):
        if said or is_gallery(folder):
            assert sound_state(folder).faces >= max(said, default=0)
        assert faults.finished(faults.enrolling, folder, entries)[0][-1] == 24
        state = sound_state(folder)
        assert (state.people, state.faces, verify_gallery(folder)) == (12, 24, [])


def test_killed_while_removing(tmp_path, original):
    numbers = list(range(0, CROWD, 50))

    def traces(numbers):
        content = crowd.bytes_under(folder)
        templates = faults.encoders()[0].encode([crowd.speck(0), *map(crowd.speck, numbers)])[1:]
        wanted = [*(crowd.name_of(n).encode() for n in numbers), *map(bytes, templates)]
        return [trace for trace in wanted if trace in content]

    for folder, said in kills(tmp_path, original, faults.removing, numbers):
        assert traces(said) == []
        assert CROWD - sound_state(folder).people - len(said) in (0, 1)
        assert faults.finished(faults.removing, folder, numbers)[0] == numbers
        assert (sound_state(folder).people, traces(numbers)) == (CROWD - len(numbers), [])


def test_killed_while_merging_splitting_and_undoing(tmp_path, original):
    filings = faults.filings(shutil.copytree(original, tmp_path / "whole"))
    for folder, said in kills(tmp_path, original, faults.correcting):
        done = filings.index(faults.filing(folder), len(said), len(said) + 2)
        faults.correcting(lambda _: None, folder, done)
        assert faults.filing(folder) == filings[0] and sound_state(folder).people == CROWD


def test_what_a_killed_copy_left_goes_when_it_is_made_again(tmp_path):
    (left := tmp_path / ".0123456789ab.partial").write_bytes(b"names and faces")
    Gallery.create(tmp_path).close()
    assert not left.exists()


def test_killed_while_copying(tmp_path, original):
    source = shutil.copytree(original, tmp_path / "source")
    _, seconds = faults.finished(faults.copying, source, tmp_path / "timed")
    for number, delay in enumerate(faults.moments(seconds, KILLS)):
        faults.killed(delay, faults.copying, source, copy := tmp_path / str(number))
        if not is_gallery(copy):
            faults.copying(lambda _: None, source, copy)
        assert sound_state(copy).faces == CROWD
        hidden = [it.name for it in copy.glob(".*") if it.stat().st_size]
        assert hidden == [".computer"]
    assert sound_state(source).faces == CROWD


@pytest.mark.parametrize("name", ["gallery-1-joined", "case-1-joined"])
def test_killed_while_migrating(tmp_path, name):
    def migrated(folder):
        faults.opening(None, folder)
        with closing(sqlite3.connect(next(folder.glob("*.db")))) as db:
            return db.execute("SELECT action FROM log").fetchall(), len(verify(folder).problems)

    fixture = Path(__file__).parents[1] / "fixtures" / name
    whole = migrated(shutil.copytree(fixture, tmp_path / "whole"))
    for folder, _ in kills(tmp_path, fixture, faults.opening):
        assert migrated(folder) == whole


def test_killed_while_updating_templates(tmp_path, original):
    for folder, _ in kills(tmp_path, original, faults.updating, "2"):
        assert faults.finished(faults.updating, folder, "2")[0] == ["updated"]
        assert len(list(folder.glob("templates/*"))) == 2
        assert sound_state(folder).faces == CROWD


@pytest.mark.parametrize("limit", [4_000, 100_000, 400_000])
def test_a_disk_that_fills_during_enrolment(tmp_path, entries, limit):
    folder = tmp_path / "gallery"
    said, _ = faults.finished(faults.with_room_for, limit, faults.enrolling, folder, entries)
    assert "the disk is full" in said[-1] and str(folder) in said[-1]
    if is_gallery(folder):
        assert sound_state(folder).faces >= max(said[:-1], default=0)
    faults.finished(faults.enrolling, folder, entries)
    assert sound_state(folder).faces == 24


@pytest.mark.parametrize(("job", "argument"), [("removing", [5]), ("updating", "2")])
def test_a_disk_that_fills_during_a_change(tmp_path, original, job, argument):
    folder = shutil.copytree(original, tmp_path / "gallery")
    (said,), _ = faults.finished(
        faults.with_room_for, 40_000, getattr(faults, job), folder, argument
    )
    assert str(folder) in said and "cannot be" in said
    assert sound_state(folder).people == CROWD


def test_a_read_only_gallery_is_searched_but_not_changed(original):
    with tempfile.TemporaryDirectory() as place:
        folder = shutil.copytree(original, Path(place) / "gallery")
        with Gallery.open(folder) as gallery:
            crowd.add(gallery, [CROWD])
        before = crowd.bytes_under(folder)
        for path in (Path(place), *Path(place).rglob("*")):
            path.chmod(0o555)
        said, _ = faults.finished(faults.as_a_reader, folder)
        assert said == [crowd.name_of(0), f"The gallery {folder} is read-only."]
        assert crowd.bytes_under(folder) == before


def test_two_processes_enrol_the_same_photos_beside_a_reader(tmp_path, entries):
    folder = tmp_path / "gallery"
    with (
        faults.started(faults.enrolling, folder, entries) as (_, first),
        faults.started(faults.enrolling, folder, entries[::-1]) as (process, second),
    ):
        assert first.recv() == 4
        with Gallery.open(folder) as reader:
            while process.is_alive():
                snapshot = reader.snapshot(faults.encoders())
                assert snapshot.templates(faults.encoders()[0]).any(axis=1).all()
        assert faults.heard(first)[-1] == faults.heard(second)[-1] == 24
    assert sound_state(folder).faces == 24


def test_two_processes_update_the_same_templates(tmp_path, original):
    folder = shutil.copytree(original, tmp_path / "gallery")
    with (
        faults.started(faults.updating, folder, "2") as (_, first),
        faults.started(faults.updating, folder, "2") as (_, second),
    ):
        assert faults.heard(first) == faults.heard(second) == ["updated"]
