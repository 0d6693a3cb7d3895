"""What a read-only gallery or case cannot log is logged elsewhere."""

from contextlib import closing

import pytest

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import hash_file
from analyst_app.evidence.reading import read_picture
from analyst_app.storage import personal_log
from analyst_app.storage.case import Case, records
from analyst_app.storage.database import Database
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.face_list import export_face_list
from analyst_app.workflows.export.writing import REPORT, exporting
from analyst_app.workflows.gallery.curate import remove_people
from analyst_app.workflows.search.query import ProbeView, Query
from analyst_app.workflows.search.recorded import search_and_record
from analyst_app.workflows.search.searcher import Searcher
from analyst_app.workflows.verify import verify
from tests.support import drawn
from tests.support.crowd import bytes_under
from tests.support.system import not_private

pytestmark = pytest.mark.in_folder


@pytest.fixture
def read_only(monkeypatch):
    """Folders to treat so: permissions would not bind a test that runs as root."""
    folders = set()
    monkeypatch.setattr(Database, "writable", property(lambda db: db.path.parent not in folders))
    return folders


@pytest.fixture
def gallery(tmp_path, read_only):
    with drawn.build_gallery(tmp_path, 3) as built:
        read_only.add(built.folder)
        yield built


@pytest.fixture
def query(tmp_path):
    photo = drawn.save_photo(tmp_path / "probes", 2, 1)
    return Query((ProbeView(read_picture(photo.path), photo.landmarks),))


def test_with_no_case_the_personal_log_takes_it_without_names(gallery, query, tmp_path):
    result = search_and_record(Searcher(gallery), query, None)
    _, warnings = export_face_list(gallery, Destination(tmp_path / "faces.csv"))
    assert all(str(personal_log.folder()) in told[-1] for told in (result.warnings, warnings))
    (search, export), problems = personal_log.read(personal_log.folder())
    assert (search.action, export.previous, problems) == ("search", search.hash, [])
    assert export.data["sha256"] == hash_file(tmp_path / "faces.csv")
    assert not any(word in search.content + export.content for word in ("person-", ".png", "/"))
    assert not_private(personal_log.folder()) == []
    assert verify(personal_log.folder()).summary == "This personal log is intact."


def test_a_case_takes_it_first(gallery, query, tmp_path):
    with closing(Case.create(tmp_path / "case")) as case:
        result = search_and_record(Searcher(gallery), query, case)
        export_face_list(gallery, Destination(tmp_path / "faces.csv"), case)
    assert "logged in the case" in result.warnings[-1]
    assert len(case.history.runs) == len(case.history.every(records.Export)) == 1
    assert not personal_log.folder().exists()


def test_an_export_from_a_read_only_case_is_tied_to_its_head(read_only, tmp_path):
    with closing(Case.create(tmp_path / "case")) as case:
        read_only.add(case.folder)
        with exporting(REPORT, Destination(tmp_path / "report.pdf"), case) as export:
            export.file.write_text("report")
    (entry,), _ = personal_log.read(personal_log.folder())
    assert (entry.data["kind"], entry.data["case_head"]) == ("report", case.history.head.hash)


def test_what_cannot_be_logged_anywhere_is_refused(gallery, query, tmp_path):
    personal_log.folder().write_text("in the way")
    with pytest.raises(Refusal, match="cannot be logged"):
        Searcher(gallery).search(query)
    with pytest.raises(Refusal, match="cannot be logged"):
        export_face_list(gallery, Destination(tmp_path / "faces.csv"))
    assert not (tmp_path / "faces.csv").exists()


def test_erasure_reaches_a_probe_that_was_enrolled_after_its_search(
    gallery, query, read_only, tmp_path
):
    search_and_record(Searcher(gallery), query, None)
    sha256 = query.views[0].picture.origin.sha256.encode()
    assert sha256 in bytes_under(personal_log.folder())
    read_only.clear()
    drawn.fill(gallery, [drawn.save_photo(tmp_path / "probes", 2, 1)])
    remove_people(gallery, [gallery.person_named(drawn.subject(2)).id])
    assert sha256 not in bytes_under(personal_log.folder())
    assert verify(personal_log.folder()).summary == "This personal log is intact."
