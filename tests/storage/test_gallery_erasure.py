import random
import re

import pytest

from analyst_app.base.progress import silent
from analyst_app.evidence.picture import Adjustments
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.gallery import Gallery, Marked, PendingEyes
from analyst_app.storage.gallery.crops import Crop
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.storage.gallery.searches import LoggedSearch, LoggedView
from analyst_app.storage.provenance import Provenance
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import crowd

ENCODERS = [crowd.encoder(fingerprint="old"), crowd.encoder(fingerprint="new")]


def face(number):
    """Some fit in a page of the database, and some overflow."""
    return crowd.speck(number, 20 + number % 3 * 18)


def traces(number):
    name, origin, image = (
        crowd.name_of(number),
        crowd.origin_of(number),
        Crop.of(face(number)).image,
    )
    texts = (name, name.lower(), f"Ref/{number:07}/X", origin.path.name, origin.sha256)
    templates = (encoder.encode([face(number)]).tobytes() for encoder in ENCODERS)
    return [*(text.encode() for text in texts), image[100:132], image[-60:-28], *templates]


def remaining(gallery, numbers):
    content = crowd.bytes_under(gallery.folder)
    return [trace for number in numbers for trace in traces(number) if trace in content]


def test_nothing_of_a_removed_person_is_left_in_any_file(tmp_path):
    numbers = random.Random(1).sample(range(300), 300)
    with Gallery.create(tmp_path) as gallery:
        for start in range(0, 300, 100):
            crowd.add(gallery, numbers[start : start + 100], ENCODERS, face)
        gone = numbers[::6]
        ids = [gallery.person_named(crowd.name_of(number)).id for number in gone]
        gallery.log("search", {"candidates": ids})
        assert len(remaining(gallery, gone)) > 0.98 * len(gone) * len(traces(0))
        for start in range(0, len(ids), 30):
            remove_people(gallery, ids[start : start + 30])
        assert remaining(gallery, gone) == []
        assert problems_of(gallery.database, silent) == []
        crowd.assert_true_templates(gallery, *ENCODERS)


@pytest.mark.in_folder
def test_no_stray_copy_of_a_name_outlives_its_row(tmp_path):
    """With `secure_delete` alone, this history leaves a name in the unused part of a page."""
    chance = random.Random(0)
    numbers = chance.sample(range(1500), 1500)
    with Gallery.create(tmp_path) as gallery:
        with gallery.edit() as editor:
            for number in numbers:
                name = crowd.name_of(number) + "x" * chance.randrange(60)
                editor.add_photo(name, {}, crowd.origin_of(number), PendingEyes(""))
        gone = chance.sample(range(1500), 1125)
        remove_people(gallery, [place + 1 for place in gone])
        found = re.findall(rb"(?:Name|file)-(\d{7})", crowd.bytes_under(tmp_path))
        assert set(map(int, found)) == set(numbers) - {numbers[place] for place in gone}


@pytest.fixture
def gallery(tmp_path):
    with crowd.add(Gallery.create(tmp_path), range(4), ENCODERS, face) as made:
        yield made


def test_earlier_names_and_crops_go_too(gallery):
    with gallery.edit() as editor:
        editor.people.edit_record(2, crowd.name_of(7), {})
        editor.place(2, Marked.of(face(7), crowd.EYES, "analyst"))
    gallery.snapshot(ENCODERS)
    remove_people(gallery, [2])
    assert remaining(gallery, [1, 7]) == []


@pytest.mark.in_folder
def test_templates_that_a_crash_or_a_copy_left_unrecorded_go_too(gallery):
    first, second = gallery.folder.glob("templates/*")
    content = first.read_bytes()
    first.write_bytes(content * 2)
    second.write_bytes(b"\0\0\0\0" + second.read_bytes())
    first.with_name("copy of the cache").write_bytes(content)
    remove_people(gallery, [2])
    assert remaining(gallery, [1]) == []
    crowd.assert_true_templates(gallery, *ENCODERS)


def test_a_photo_that_was_a_probe_before_it_was_enrolled_leaves_no_hash(gallery):
    views = [LoggedView.of(crowd.origin_of(n), crowd.EYES, {}, Adjustments()) for n in (8, 9)]
    ran_on = Provenance("", "", None, None, "", "", 0, 0)
    gallery.log_search(LoggedSearch.of(views, "fused", Settings(), ran_on, []))
    crowd.add(gallery, [8], ENCODERS, face)
    remove_people(gallery, [5])
    assert remaining(gallery, [8, 9]) == [crowd.origin_of(9).sha256.encode()]
    assert problems_of(gallery.database, silent) == []
