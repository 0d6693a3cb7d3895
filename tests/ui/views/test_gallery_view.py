import random
import shutil
from unittest.mock import Mock

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QTableWidgetItem, QToolButton
from shiboken6 import isValid

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import silent
from analyst_app.storage.gallery import Condition, Gallery, PendingEyes
from analyst_app.storage.gallery.integrity import problems_of
from analyst_app.ui.views.gallery import GalleryView
from analyst_app.ui.views.gallery.grid import TileGrid
from analyst_app.ui.views.gallery.view import DUPLICATES, LOG, REVIEW
from analyst_app.ui.widgets import dialogs
from tests.support import crowd
from tests.support.drawn import build_gallery, fill, save_photo, save_photos, subject


@pytest.fixture
def done(session, settle):
    def wait():
        settle(session.jobs)
        settle(session.jobs)  # Painting asks for thumbnails.

    return wait


@pytest.fixture
def view(qtbot, session, monkeypatch):
    monkeypatch.setattr(dialogs, "confirm", lambda *arguments: True)
    made = GalleryView(session)
    qtbot.addWidget(made)
    made.resize(1290, 710)
    made.show()
    return made


@pytest.fixture
def gallery(tmp_path, view, session, done):
    session.gallery.adopt(build_gallery(tmp_path, 3, (0, 1)))
    done()
    return session.gallery.current


@pytest.fixture
def queue(tmp_path, gallery, view, session, done):
    """Three photos wait, with their true eyes as the proposal; the queue is in sight."""
    entries = save_photos(tmp_path / "waiting", [5, 6, 7])
    with gallery.edit() as editor:
        for entry in entries:
            review = PendingEyes("Doubtful.", entry.landmarks, "cascade")
            editor.add_photo(entry.subject, {}, entry.read().origin, review)
    session.gallery.recount()
    view.tabs.setCurrentIndex(REVIEW)
    done()
    return entries


def titles(grid):
    return [grid.tiles[at].title for at in grid.in_sight]


def click(qtbot, canvas, point):
    qtbot.mouseClick(canvas, Qt.MouseButton.LeftButton, pos=canvas.to_widget(point).toPoint())


def test_a_flat_folder_is_previewed_then_enrolled_in_a_new_gallery(tmp_path, view, session, done):
    (flat := tmp_path / "flat").mkdir()
    for entry in save_photos(tmp_path, 2, (0, 1)):
        shutil.copy(entry.path, flat / f"{entry.subject}x_{entry.path.name}")
    (flat / "broken.jpg").write_text("not a photo")
    view.add_source(flat)
    dialog = QApplication.activeModalWidget()
    done()
    assert dialog.summary.text() == "5 photos of 5 people"
    dialog.naming.setCurrentIndex(dialog.naming.findData("numbered"))
    done()
    assert dialog.summary.text() == "5 photos of 3 people"
    dialog.folder.setText(str(tmp_path / "new"))
    dialog.agree.click()
    done()
    assert session.gallery.current.folder == tmp_path / "new"
    assert titles(view.people.grid) == ["person-000x", "person-001x"]
    assert view.intake.banner.text().endswith("1 skipped.")


def test_real_people_are_enrolled_neither_in_the_demo_nor_among_the_settings(
    tmp_path, home, view, session, done
):
    session.gallery.adopt(Gallery.create(home / "demo" / "ORL sample"))
    save_photos(tmp_path / "custody", 1)
    view.add_source(tmp_path / "custody")
    dialog = QApplication.activeModalWidget()
    done()
    dialog.agree.click()
    done()
    assert session.gallery.current.folder == tmp_path / "user/Face Analyst galleries/custody"


def test_only_the_tiles_in_sight_are_read(tmp_path, qtbot, view, session, done, monkeypatch):
    monkeypatch.setattr(
        "analyst_app.workflows.gallery.templates.stored_encoders", lambda models: []
    )
    session.gallery.adopt(crowd.add(Gallery.create(tmp_path), range(1000)))
    done()
    grid = view.people.grid
    qtbot.keyClick(grid, Qt.Key.Key_End)
    done()
    assert titles(grid)[-1] == view.people.person.sheet.name.text() == crowd.name_of(999)
    assert len(grid.tiles) < 200
    qtbot.keyClicks(view.people.finder.words, "ref/000042")
    qtbot.waitUntil(lambda: grid.listing.count == 10)
    done()
    assert titles(grid) == [crowd.name_of(number) for number in range(420, 430)]


def test_a_renamed_person_stays_selected_and_an_empty_name_is_refused(gallery, view, done):
    view.people.person.edit.trigger()
    dialog = QApplication.activeModalWidget()
    dialog.name.setText(" ")
    dialog.save()
    done()
    assert "needs a name" in dialog.problem.text()
    dialog.name.setText("z <b>x</b>")
    for place, text in enumerate(("Born", "1980")):
        dialog.details.setItem(0, place, QTableWidgetItem(text))
    dialog.save()
    done()
    assert gallery.photo(1).details == {"Born": "1980"}
    assert titles(view.people.grid) == [subject(1), subject(2), "z <b>x</b>"]
    assert (view.people.grid.current, view.people.person.sheet.name.text()) == (2, "z <b>x</b>")


def test_removing_a_photo_then_its_person(qtbot, gallery, view, done):
    grid = view.people.grid
    qtbot.mouseClick(grid.viewport(), Qt.MouseButton.LeftButton, pos=grid.place_of(1).center())
    done()
    view.people.person.discard.trigger()
    done()
    assert grid.tiles[1].caption == "1 photo"
    view.people.person.remove.trigger()
    done()
    assert titles(grid) == [subject(0), subject(2)]
    assert view.people.person.sheet.name.text() == subject(2)
    view.tabs.setCurrentIndex(LOG)
    view.log.verify.trigger()
    done()
    assert view.log.verdict.text().startswith("The log is unbroken")
    assert view.log.table.model().index(0, 4).data() == "(erased or merged)"


def test_correcting_the_eyes_replaces_the_face(qtbot, gallery, view, done):
    view.people.person.correct.trigger()
    done()
    dialog = QApplication.activeModalWidget()
    dialog.clear()
    for eye in ((160, 120), (80, 122)):
        click(qtbot, dialog.canvas, eye)
    dialog.save_button.click()
    done()
    assert (gallery.photo(1).placed_by, gallery.state().faces) == ("analyst", 6)
    assert gallery.face(1).photo_landmarks.right_eye == pytest.approx((80, 122), abs=0.5)


def test_two_clicks_finish_a_photo_and_bring_up_the_next(
    qtbot, gallery, view, session, queue, done, monkeypatch
):
    monkeypatch.setattr(session.rechecks, "run", (rechecked := []).append)
    for entry in queue:
        assert view.review.name.text() == entry.subject
        for eye in (entry.landmarks.left_eye, entry.landmarks.right_eye):
            click(qtbot, view.review.canvas, eye)
        done()
        (photo,) = gallery.photos_of(gallery.person_named(entry.subject).id)
        assert photo.landmarks.right_eye == pytest.approx(entry.landmarks.right_eye, abs=0.5)
        assert photo.placed_by == "analyst"
    assert (gallery.waiting(), view.tabs.tabText(REVIEW)) == ([], "Review queue")
    qtbot.waitUntil(lambda: rechecked == [gallery.location])


def test_the_first_click_survives_reopening(qtbot, gallery, view, session, queue, done):
    click(qtbot, view.review.canvas, (90, 130))
    done()
    session.gallery.adopt(Gallery.open(gallery.folder))
    view.tabs.setCurrentIndex(REVIEW)
    done()
    assert view.review.canvas.points == (pytest.approx((90, 130), abs=0.5),)


def test_skipping_accepting_and_discarding(gallery, view, queue, done):
    for command in (view.review.skip, view.review.accept, view.review.discard):
        command.trigger()
        done()
    accepted = gallery.photo(8)
    assert (accepted.landmarks, accepted.placed_by) == (queue[1].landmarks, "cascade")
    assert (gallery.waiting(), view.review.name.text()) == ([7], queue[0].subject)


def test_a_refused_save_is_not_shown_as_saved(view, queue, done, monkeypatch):
    monkeypatch.setattr(Gallery, "edit", Mock(side_effect=Refusal("You may not.")))
    for command in (view.review.skip, view.review.accept):
        command.trigger()
        done()
    assert len(view.review.queue) == len(queue) and not view.review.saved.isVisible()


def test_a_moved_original_says_so_until_it_is_relinked(tmp_path, view, queue, done, monkeypatch):
    moved = shutil.move(tmp_path / "waiting", tmp_path / "moved")
    view.review.skip.trigger()
    done()
    assert "has moved" in view.review.reason.text() and view.review.canvas.pixels is None
    monkeypatch.setattr(dialogs, "open_folder", lambda *arguments: moved)
    view.relink.trigger()
    done()
    assert view.review.canvas.pixels is not None


def test_random_actions_leave_both_galleries_sound(tmp_path, qtbot, view, session, queue, done):
    with crowd.add(Gallery.create(tmp_path / "other"), range(60)) as other:
        folders = [session.gallery.current.folder, other.folder]
    copies = [save_photo(tmp_path / "photos", n % 3, n % 2, f"Copy {n % 9}") for n in range(18)]
    fill(session.gallery.current, copies)
    chance, reported = random.Random(0), []
    session.reported.connect(lambda message, level: reported.append(message))

    def finish_dialog():
        if dialog := QApplication.activeModalWidget():
            if not hasattr(dialog, "save"):  # One to one leaves the gallery as it is.
                dialog.reject()
                return
            for grid in dialog.findChildren(TileGrid):
                grid.go_to(chance.randrange(12))
            chance.choice([done, done, lambda: None])()
            if not isValid(dialog):  # It closes itself when another gallery opens.
                return
            for photo in dialog.findChildren(QToolButton)[-1:]:
                photo.click()
            chance.choice([dialog.save, dialog.save, dialog.reject])()

    def answer_a_suspect():
        view.duplicates.find_all.trigger()
        done()
        chance.choice(view.duplicates.commands).trigger()

    def filter_by_details():
        conditions = chance.choice([(), (Condition.parse("reference=Ref/0000007/X"),)])
        view.people.details.set_conditions(conditions)
        view.people.details.changed.emit(conditions)

    moves = [
        *(
            each.trigger
            for tab in (view.people, view.review, view.duplicates)
            for each in tab.commands
        ),
        *(view.undo.trigger, view.duplicates.find_all.trigger, filter_by_details, answer_a_suspect),
        lambda: view.tabs.setCurrentIndex(chance.choice([0, 0, REVIEW, DUPLICATES, LOG])),
        lambda: view.duplicates.table.selectRow(chance.randrange(3)),
        lambda: view.people.grid.go_to(chance.randrange(60)),
        lambda: view.people.finder.words.setText(chance.choice(["", "", "00", "nobody"])),
        lambda: click(qtbot, view.review.canvas, (chance.randrange(240), chance.randrange(300))),
        lambda: session.gallery.open(chance.choice(folders)),
        session.jobs.cancel,
        *[finish_dialog] * 4,
        done,
    ]
    moves.remove(view.people.person.add.trigger)
    for _ in range(500):
        chance.choice(moves)()
        qtbot.wait(chance.choice([0, 0, 4]))
    done()
    while dialog := QApplication.activeModalWidget():
        dialog.reject()
    assert [message for message in reported if "unexpected" in message] == []
    for folder in folders:
        with Gallery.open(folder) as gallery:
            assert problems_of(gallery.database, silent) == []
