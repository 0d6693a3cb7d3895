import shutil
import weakref
from dataclasses import replace

import numpy as np
import pytest

from analyst_app.base.progress import Cancelled, silent
from analyst_app.recognition.protocols import sample
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.templates.files import BLOCK
from tests.support import crowd
from tests.support.system import WINDOWS

FACES = 2 * BLOCK + 50


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    with Gallery.create(tmp_path_factory.mktemp("crowd")) as gallery:
        return crowd.add(gallery, range(FACES), [crowd.encoder()]).folder


@pytest.fixture
def gallery(original, tmp_path):
    with Gallery.open(shutil.copytree(original, tmp_path / "gallery")) as copy:
        yield copy


def cache_of(gallery):
    (path,) = gallery.folder.glob("templates/plain.*")
    return path


def made_by_a_search(gallery, fingerprint="1"):
    """How many faces had to be encoded; the result is checked too."""
    seen = []
    gallery.snapshot([crowd.encoder(fingerprint=fingerprint, seen=seen)])
    count = len(seen)
    crowd.assert_true_templates(gallery, crowd.encoder(fingerprint=fingerprint))
    return count


@pytest.mark.in_folder
def test_a_search_reads_no_crop_and_repeats_for_nothing(gallery):
    statements = []
    with gallery.database.read() as db:
        db.set_trace_callback(statements.append)
    snapshot = gallery.snapshot([crowd.encoder()])
    assert statements and not any("crops" in statement for statement in statements)
    assert not snapshot.templates(crowd.encoder()).flags.owndata
    assert gallery.snapshot([crowd.encoder()]) is snapshot


def test_adding_one_face_encodes_only_that_face(gallery):
    before = gallery.snapshot([crowd.encoder()])
    crowd.add(gallery, [FACES], [crowd.encoder()])
    assert made_by_a_search(gallery) == 0
    crowd.add(gallery, [FACES + 1])
    assert made_by_a_search(gallery) == 1
    assert len(before.people) == len(before.templates(crowd.encoder())) == FACES


def test_a_removal_rebuilds_nothing(gallery):
    with gallery.edit() as editor:
        editor.remove_person(BLOCK + 5)
    assert made_by_a_search(gallery) == 0


@pytest.mark.in_folder
def test_another_model_gets_its_own_templates_and_the_old_ones_go(gallery):
    old = cache_of(gallery)
    assert made_by_a_search(gallery, "2") == FACES
    gallery.drop_superseded([crowd.encoder(fingerprint="2")])
    assert cache_of(gallery) != old


def test_an_interrupted_update_resumes(gallery):
    def stop_halfway(stage, done, total):
        if done > BLOCK + 300:
            raise Cancelled

    with pytest.raises(Cancelled):
        gallery.snapshot([crowd.encoder(fingerprint="2")], stop_halfway)
    with Gallery.open(gallery.folder) as reopened:
        assert made_by_a_search(reopened, "2") == FACES - BLOCK - 256


def calibrated(gallery, costly, progress=silent):
    snapshot = gallery.snapshot([costly], progress)
    rows = sample(snapshot, costly.calibration_size)
    return snapshot, rows, snapshot.templates(costly, rows)


def test_a_costly_template_covers_only_a_sample_and_holds_no_search_up(gallery):
    seen = []
    costly = replace(crowd.encoder("costly", seen=seen), calibration_size=70)

    def search_meanwhile(stage, done, total):
        gallery.snapshot([crowd.encoder(fingerprint="2")])

    snapshot, rows, templates = calibrated(gallery, costly, search_meanwhile)
    assert len(seen) == 70 and rows.max() > FACES / 2
    np.testing.assert_array_equal(templates, crowd.encoder().encode(snapshot.faces(rows)))


def test_erasing_a_calibrated_face_leaves_no_trace_and_brings_in_one_other(tmp_path):
    seen = []
    costly = replace(crowd.encoder("costly", seen=seen), calibration_size=20)
    with crowd.add(Gallery.create(tmp_path / "gallery"), range(60)) as gallery:
        snapshot, rows, before = calibrated(gallery, costly)
        assert before[3].tobytes() in crowd.bytes_under(gallery.folder)
        with gallery.edit() as editor:
            editor.remove_person(int(snapshot.people[rows[3]]))
        assert before[3].tobytes() not in crowd.bytes_under(gallery.folder)
        *_, after = calibrated(gallery, costly)
    assert (len(seen), len(after)) == (21, 20)
    np.testing.assert_array_equal(after[:19], np.delete(before, 3, 0))


@pytest.mark.parametrize("damage", [lambda c: c[:-3], lambda c: c[:-1] + b"x", lambda c: b"x"])
@pytest.mark.in_folder
def test_a_damaged_calibration_is_made_again(tmp_path, damage):
    costly = replace(crowd.encoder("costly"), calibration_size=5)
    with crowd.add(Gallery.create(tmp_path / "gallery"), range(9)) as gallery:
        *_, before = calibrated(gallery, costly)
    (file,) = gallery.folder.glob("templates/*.calibration")
    file.write_bytes(damage(file.read_bytes()))
    with Gallery.open(gallery.folder) as gallery:
        np.testing.assert_array_equal(calibrated(gallery, costly)[2], before)


def flip_a_bit(content):
    content[len(content) // 2] ^= 1
    return content


@pytest.mark.parametrize(
    ("damage", "remade"),
    [
        (flip_a_bit, BLOCK),
        (lambda content: content[:-4], 50),
        (lambda content: b"", FACES),
        (lambda content: np.roll(np.frombuffer(content, "f4"), 24).tobytes(), FACES),
        (lambda content: content + b"left by a crash", 0),
    ],
)
@pytest.mark.in_folder
def test_damage_is_noticed_while_open_and_only_its_blocks_are_remade(gallery, damage, remade):
    gallery.snapshot([crowd.encoder()])
    path = cache_of(gallery)
    content = damage(bytearray(path.read_bytes()))
    if WINDOWS and len(content) < path.stat().st_size:
        gallery.snapshot().reader.unmap()  # Nothing can shorten a mapped file there.
    with path.open("r+b") as file:
        file.write(content)
        if len(content) < path.stat().st_size:
            file.truncate()
    assert made_by_a_search(gallery) == remade


@pytest.mark.in_folder
def test_closing_unmaps_the_files_of_every_snapshot_still_held(gallery):
    held = [gallery.snapshot([crowd.encoder()])]
    crowd.add(gallery, [FACES], [crowd.encoder()])
    held.append(gallery.snapshot([crowd.encoder()]))
    mapped = [weakref.ref(snapshot.templates(crowd.encoder()).base) for snapshot in held]
    gallery.close()
    assert [each() for each in mapped] == [None, None]
    shutil.rmtree(gallery.folder)


@pytest.mark.in_folder
def test_adding_to_a_damaged_block_does_not_make_it_pass(gallery):
    path = cache_of(gallery)
    path.write_bytes(path.read_bytes()[:-4] + b"XXXX")
    crowd.add(gallery, [FACES], [crowd.encoder()])
    assert made_by_a_search(gallery) == 51


@pytest.mark.in_folder
def test_a_cache_from_before_a_removal_is_not_searched(gallery):
    stale = cache_of(gallery).read_bytes()
    with gallery.edit() as editor:
        editor.remove_person(1)
    cache_of(gallery).write_bytes(stale)
    assert made_by_a_search(gallery) == BLOCK - 1


@pytest.mark.in_folder
def test_a_deleted_cache_is_made_again_across_a_run_of_vacant_rows(gallery):
    with gallery.edit() as editor:
        for person in range(1, 301):
            editor.remove_person(person)
    shutil.rmtree(gallery.folder / "templates")
    crowd.assert_true_templates(gallery, crowd.encoder())


def test_a_face_erased_while_its_template_is_being_made_is_not_written(gallery):
    template = crowd.encoder(fingerprint="2").encode([crowd.speck(3)]).tobytes()

    def erase_meanwhile(stage, done, total):
        if 0 < done < 256 and gallery.state().people == FACES:
            with gallery.edit() as editor:
                editor.remove_person(4)

    gallery.snapshot([crowd.encoder(fingerprint="2")], erase_meanwhile)
    assert gallery.state().people == FACES - 1
    assert template not in crowd.bytes_under(gallery.folder)
