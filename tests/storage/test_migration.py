import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.storage import audit, sql
from analyst_app.storage.database import Database
from analyst_app.storage.migration import MIGRATED, Format
from tests.support import gallery_faults


def add_column(db, progress):
    db.execute("ALTER TABLE notes ADD COLUMN length INTEGER")


def fill_column(db, progress):
    db.execute("UPDATE notes SET length = length(text)")


FIRST = Format("case", b"TEST")
THIRD = replace(FIRST, steps=(add_column, fill_column))


def add_note(db, text="four"):
    db.execute("INSERT INTO notes (text) VALUES (?)", [text])
    audit.append(db, "note", {})


def begin(db):
    db.execute("CREATE TABLE notes (text TEXT)")
    db.create([sql.log.TABLE])
    add_note(db)


@pytest.fixture
def path(tmp_path):
    Database.create(tmp_path / "old.db", FIRST, begin)
    return tmp_path / "old.db"


def content(database):
    with database.read() as db:
        assert audit.verify(db) == []
        notes = [tuple(row) for row in db.execute("SELECT * FROM notes")]
        return notes, list(audit.events(db))


def opened(path, form):
    with closing(Database(path, form)) as database:
        return content(database)


def test_every_step_runs_once_and_is_logged_after_the_old_entries(path):
    _, before = opened(path, FIRST)
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(opened, [path] * 4, [THIRD] * 4))
    for notes, (*old, added) in results:
        assert (notes, old, added.action) == ([("four", 4)], before, MIGRATED)
        assert (added.data["before"], added.data["after"]) == (1, 3)


def die(db, progress):
    db.execute("PRAGMA cache_size = 1")  # So that unfinished pages reach the disk.
    db.executemany("INSERT INTO notes (text) VALUES (?)", [["x" * 1000]] * 500)
    os.kill(os.getpid(), gallery_faults.KILL)


def dying(say, path):
    Database(path, replace(FIRST, steps=(add_column, die)))


def test_a_kill_halfway_leaves_the_old_format_whole(path):
    before = opened(path, FIRST)
    with gallery_faults.started(dying, path) as (process, _):
        process.join()
        assert abs(process.exitcode) == gallery_faults.KILL
    assert path.with_name("old.db-wal").stat().st_size > 100_000
    assert opened(path, FIRST) == before
    assert opened(path, THIRD)[0] == [("four", 4)]


def test_a_program_that_had_it_open_writes_nothing_afterwards(path):
    with closing(Database(path, FIRST)) as earlier:
        opened(path, THIRD)
        with pytest.raises(Refusal, match="another format"), earlier.write() as db:
            add_note(db)


def test_a_file_left_as_found_reads_as_today_and_follows_its_owner(path):
    stored = path.read_bytes()
    with closing(Database(path, THIRD, as_found=True)) as reader:
        assert content(reader)[0] == [("four", 4)]
        assert path.read_bytes() == stored
        with reader.read() as db, pytest.raises(sqlite3.OperationalError):
            db.execute("SELECT * FROM main.log")
        with closing(Database(path, FIRST)) as owner, owner.write() as db:
            add_note(db, "sixsix")
        assert content(reader)[0] == [("four", 4), ("sixsix", 6)]
        assert opened(path, THIRD) == content(reader)
