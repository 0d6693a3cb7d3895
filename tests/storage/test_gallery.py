import hashlib
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.faces.face import Face
from analyst_app.recognition.models import GenericModel
from analyst_app.storage import database
from analyst_app.storage.gallery import Gallery, Marked, PendingEyes
from analyst_app.storage.gallery.crops import Crop
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.storage.gallery.people.booking import clean_name, name_key
from analyst_app.storage.model_file import model_bytes
from tests.support import crowd
from tests.support.drawn import draw, drawn_face
from tests.support.system import link, not_private


@pytest.fixture
def gallery(tmp_path):
    with crowd.add(Gallery.create(tmp_path / "gallery"), range(5), [crowd.encoder()]) as made:
        yield made


@pytest.fixture
def tamper(stand_ins):
    """As whoever has the file, or is the server's superuser."""

    def run(gallery, script):
        if stand_ins:
            script = f"SET session_replication_role = replica; {script}"
            stand_ins.server.sql(script.replace("x'00'", "'0'"), gallery.database.address.name)
        else:
            with closing(sqlite3.connect(gallery.database.path)) as db:
                db.executescript(script)

    return run


def test_a_small_face_is_kept_exactly_and_a_large_one_closely():
    small, large = Face.cut(*draw(1, size=(80, 100))), drawn_face(1)
    np.testing.assert_array_equal(Crop.of(small).face().pixels, small.pixels)
    kept = Crop.of(large).face()
    assert np.abs(kept.pixels.astype(int) - large.pixels).mean() < 2
    assert kept.photo_landmarks == large.photo_landmarks
    assert len(Crop.of(large).image) < large.pixels.nbytes / 5


names = st.text(min_size=1, max_size=12).map(name_key).filter(bool)
steps = st.tuples(
    st.sampled_from(["add", "add", "queue", "place", "rename", "remove", "search"]),
    names,
    st.integers(0, 50),
)


@settings(max_examples=25)
@given(st.lists(steps, max_size=14))
def test_any_history_leaves_true_counts_templates_and_log(history):
    plain = crowd.encoder()
    with tempfile.TemporaryDirectory() as folder, Gallery.create(Path(folder)) as gallery:
        expected = {}
        for number, (step, name, pick) in enumerate(history):
            marked = Marked.of(crowd.speck(number), crowd.EYES, "list")
            Marked.encode([marked], [plain] if pick % 2 else [])
            photos = [photo for page in gallery.pages() for photo in page]
            photo = photos[pick % len(photos)] if photos else None
            if step == "search":
                crowd.assert_true_templates(gallery, plain)
            with gallery.edit() as editor:
                if step in ("add", "queue"):
                    state = marked if step == "add" else PendingEyes("No face.")
                    name = photo.subject if photo and pick % 3 == 0 else name
                    editor.add_photo(name, {}, crowd.origin_of(number), state)
                    expected[crowd.origin_of(number)] = clean_name(name)
                elif photo and step == "place":
                    editor.place(photo.id, marked)
                elif photo and step == "remove":
                    editor.remove_photo(photo.id)
                    del expected[photo.origin]
                elif photo and step == "rename" and clean_name(name) not in expected.values():
                    editor.people.edit_record(photo.record_id, name, {})
                    theirs = [key for key, subject in expected.items() if subject == photo.subject]
                    expected |= dict.fromkeys(theirs, clean_name(name))
        assert {p.origin: p.subject for page in gallery.pages() for p in page} == expected
        assert gallery.state().people == len(set(expected.values()))
        crowd.assert_true_templates(gallery, plain)
        assert problems_of(gallery.database, silent) == []


def test_people_are_in_natural_order_and_found_without_case_or_accents(tmp_path):
    with Gallery.create(tmp_path) as gallery:
        with gallery.edit() as editor:
            for number, name in enumerate(["s10", "José 100%", "s2", "'; DROP TABLE people; --"]):
                editor.add_photo(
                    name, {"town": f"T{number}"}, crowd.origin_of(number), PendingEyes("")
                )
        assert gallery.people(0, 10) == [4, 2, 3, 1]
        assert [gallery.position_of(person) for person in (4, 1, 9)] == [0, 3, None]
        assert gallery.matching("JOSE t1").tolist() == gallery.matching("%").tolist() == [2]
        assert gallery.matching("town").tolist() == []


def test_the_digest_follows_changes_but_not_searches(gallery):
    before = gallery.state()
    gallery.log("search", {"candidates": [1]})
    assert gallery.state() == before
    with gallery.edit() as editor:
        editor.people.edit_record(1, "Another name", {})
    assert gallery.state().digest != before.digest


def test_a_refused_rename_changes_nothing(gallery):
    before = gallery.state()
    with pytest.raises(Refusal, match="needs a name"), gallery.edit() as editor:
        editor.people.edit_record(3, "Fine", {})
        editor.people.edit_record(1, " \u200b", {})
    assert (gallery.state(), gallery.person(3).subject) == (before, crowd.name_of(2))


def test_a_gallery_keeps_its_own_copy_of_a_model(tmp_path):
    model = tmp_path / "mine.npz"
    model.write_bytes(model_bytes(GenericModel({"eigenfaces": {"mean": np.ones(3)}})))
    sha256 = hashlib.sha256(model.read_bytes()).hexdigest()
    Gallery.create(tmp_path / "gallery", model).close()
    model.unlink()
    with Gallery.open(tmp_path / "gallery") as gallery:
        assert gallery.model().sha256 == sha256
        assert problems_of(gallery.database, silent) == []
    if gallery.shared:
        return
    next(gallery.folder.glob("*.npz")).write_bytes(
        model_bytes(GenericModel({"eigenfaces": {"mean": np.zeros(3)}}))
    )
    with Gallery.open(gallery.folder) as gallery, pytest.raises(Refusal, match="not the model"):
        gallery.model()


@pytest.mark.in_folder
def test_only_the_owner_can_read_any_of_it(gallery):
    assert {path.suffix for path in gallery.folder.rglob("*")} >= {".db", ".db-wal", ".f32"}
    assert not_private(gallery.folder) == []


def test_a_folder_of_other_files_is_not_taken_over(tmp_path):
    (tmp_path / "holiday.jpg").write_text("mine")
    with pytest.raises(Refusal, match="new or empty folder"):
        Gallery.create(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["holiday.jpg"]


@pytest.mark.parametrize(
    ("script", "sentence"),
    [
        ("UPDATE records SET name = 'Framed' WHERE id = 2", "Record 2 has been changed"),
        ("UPDATE records SET person = 1 WHERE id = 2", "Record 2 has been changed"),
        ("UPDATE photos SET record = 1, person = 1 WHERE id = 3", "Photo 3 has been changed"),
        ("UPDATE photos SET person = 1 WHERE id = 3", "Photo 3 has been changed"),
        ("DELETE FROM photos WHERE id = 4", "Photo 4 is gone"),
        ("INSERT INTO probes VALUES (9, 'x', 'y')", "Probe 9 is in the gallery"),
        ("INSERT INTO people VALUES (9, 'x', 'x', '[]', '', NULL)", "counts of people"),
        ("UPDATE crops SET image = x'00' WHERE slot = 0", "face of photo 1 does not match"),
        ("UPDATE log SET \"user\" = 'other' WHERE number = 2", "Log entry 2"),
        ("UPDATE gallery SET model = 'abc'", "generic model is not"),
    ],
)
def test_an_alteration_behind_our_back_is_named(gallery, tamper, script, sentence):
    tamper(gallery, script)
    assert any(sentence in problem for problem in problems_of(gallery.database, silent))


def test_an_altered_crop_is_never_used(gallery, tamper):
    tamper(gallery, "UPDATE crops SET image = (SELECT image FROM crops WHERE slot = 1)")
    with pytest.raises(Refusal, match=r"(gallery\.db|lab\d+) is damaged.*photo 1"):
        gallery.face(1)


@pytest.mark.parametrize(
    "damage",
    [
        lambda content: b"",
        lambda content: b"not a database" * 400,
        lambda content: content[: len(content) // 2],
        lambda content: content[:8192] + b"\xff" * 16384 + content[8192 + 16384 :],
    ],
)
@pytest.mark.in_folder
def test_a_damaged_database_is_refused_by_name_and_left_alone(gallery, damage):
    gallery.close()
    path = gallery.database.path
    path.write_bytes(damaged := damage(path.read_bytes()))
    for opener in (Gallery.open, Gallery.create):
        with pytest.raises(Refusal, match=r"gallery\.db is damaged"):
            opener(gallery.folder)
    assert path.read_bytes() == damaged


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("PRAGMA user_version = 99", "was made by a newer version"),
        ("CREATE TRIGGER t BEFORE DELETE ON people BEGIN SELECT RAISE(IGNORE); END", "holds trig"),
    ],
)
@pytest.mark.in_folder
def test_a_newer_or_foreign_database_is_refused_by_name(gallery, tamper, script, cause):
    tamper(gallery, script)
    with pytest.raises(Refusal, match=rf"gallery\.db {cause}"):
        Gallery.open(gallery.folder)


@pytest.mark.parametrize("name", ["templates/old.f32", "gallery.db-wal", "gallery.db-journal"])
@pytest.mark.in_folder
def test_a_link_out_of_a_strangers_gallery_is_refused(gallery, tmp_path, name):
    gallery.close()
    outside = tmp_path / "precious"
    outside.write_text("mine")
    link(gallery.folder / name, outside)
    with pytest.raises(Refusal, match="is a link"):
        Gallery.open(gallery.folder)
    assert outside.read_text() == "mine"


@pytest.mark.in_folder
def test_names_in_a_strangers_database_are_never_paths(gallery, tamper, tmp_path):
    outside = tmp_path / "precious"
    outside.write_text("mine")
    tamper(gallery, "UPDATE template_blocks SET file = '../../precious'")
    with gallery.edit() as editor:
        editor.remove_person(1)
    crowd.assert_true_templates(gallery, crowd.encoder())
    assert outside.read_text() == "mine"


def test_readers_carry_on_and_a_second_writer_is_told(gallery, monkeypatch):
    monkeypatch.setattr(database, "PATIENCE", 0.05)
    with gallery.edit() as editor, Gallery.open(gallery.folder) as other:
        editor.people.edit_record(1, "Not saved yet", {})
        assert other.person(1).subject == crowd.name_of(0)
        crowd.assert_true_templates(other, crowd.encoder())
        with pytest.raises(Refusal, match="being changed by another program"):
            crowd.add(other, [9])


def test_a_faces_key_depends_on_its_crop_alone(gallery, tmp_path):
    with gallery.edit() as editor:
        editor.remove_photo(2)
    keys = gallery.snapshot().keys
    assert (keys.dtype, keys[1]) == (np.uint64, 0)
    assert int(keys[0]) == int(Crop.of(crowd.speck(0)).sha256[:15], 16)
    with crowd.add(Gallery.create(tmp_path / "other"), [4, 0]) as other:
        assert other.snapshot().keys.tolist() == keys[[4, 0]].tolist()
