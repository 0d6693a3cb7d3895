from contextlib import closing

from PySide6.QtWidgets import QApplication, QLabel

from analyst_app.session.search import SearchState
from analyst_app.storage.gallery import Gallery
from analyst_app.storage.gallery.details import index
from analyst_app.ui.views.common import gallery_filter
from analyst_app.ui.views.common.filter import FilterDialog
from analyst_app.ui.views.gallery.people.record_dialog import RecordDialog
from analyst_app.ui.widgets import preferences
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.curate import remove_people
from tests.support import crowd
from tests.support.drawn import fill, save_photo, save_photos, subject
from tests.support.link import Link
from tests.support.people import enrol, row
from tests.support.server import PASSWORD


def test_a_server_is_opened_and_remembered_without_its_password(analyst, server, keys, home):
    with crowd.add(Gallery.create(server.database()), range(2)) as gallery:
        address = server.with_password(server.member(gallery.location, "search"))
    analyst.keys("Ctrl+Alt+G")
    dialog = QApplication.activeModalWidget()
    dialog.address.setText(str(address))
    dialog.agree.click()
    analyst.wait()
    assert "keyring" in dialog.problem.text()
    dialog.password.setText(PASSWORD)
    dialog.agree.click()
    analyst.wait()
    assert analyst.session.gallery.state.people == 2
    assert preferences.recent("gallery") == [address]
    assert PASSWORD.encode() not in crowd.bytes_under(home)


def test_the_window_follows_colleagues_and_outlives_the_connection(analyst, server, tmp_path):
    session, probe = analyst.session, save_photo(tmp_path / "probes", 1, 1)
    with (
        fill(Gallery.create(server.database()), save_photos(tmp_path, 3)) as theirs,
        closing(Link(theirs.location)) as link,
    ):
        analyst.open(link.address, probe.path, probe.landmarks)
        assert analyst.first == subject(1)
        remove_people(theirs, [2])
        session.gallery.follow_others()
        analyst.wait()
        assert any("as it was then" in it.text() for it in analyst.results.findChildren(QLabel))

        link.mute, link.cut_after = True, link.round_trips + 1
        session.search.run()
        analyst.wait()
        assert session.search.state is SearchState.FAILED and session.search.result is None
        assert "was lost" in session.search.problem
        link.cut_after, updates = link.round_trips + 1, []
        session.gallery.updated.connect(lambda: updates.append(1))
        for link.mute in (True, False):
            session.gallery.follow_others()
            analyst.wait()
        assert len(updates) == 1
        session.search.run()
        analyst.wait()
        assert len(session.search.result.candidates) == 2

        (seen,) = theirs.person(1).records
        dialog = RecordDialog(session, session.gallery.current, seen, analyst.window)
        people.edit_record(theirs, seen.id, "Theirs", {})
        dialog.name.setText("Ours")
        for expected in ("Theirs", "Ours"):
            dialog.save()
            analyst.wait()
            assert theirs.person(1).subject == expected


def test_a_large_gallerys_details_are_counted_only_when_asked(analyst, server, monkeypatch):
    counts, tally = [], index.tally_columns
    monkeypatch.setattr(index, "tally_columns", lambda *given: counts.append(1) or tally(*given))
    monkeypatch.setattr(gallery_filter, "LARGE", 1)
    with crowd.add(Gallery.create(server.database()), range(2)) as theirs:
        analyst.session.gallery.open(theirs.location)
        analyst.wait()
        enrol(theirs, row(9, Town="York"))
        analyst.session.gallery.follow_others()
        analyst.wait()
    assert not counts
    analyst.results.filter.edit.trigger()
    analyst.wait()
    dialog = analyst.results.filter.findChild(FilterDialog)
    assert dialog.lines[0].detail.findText("Town") >= 0
    dialog.reject()
