import json
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Cancelled, silent
from analyst_app.recognition.models import GenericModel
from analyst_app.storage import sql
from analyst_app.storage.case import Case
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.copying import copy_rows
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.storage.model_file import model_bytes
from analyst_app.workflows.case.galleries import find_gallery
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.gallery.verify import verify_gallery
from tests.support import crowd
from tests.support.drawn import save_list, save_photo, subject

FIXTURES = Path(__file__).parents[2] / "fixtures"


def rows(gallery):
    kept = [table for table in sql.tables.ALL if table is not sql.tables.template_blocks]
    with gallery.database.read() as db:
        return [[*map(tuple, db.run(it.select().order_by(*it.primary_key)))] for it in kept]


@pytest.mark.parametrize("fixture", ["gallery-1-joined", "gallery-2"])
def test_there_and_back_keeps_every_row_and_gives_no_id_twice(server, tmp_path, opened, fixture):
    original = opened(shutil.copytree(FIXTURES / fixture, tmp_path / "original"))
    remove_people(crowd.add(original, [77]), original.matching(crowd.name_of(77)).tolist())
    copy_rows(original, address := server.database(), silent)
    copy_rows(shared := opened(address), tmp_path / "back", silent)
    back = opened(tmp_path / "back")
    assert rows(original) == rows(shared) == rows(back)
    for gallery in (original, shared, back):
        if gallery.changes():
            people.undo(gallery)
        crowd.add(gallery, [78])
        assert problems_of(gallery.database, silent) == []
    assert original.people(0, 99) == shared.people(0, 99) == back.people(0, 99)


def test_an_eraser_blanks_a_hash_that_the_first_release_logged(server, tmp_path, opened):
    original = opened(shutil.copytree(FIXTURES / "gallery-1-joined", tmp_path / "original"))
    copy_rows(original, address := server.database(), silent)
    gallery = opened(server.member(address, "erase"))
    person = gallery.person_named("Name C").id
    (sha256,) = (photo.origin.sha256 for photo in gallery.photos_of(person))
    assert sha256 in str(gallery.latest_events(99))
    remove_people(gallery, [person])
    assert sha256 not in str(rows(gallery)) and problems_of(gallery.database, silent) == []


def test_a_copy_has_the_model_and_is_whole_or_absent(server, tmp_path, opened):
    def stop(stage, done, total):
        if "log" in stage:
            raise Cancelled

    model, address = tmp_path / "mine.npz", server.database()
    model.write_bytes(model_bytes(GenericModel({"eigenfaces": {"mean": np.ones(3)}})))
    with Gallery.create(tmp_path / "gallery", model) as original:
        with pytest.raises(Cancelled):
            copy_rows(original, address, stop)
        copy_rows(original, address, silent)
        with pytest.raises(Refusal, match="is a gallery already"):
            copy_rows(original, address, silent)
        copy_rows(opened(address), tmp_path / "back", silent)
        assert opened(tmp_path / "back").model().sha256 == original.model().sha256


def test_a_dump_and_restore_verifies(server, address, opened, tmp_path):
    editor, restored = server.member(address, "edit"), server.database()
    people.merge_people(opened(editor), 1, [2])
    for program, database, *words in (
        ("pg_dump", address.name, "--format=custom", "--file"),
        ("pg_restore", restored.name, "--exit-on-error"),
    ):
        url = str(server.address(database, "postgres"))
        subprocess.run([server.programs / program, "-d", url, *words, tmp_path / "d"], check=True)
    gallery = opened(server.address(restored.name, editor.user))
    assert rows(gallery) == rows(opened(address))
    people.undo(crowd.add(gallery, [9]))
    assert gallery.database.damage() + problems_of(gallery.database, silent) == []
    crowd.assert_true_templates(gallery, crowd.encoder())


def test_every_command_takes_a_url_and_a_case_repeats_on_a_copy(server, run, tmp_path, home):
    def done(*words):
        result = run(*words)
        assert result.exit_code == 0, result.output
        return result.stdout

    url, second, folder = server.database(), server.database(), tmp_path / "gallery"
    probe, case = save_photo(tmp_path / "probes", 2, 1), tmp_path / "case"
    eyes = ",".join(map(str, (*probe.landmarks.right_eye, *probe.landmarks.left_eye)))
    assert "4 people" in done("enroll", url, save_list(tmp_path / "list.csv", 4))
    done("case", case, "--number", "1", "--examiner", "Ann")
    found = json.loads(done("search", url, probe.path, "--eyes", eyes, "--case", case, "--json"))
    assert found["candidates"][0]["subject"] == subject(2)
    assert list(home.iterdir()) == []
    done("copy", url, folder)
    done("copy", folder, second)
    counts = (server.sql("SELECT count(*) FROM templates", it.name) for it in (url, second))
    assert next(counts) == next(counts)
    for gallery in (folder, second):
        done("repeat", case, gallery)
        assert verify_gallery(gallery) == []
    with closing(Case.open(case)) as recorded:
        assert find_gallery(recorded, [folder, url]) == url
    done("export", url, "-o", tmp_path / "out.csv")
    done("duplicates", url)
    done("relink", url, tmp_path / "photos")
    assert "3 people" in done("remove", url, subject(2))
    assert "intact" in done("verify", url)
