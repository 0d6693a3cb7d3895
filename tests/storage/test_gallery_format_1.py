"""What the first release left: namesakes joined, an erased person, and probes' hashes in the log.

Name C's photo was searched with before it was enrolled. The case searched for Name B.
"""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from analyst_app.base.progress import Cancelled, silent
from analyst_app.evidence.picture import Origin, Picture
from analyst_app.storage import audit
from analyst_app.storage.case import Case
from analyst_app.storage.case.vocabulary import Outcome
from analyst_app.storage.database import Database
from analyst_app.storage.gallery import Gallery, PendingEyes
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.workflows.case.examining.comparison import offered_photos
from analyst_app.workflows.case.examining.judging import ReviewSession
from analyst_app.workflows.case.galleries import find_gallery
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.case.repeat import repeat
from analyst_app.workflows.case.restore import restore, restore_query
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.searcher import Searcher
from tests.support import crowd, drawn, gallery_faults
from tests.support.people import enrol, photos, row

pytestmark = pytest.mark.in_folder
FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(FIXTURES / "gallery-1-joined", tmp_path / "gallery")


def ask(folder, statement):
    with closing(sqlite3.connect(folder / "gallery.db", isolation_level=None)) as db:
        return db.execute(statement).fetchall()


def test_migration_keeps_ids_seals_and_log_and_lists_the_doubtful(folder):
    log, state = ask(folder, "SELECT * FROM log"), ask(folder, "SELECT digest FROM gallery")
    with Gallery.open(folder) as gallery:
        assert ask(folder, "SELECT * FROM log")[:-1] == log
        assert (gallery.latest_events(1)[0].action, [(gallery.state().digest,)]) == (
            "format raised",
            state,
        )
        assert problems_of(gallery.database, silent) == []
        assert [(p.id, p.person_id) for p in photos(gallery)] == [
            (1, 1),
            (2, 1),
            (3, 2),
            (4, 2),
            (5, 3),
        ]
        assert gallery.photo(1).details["offence"] == "robbery; parking"
        assert gallery.matching(doubted=True).tolist() == [gallery.count_doubted()] == [1]
        assert gallery.doubted() == [1] and "dates of birth" in gallery.person(1).doubt
        people.keep_together(gallery, 1)
        assert gallery.doubted() == []
        with gallery.edit() as editor:
            again = ("Name A", {"born": "1961-02-03"}, gallery.photo(1).origin, PendingEyes(""))
            assert not editor.add_photo(*again)
        enrol(gallery, row(0, "Newcomer"), row(1, "Name C"))
        assert [(p.id, p.person_id) for p in photos(gallery)[5:]] == [(7, 5), (8, 3)]
        assert problems_of(gallery.database, silent) == []


def test_a_migrated_gallery_has_the_tables_of_a_new_one(folder, tmp_path):
    shape = """
        SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c
        UNION SELECT m.name, i.seqno || i.name FROM sqlite_master m, pragma_index_info(m.name) i
    """
    Gallery.open(folder).close()
    Gallery.create(tmp_path / "new").close()
    assert ask(folder, shape) == ask(tmp_path / "new", shape)


def test_migration_does_not_bless_an_alteration(folder):
    ask(folder, "UPDATE people SET subject = 'Framed' WHERE id = 2")
    with Gallery.open(folder) as gallery:
        (problem,) = problems_of(gallery.database, silent)
    assert problem.startswith("Record 2 has been changed")


def dying_at_the_last_moment(say, folder):
    audit.append = lambda *_: os.kill(os.getpid(), gallery_faults.KILL)
    Gallery.open(folder)


def test_a_killed_migration_leaves_format_1(folder):
    before = ask(folder, "SELECT * FROM people, photos")
    with gallery_faults.started(dying_at_the_last_moment, folder) as (process, _):
        process.join()
        assert abs(process.exitcode) == gallery_faults.KILL
    assert ask(folder, "SELECT * FROM people, photos") == before
    with Gallery.open(folder) as gallery:
        assert problems_of(gallery.database, silent) == []


def test_a_read_only_one_is_searched_in_place_and_has_the_same_ids(folder, monkeypatch):
    stored = crowd.bytes_under(folder)
    with monkeypatch.context() as patch:
        patch.setattr(Database, "writable", False)
        with Gallery.open(folder) as gallery:
            crowd.assert_true_templates(gallery, crowd.encoder())
            assert problems_of(gallery.database, silent) == []
            seen = gallery.uid(), photos(gallery), gallery.snapshot().keys.tolist()
            with gallery.database.read() as db, pytest.raises(sqlite3.OperationalError):
                db.execute("SELECT * FROM main.crops")
    assert crowd.bytes_under(folder) == stored
    with Gallery.open(folder) as gallery:
        assert (gallery.uid(), photos(gallery), gallery.snapshot().keys.tolist()) == seen


def test_erasure_blanks_a_probes_hash_in_an_old_entry_and_the_chain_holds(folder):
    hashes = ask(folder, "SELECT hash FROM log")
    with Gallery.open(folder) as gallery:
        sha256 = gallery.photo(5).origin.sha256
        ((number,),) = ask(folder, f"SELECT number FROM log WHERE content LIKE '%{sha256}%'")
        remove_people(gallery, [3])
        assert sha256.encode() not in crowd.bytes_under(folder)
        assert problems_of(gallery.database, silent) == []
        assert ask(folder, "SELECT hash FROM log")[: len(hashes)] == hashes
        ask(folder, f"UPDATE log SET user = 'other' WHERE number = {number}")
        assert problems_of(gallery.database, silent)[0].startswith(f"Log entry {number} (search)")


def test_no_other_entry_can_pass_as_redacted(folder):
    with Gallery.open(folder) as gallery:
        with gallery.database.write() as db:
            audit.redact(db, next(audit.events(db)), "{}", {})
        assert problems_of(gallery.database, silent)[0].startswith("Log entry 1 ")


def test_an_old_case_follows_its_gallery_and_its_renamed_candidate(folder, tmp_path):
    Gallery.create(tmp_path / "other").close()
    with closing(Case.open(shutil.copytree(FIXTURES / "case-1-joined", tmp_path / "case"))) as case:
        assert find_gallery(case, [tmp_path / "other", tmp_path / "gone", folder]) == folder
        assert ask(folder, "PRAGMA user_version") == [(1,)]
        ReviewSession(1, 2, False).decide(case, Outcome.LEAD, "A scar")
        with Gallery.open(folder) as gallery:
            people.edit_record(gallery, 2, "Renamed", {})
            assert repeat(case, 1, Searcher(gallery)).same
            result = Searcher(gallery).search(restore_query(case, case.history.run(1).search))
            assert record_search(case, result, gallery) == 2
            people.edit_record(gallery, 2, "Renamed again", {})
            assert repeat(case, 2, Searcher(gallery)).same
        assert case.history.review(2, 2).opinion(None).record.outcome == Outcome.LEAD
        moved = folder.rename(tmp_path / "moved")
        assert find_gallery(case, [folder, tmp_path / "other", moved]) == moved


def test_a_lead_does_not_stay_with_the_namesake_after_a_split(folder, tmp_path):
    case = Case.open(shutil.copytree(FIXTURES / "case-1-joined", tmp_path / "case"))
    with closing(case), Gallery.open(folder) as gallery:
        judged = next(each for each in restore(case, 1).candidates if each.person_id == 1)
        ReviewSession(1, 1, False).decide(case, Outcome.LEAD, "A scar")
        query = restore_query(case, case.history.run(1).search)
        record_search(case, Searcher(gallery).search(query), gallery)
        assert case.history.review(2, 1).judged
        people.split_person(gallery, [judged.photo_id])
        record_search(case, Searcher(gallery).search(query), gallery)
        assert not case.history.review(3, 1).judged
        assert case.history.was_refiled(case.history.review(1, 1))
        (offered,) = offered_photos(judged, gallery, case, 1)
        assert offered.read.args[0].id == judged.photo_id
        people.undo(gallery)
        record_search(case, Searcher(gallery).search(query), gallery)
        assert case.history.review(4, 1).judged
        assert not case.history.was_refiled(case.history.review(1, 1))


def test_migration_reports_progress_and_a_cancelled_one_changes_nothing(folder):
    def impatient(stage, done, total):
        if done == 2 and total > 2:
            raise Cancelled

    with pytest.raises(Cancelled):
        Gallery.open(folder, impatient)
    assert ask(folder, "PRAGMA user_version") == [(1,)]


@pytest.fixture
def numbered(tmp_path):
    """Made from a list with a `person_id` column: two Jos, Ann twice, and Bo under two names."""
    with Gallery.open(shutil.copytree(FIXTURES / "gallery-1-ids", tmp_path / "gallery")) as gallery:
        yield gallery
        assert problems_of(gallery.database, silent) == []


def test_a_person_id_of_format_1_still_decides_who_is_who(numbered):
    assert (numbered.doubted(), numbered.person_with_id("009").subject) == ([1], "Ann")
    enrol(numbered, row(0, "Ann", "555"), row(1, "Annie", "009"), row(2, "Jo", "556"))
    enrol(numbered, row(3, "Robert", "010"))
    assert [photo.person_id for photo in photos(numbered)[6:]] == [5, 2, 6, 3]


def test_enrolling_the_old_list_again_gives_nobody_else_the_joined_details(numbered):
    rows = ("007", "robbery"), ("008", "parking")
    with numbered.edit() as editor:
        for photo, said in zip(photos(numbered)[:2], rows, strict=True):
            again = ("Jo", {"offence": said[1]}, photo.origin, PendingEyes(""))
            assert not editor.add_photo(*again, person_id=said[0])
    joined = {p.person_id for p in photos(numbered) if "parking" in p.details["offence"]}
    assert joined == set(numbered.doubted()) == {1}


def test_a_changed_id_of_format_1_shows(tmp_path):
    folder = shutil.copytree(FIXTURES / "gallery-1-ids", tmp_path / "gallery")
    Gallery.open(folder).close()
    ask(folder, "UPDATE records SET office_id = '00' WHERE office_id = '009'")
    with Gallery.open(folder) as gallery:
        assert problems_of(gallery.database, silent)


def test_a_lead_does_not_stay_with_the_host_of_an_erased_photo(folder, tmp_path):
    case = Case.open(shutil.copytree(FIXTURES / "case-1-joined", tmp_path / "case"))
    with closing(case), Gallery.open(folder) as gallery:
        ReviewSession(1, 1, False).decide(case, Outcome.LEAD, "A scar")
        query = restore_query(case, case.history.run(1).search)
        record_search(case, Searcher(gallery).search(query), gallery)
        with gallery.edit() as editor:
            editor.remove_photo(case.history.run(1).listed[1].photo_id)
        record_search(case, Searcher(gallery).search(query), gallery)
        assert case.history.review(2, 1).judged and not case.history.review(3, 1).judged


def test_a_search_says_that_a_joined_candidate_may_be_several_until_that_is_settled(folder):
    def cautions(searcher):
        query = Query((ProbeView(Picture(pixels, Origin(None, "0" * 64)), landmarks),))
        return [each for each in searcher.search(query).warnings if "may be several" in each]

    pixels, landmarks = drawn.draw(0, 1)
    with Gallery.open(folder) as gallery:
        searcher = Searcher(gallery)
        (caution,) = cautions(searcher)
        assert gallery.person(1).subject in caution
        people.keep_together(gallery, 1)
        assert cautions(searcher) == []
