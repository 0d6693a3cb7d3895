import json
import os
import re
from contextlib import closing

import pytest
from hypothesis import given
from hypothesis import strategies as st

from analyst_app.base.errors import Refusal
from analyst_app.evidence.photos import decode_photo
from analyst_app.evidence.reading import read_still
from analyst_app.storage import audit
from analyst_app.storage.case import Case, is_case, records
from analyst_app.storage.case.case import DATABASE, FORMAT
from analyst_app.storage.database import Database
from analyst_app.workflows.case import recording
from tests.support.cases import overwrite, probe_view, tamper
from tests.support.system import WINDOWS, link, not_private

SHA = "a" * 64


@pytest.fixture
def case(tmp_path):
    with closing(Case.create(tmp_path / "case", "14", "A. Examiner", "Warrant")) as made:
        yield made


def forge(case, action, data):
    """Append with a sound chain, as a stranger's program could."""
    with closing(Database(case.folder / DATABASE, FORMAT)) as database, database.write() as db:
        audit.append(db, action, data)


def test_details_may_start_empty_and_every_statement_stays(tmp_path):
    with closing(Case.open_or_create(tmp_path / "new")) as case:
        assert case.history.details.unstated == ["number", "examiner", "reason"]
        recording.state_details(case, "7", "B", "Order")
        recording.state_details(case, "7", "B", "Order")
    with closing(Case.open(tmp_path / "new")) as case:
        assert [each.record.number for each in case.history.entries] == ["", "7"]
        assert case.title == "7"


def test_a_log_rewritten_while_the_case_is_open_is_not_carried_on(case):
    recording.add_note(case, "The first opinion")
    tamper(case.folder, "DELETE FROM log WHERE number > 1", "UPDATE sqlite_sequence SET seq = 1")
    with closing(Case.open(case.folder)) as other:
        recording.add_note(other, "A more welcome opinion")
    with pytest.raises(Refusal, match="replaced while it was open"):
        recording.add_note(case, "Later")


def test_adding_an_original_again_mends_its_damaged_copy(case, tmp_path):
    picture = probe_view(tmp_path).picture
    copy = case.folder / case.files.copy_evidence(picture, "probe").file
    overwrite(copy, b"damaged")
    case.files.copy_evidence(picture, "probe")
    assert copy.read_bytes() == picture.origin.path.read_bytes()


def test_a_folder_in_use_is_not_taken_over(tmp_path, case):
    (tmp_path / "holiday.jpg").touch()
    with pytest.raises(Refusal, match="new or empty folder"):
        Case.create(tmp_path)
    with pytest.raises(Refusal, match="already holds a case"):
        Case.create(case.folder)
    assert not is_case(tmp_path)


@given(st.text(st.characters(exclude_categories=["Cs"])), st.text())
def test_any_text_survives_the_log(author, text):
    note = records.CaseNote(author + "\udce9", text)
    action, data = records.encode(note)
    assert records.decode(audit.Event(1, "", "", action, json.dumps(data), "", "")) == note


@pytest.mark.parametrize("name", ["<b>x.png", "...", "=1+1.P N G", "王小明.png", "a" * 200, "con"])
def test_evidence_gets_a_harmless_name_and_keeps_its_own_in_the_log(tmp_path, case, name):
    if WINDOWS and name in ("<b>x.png", "...", "con"):
        pytest.skip("no file on Windows has this name")
    path = probe_view(tmp_path).picture.origin.path.rename(tmp_path / name)
    recording.keep_evidence(case, read_still(path))
    (exhibit,) = case.history.kept_files.values()
    (copy,) = (case.folder / "evidence").iterdir()
    assert exhibit.name == name
    assert re.fullmatch(r"[\w.-]{16,70}", copy.name, re.ASCII)
    assert copy.read_bytes() == path.read_bytes()


def test_only_the_owner_can_read_and_evidence_is_read_only(tmp_path, case):
    recording.record_points(case, probe_view(tmp_path))
    assert not_private(case.folder) == []
    assert [path.stat().st_mode & 0o222 for path in case.folder.glob("evidence/*")] == [0]


def test_a_damaged_copy_is_replaced_although_it_is_read_only(tmp_path, case):
    picture = probe_view(tmp_path).picture
    copy = case.files.path(case.files.copy_evidence(picture, "probe").file)
    overwrite(copy, b"damaged")
    copy.chmod(0o400)
    case.files.copy_evidence(picture, "probe")
    assert copy.read_bytes() == picture.origin.path.read_bytes()


def test_an_original_that_changed_after_it_was_read_is_not_kept(tmp_path, case):
    picture = probe_view(tmp_path).picture
    picture.origin.path.write_bytes(b"something else")
    with pytest.raises(Refusal, match="has changed since it was read"):
        recording.keep_evidence(case, picture)
    assert not case.history.kept_files
    assert not list(case.folder.glob("evidence/*"))


def test_a_pasted_picture_is_kept_and_a_changed_copy_is_never_shown(tmp_path, case):
    content = probe_view(tmp_path).picture.origin.path.read_bytes()
    recording.keep_evidence(case, decode_photo(content))
    (exhibit,) = case.history.kept_files.values()
    assert (case.folder / exhibit.file).read_bytes() == content
    overwrite(case.folder / exhibit.file, content + b"\0")
    with pytest.raises(Refusal, match=exhibit.file.removeprefix("evidence/")):
        case.files.pixels(exhibit.file, exhibit.sha256)


def test_two_writers_share_one_chain(case):
    with closing(Case.open(case.folder)) as other:
        for number in range(4):
            recording.add_note((case, other)[number % 2], str(number))
    notes = case.refresh().every(records.CaseNote)
    assert [(note.number, note.record.text) for note in notes] == list(enumerate("0123", 2))


def test_an_entry_that_refers_to_nothing_is_not_written(case):
    with pytest.raises(ValueError, match="not in the log"):
        case.append(records.Repeated(1, True, (), None))
    assert len(case.refresh().entries) == 1


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("UPDATE log SET user = 'other'", "entry 1 .* changed"),
        ("PRAGMA user_version = 99", "newer version"),
        ("CREATE TRIGGER t AFTER INSERT ON log BEGIN DELETE FROM log; END", "triggers"),
        ("DROP TABLE log", "damaged"),
    ],
)
def test_a_damaged_or_newer_case_is_refused_by_name(case, statement, cause):
    case.close()
    tamper(case.folder, statement)
    with pytest.raises(Refusal, match=cause) as refusal:
        Case.open(case.folder)
    assert str(case.folder) in str(refusal.value)


@pytest.mark.parametrize("keep", [0, 100, 5000])
def test_a_cut_database_is_refused_by_name(case, keep):
    case.close()
    os.truncate(case.folder / DATABASE, keep)
    with pytest.raises(Refusal, match=r"case\.db is damaged"):
        Case.open(case.folder)


def exhibit(file):
    fields = {"sha256": SHA, "size": 1, "role": "probe", "name": "x", "copied_from": ""}
    return "evidence added", {"file": file, **fields}


@pytest.mark.parametrize(
    "entry",
    [
        exhibit("../outside.png"),
        exhibit("evidence/../../" + "a" * 16),
        exhibit("C:\\" + "a" * 16),
        (
            "validation attached",
            {"title": "", "header": ["a"], "rows": [], "notes": [], "chart": "../../outside"},
        ),
        ("search repeated", {"search": 3, "same": True, "changes": [], "rerun": None}),
        ("note", {"author": 1, "text": []}),
        ("something new", {}),
    ],
)
def test_a_log_that_names_an_outside_file_or_makes_no_sense_is_refused(case, entry):
    forge(case, *entry)
    with pytest.raises(Refusal, match="Log entry 2"):
        Case.open(case.folder)


def test_links_lead_no_read_or_write_out_of_the_case(tmp_path, case):
    view, outside = probe_view(tmp_path), tmp_path / "outside"
    outside.mkdir()
    link(case.folder / "evidence", outside)
    with pytest.raises(Refusal, match="link"):
        recording.record_points(case, view)
    assert not list(outside.iterdir())

    sha256 = view.picture.origin.sha256
    (case.folder / "derived").mkdir()
    (case.folder / f"derived/{sha256}.png").symlink_to(view.picture.origin.path)
    with pytest.raises(Refusal, match="link"):
        case.files.derived(sha256)
