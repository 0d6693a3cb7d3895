"""Galleries and cases coming and going under a search."""

import shutil

from PIL import Image

from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case, records
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import drawn
from tests.support.window import Analyst


def test_a_newer_probe_supersedes_a_search_in_flight(searched, tmp_path):
    session, shown = searched.session, []
    other = drawn.save_photo(tmp_path / "probes", 3, 1)
    session.candidates.changed.connect(lambda: shown.append(session.search.result))
    session.probe.open([other.path], landmarks=other.landmarks)
    session.search.run()
    searched.wait()
    assert shown[-2] is None and searched.first == drawn.subject(3)


def test_another_gallery_is_searched_at_once(searched, tmp_path):
    with drawn.build_gallery(tmp_path / "other", [7, 8]) as other:
        searched.open(other.folder)
    assert {each.label for each in searched.session.candidates.shown} == {
        "person-007",
        "person-008",
    }
    assert "2 people" in searched.window.status.gallery.text()


def test_a_removed_person_leaves_the_screen_and_the_search_waits_to_be_seen(searched):
    session = searched.session
    session.show_view("home")
    remove_people(session.gallery.current, [session.candidates.selected.person_id])
    session.gallery.recount()
    searched.wait()
    assert session.search.result is None
    searched.open()
    assert len(session.candidates.shown) == 3 and searched.first != drawn.subject(2)


def test_a_case_records_the_work_and_restores_it_with_no_gallery(
    searched, gallery, tmp_path, monkeypatch
):
    session, folder = searched.session, tmp_path / "case"
    session.adopt_case(Case.create(folder, "7", "Examiner", "A reason"), take_probe=True)
    searched.probe.card.adjust.sliders["gamma"].setValue(120)
    searched.wait()
    monkeypatch.setattr(dialogs, "save_file", lambda *_: tmp_path / "list.csv")
    searched.keys("Ctrl+E")
    last, number = session.search.result, session.search.number
    searched.window.close()
    shutil.rmtree(gallery)
    shutil.rmtree(tmp_path / "probes")

    later = Analyst()
    reopen_case(later.session, folder)
    later.wait()
    restored, history = later.session.search.result, later.session.case.current.history
    assert number == later.session.search.number == len(history.runs) == 2
    assert [c.scores for c in restored.candidates] == [c.scores for c in last.candidates]
    assert later.session.probe.views[0].landmarks == last.query.views[0].landmarks
    assert later.probe.card.adjust.sliders["gamma"].value() == 120
    assert "not from the open gallery" in later.results.cautions.text()
    for kind in (records.PointsPlaced, records.Adjusted, records.Export):
        assert len(history.every(kind)) == 1
    later.close()


def test_reopening_a_case_opens_its_gallery_and_searches_nothing(searched, tmp_path):
    session = searched.session
    session.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    session.adopt_case(None)
    session.gallery.adopt(None)
    searched.wait()
    reopen_case(session, tmp_path / "case")
    searched.wait()
    assert session.gallery.is_source_of(session.search.result)
    assert len(session.case.current.history.runs) == 1


def test_a_probe_that_was_never_marked_is_restored_too(analyst, tmp_path):
    session = analyst.session
    Image.new("RGB", (60, 40), "grey").save(tmp_path / "wall.png")
    session.adopt_case(Case.create(tmp_path / "case"), take_probe=True)
    analyst.open(photo=tmp_path / "wall.png")
    session.adopt_case(None)
    reopen_case(session, tmp_path / "case")
    analyst.wait()
    assert session.probe.current.picture.size == (60, 40)


def test_one_cases_probe_never_enters_the_next(searched, tmp_path):
    session = searched.session
    session.adopt_case(Case.create(tmp_path / "first"), take_probe=True)
    session.adopt_case(Case.create(tmp_path / "second"), take_probe=True)
    searched.keys("Ctrl+Z")
    searched.wait()
    assert session.probe.current is None and session.search.result is None
    assert not session.case.current.history.kept_files


def test_a_probe_with_no_points_is_restored_under_its_own_name(analyst, tmp_path):
    session, folder = analyst.session, tmp_path / "case"
    Image.new("L", (90, 60), 128).save(tmp_path / "wall.png")
    session.adopt_case(Case.create(folder, "7", "Examiner", "A reason"), take_probe=True)
    analyst.open(photo=tmp_path / "wall.png")
    session.adopt_case(None)
    analyst.wait()
    assert session.probe.current is None
    reopen_case(session, folder)
    analyst.wait()
    assert (session.probe.current.picture.size, session.probe.views) == ((90, 60), ())
    assert analyst.probe.source.text() == "wall.png"
    assert analyst.window.windowTitle() == "7 – Face Analyst"


def test_the_counts_follow_an_enrolment_and_the_search_awaits_its_end(searched, tmp_path):
    session, before = searched.session, searched.session.search.result
    drawn.fill(session.gallery.current, [drawn.save_photo(tmp_path / "more", 9, 0)])
    session.gallery.count_growth()
    searched.wait()
    assert "5 people" in searched.window.status.gallery.text() and session.search.result is before
    session.gallery.recount()
    searched.wait()
    assert len(session.candidates.shown) == 5
