import numpy as np
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.storage.gallery import PendingEyes
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import crowd


def test_workstations_with_different_networks_never_mix_templates(address, opened):
    seen, here, there = [], opened(address), opened(address)
    ours, theirs = crowd.encoder(seen=seen), crowd.encoder(fingerprint="2", width=40)
    for number, (gallery, encoder) in enumerate([(there, theirs), (here, ours)] * 2, 5):
        crowd.add(gallery, [number], [encoder])
        gallery.snapshot([encoder])
        gallery.drop_superseded([encoder])
    assert len(seen) == 4  # Its own two, and the two that the other enrolled.
    crowd.assert_true_templates(opened(address), ours, theirs)


def test_an_erasure_reaches_another_workstations_memory(address, opened):
    here, there = opened(address), opened(address)
    crowd.assert_true_templates(there, crowd.encoder())
    remove_people(here, [2])
    crowd.assert_true_templates(there, crowd.encoder())
    assert there.snapshot().people.tolist() == [1, -1, 3, 4, 5]


def test_a_searcher_makes_missing_templates_once_and_stores_none(server, address, opened):
    seen, searcher = [], opened(server.member(address, "search"))
    encoder = crowd.encoder(fingerprint="2", seen=seen)
    searcher.snapshot([encoder])
    crowd.add(opened(address), [5])
    templates = searcher.snapshot([encoder]).templates(encoder)
    assert len(seen) == 6 and server.sql("SELECT count(*) FROM templates", address.name) == [(5,)]
    np.testing.assert_array_equal(templates, encoder.encode([*map(crowd.speck, range(6))]))


def test_two_people_editing_one_record_are_told(address, opened):
    here, there = opened(address), opened(address)
    (seen,) = here.person(1).records
    people.edit_record(there, seen.id, "Theirs", {"born": "1961"}, seen)
    with pytest.raises(Refusal, match="It now reads “Theirs; born: 1961”") as clash:
        people.edit_record(here, seen.id, "Ours", {}, seen)
    assert here.person(1).subject == "Theirs"
    people.edit_record(here, seen.id, "Ours", {}, clash.value.record)
    assert there.person(1).subject == "Ours"


def test_any_text_that_a_folder_takes_is_kept(address, opened):
    gallery, letters = opened(address), np.random.default_rng(0).integers(0x4E00, 0x9FFF, 1000)
    long = "".join(map(chr, letters))
    for number, name in enumerate(["A\0B\uffff0", "100% '; --", long], 10):
        origin = crowd.origin_of(number)
        with gallery.edit() as editor:
            editor.add_photo(name, {"born": name}, origin, PendingEyes(""), person_id=name)
        assert gallery.person_named(name).records[0].details == {"born": name}
        assert gallery.person_with_id(name).subject == name
    assert problems_of(gallery.database, silent) == []


def test_a_restored_backup_gives_nobody_the_templates_of_a_slots_earlier_face(
    server, address, opened
):
    backup, encoder = server.database(address.name), crowd.encoder(fingerprint="2")
    searcher = opened(server.member(address, "search"))
    crowd.assert_true_templates(searcher, encoder)
    crowd.add(opened(address), [5])
    crowd.assert_true_templates(searcher, encoder)
    server.disconnect(address.name)
    server.sql(f"DROP DATABASE {address.name}")
    server.sql(f"ALTER DATABASE {backup.name} RENAME TO {address.name}")
    crowd.add(opened(address), [6])
    crowd.assert_true_templates(searcher, encoder)
