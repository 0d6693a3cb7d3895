"""The Gallery view offers only what the gallery would allow, and says why not."""

import pytest
from PySide6.QtWidgets import QPushButton

from analyst_app.storage.gallery import Gallery
from analyst_app.ui.views.gallery.view import DUPLICATES, PEOPLE, REVIEW
from analyst_app.workflows.gallery import people
from analyst_app.workflows.gallery.enroll import enroll
from tests.support import drawn
from tests.support.people import waiting_photo


def fill(gallery, folder):
    """With somebody who is there twice, a photo that waits, and a change to undo."""
    entries = [*drawn.save_photos(folder, 2, (0, 1)), drawn.save_photo(folder, 1, 0, "Zed")]
    with drawn.fill(gallery, entries):
        enroll(gallery, [waiting_photo(folder)])
        people.edit_record(gallery, gallery.person(1).records[0].id, "Abe", {})
    return gallery.location


def offered(analyst):
    """Whether each command is enabled in its own tab: those that edit, and those that erase."""
    analyst.session.show_view("gallery")
    view = analyst.window.view("gallery")
    person, review = view.people.person, view.review
    adding = view.intake.add_folder, view.intake.add_files, person.add
    correcting = person.merge, person.split, person.edit, person.correct, person.move_photo
    tabs = {
        DUPLICATES: (view.duplicates.commands, ()),
        REVIEW: ((review.canvas,), (review.discard,)),
        PEOPLE: ((*adding, *correcting, view.undo, view.relink), (person.remove, person.discard)),
    }
    editing, erasing = set(), set()
    analyst.do("Ctrl+D")
    for tab, (edits, erases) in tabs.items():
        view.tabs.setCurrentIndex(tab)
        analyst.wait()
        editing |= {each.isEnabled() for each in edits}
        erasing |= {each.isEnabled() for each in erases}
    assert all(each.isEnabled() for each in (person.compare, person.seek, view.export))
    return editing, erasing


def test_each_role_is_offered_what_it_may_do(analyst, server, tmp_path):
    owner = fill(Gallery.create(server.database()), tmp_path)
    analyst.open(server.member(owner, "search", user := f"{owner.name}-ann"))
    assert offered(analyst) == ({False}, {False})
    view, menu = analyst.window.view("gallery"), analyst.window.menus.page
    (edit,) = (it for it in view.findChildren(QPushButton) if it.text() == "Edit record…")
    assert f"{owner.name}_edit" in edit.toolTip()
    assert f"{owner.name}_erase" in view.people.person.remove.toolTip()
    for role, expected in (("edit", ({True}, {False})), ("erase", ({True}, {True}))):
        menu.aboutToShow.emit()
        assert menu.toolTipsVisible()
        server.sql(f'GRANT {owner.name}_{role} TO "{user}"')
        analyst.open()
        assert offered(analyst) == expected
    assert "F2" in edit.toolTip() and not analyst.messages


@pytest.mark.in_folder
def test_a_read_only_folder_takes_no_dropped_photo(analyst, photo, tmp_path, monkeypatch):
    folder = fill(Gallery.create(tmp_path / "gallery"), tmp_path / "photos")
    monkeypatch.setattr("analyst_app.storage.database.may_write", lambda _: False)
    analyst.open(folder)
    assert offered(analyst) == ({False}, {False})
    analyst.drop(photo.path)
    analyst.wait()
    assert analyst.messages == [f"The gallery {folder} is read-only."]
