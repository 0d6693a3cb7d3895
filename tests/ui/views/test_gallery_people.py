"""Saying who is who, in the real window."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from PIL import Image
from PySide6.QtWidgets import QApplication, QLabel

from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.storage.gallery import Gallery
from analyst_app.ui.views.gallery.people.sheet import RecordCard
from tests.support.drawn import fill, save_photo, save_photos, subject
from tests.support.people import photos
from tests.support.window import Analyst


@pytest.fixture
def analyst(qtbot):
    made = Analyst()
    made.session.show_view("gallery")
    made.view = made.window.view("gallery")
    yield made
    made.close()


def settle(analyst):
    for _ in range(2):  # Painting asks for thumbnails.
        analyst.wait()


def press(analyst, keys):
    analyst.window.activateWindow()
    analyst.until(analyst.window.isActiveWindow)
    analyst.keys(keys)
    settle(analyst)
    return QApplication.activeModalWidget()


def opened(analyst, gallery):
    analyst.session.gallery.adopt(gallery)
    settle(analyst)
    return gallery


@pytest.fixture
def gallery(analyst, tmp_path):
    """Ann with two bookings, her namesake, and Bo."""
    rows = [
        (0, 0, "Ann", {"born": "1961-02-03", "offence": "parking"}),
        (0, 1, "Ann", {"born": "1961-02-03", "offence": "fraud"}),
        (1, 0, "Ann", {"born": "1994-11-30"}),
        (2, 0, "Bo", {"born": "1990-01-01"}),
    ]
    entries = [replace(save_photo(tmp_path, *row[:3]), details=row[3]) for row in rows]
    return opened(analyst, fill(Gallery.create(tmp_path / "gallery"), entries))


def tiles(analyst):
    grid = analyst.view.people.grid
    return [(grid.tiles[at].title, grid.tiles[at].caption) for at in grid.in_sight]


def owners(gallery):
    return [photo.person_id for photo in photos(gallery)]


def test_namesakes_are_told_apart_and_each_record_shows_its_own(analyst, gallery):
    assert tiles(analyst) == [("Ann", "1961-02-03"), ("Ann", "1994-11-30"), ("Bo", "1 photo")]
    cards = analyst.view.people.person.findChildren(RecordCard)
    texts = [{each.text() for each in card.findChildren(QLabel)} for card in cards]
    assert [each & {"parking", "fraud"} for each in texts] == [{"parking"}, {"fraud"}]
    analyst.view.people.person.sheet.buttons.button(2).click()
    dialog = press(analyst, "F2")
    dialog.name.setText("Annie")
    dialog.save()
    settle(analyst)
    assert [photo.subject for photo in photos(gallery)[:2]] == ["Ann", "Annie"]
    assert analyst.view.people.person.photo.id == 2


def test_the_grid_is_filtered_by_details(analyst, gallery):
    dialog = press(analyst, "Ctrl+Shift+D")
    dialog.lines[0].value.setText("1980")
    dialog.save()
    settle(analyst)
    assert tiles(analyst) == [("Ann", "1994-11-30"), ("Bo", "1 photo")]


def test_a_merge_a_move_and_a_split_are_each_undone(analyst, gallery):
    def with_bo(keys):
        dialog = press(analyst, keys)
        assert keys != "Ctrl+Shift+M" or not dialog.go.isEnabled()
        dialog.finder.grid.go_to(2)
        settle(analyst)
        return dialog

    def second_photo(keys):
        dialog = press(analyst, keys)
        dialog.sheet.buttons.button(2).click()
        return dialog

    for ask, keys, outcome in (
        (with_bo, "Ctrl+Shift+M", [1, 1, 2, 1]),
        (with_bo, "Ctrl+Shift+X", [3, 1, 2, 3]),
        (second_photo, "Ctrl+Shift+S", [1, 4, 2, 3]),
    ):
        ask(keys).go.click()
        settle(analyst)
        assert owners(gallery) == outcome
        press(analyst, "Ctrl+Z")
        assert owners(gallery) == [1, 1, 2, 3] and not analyst.view.undo.isEnabled()


def test_people_whom_format_1_joined_stay_listed_until_their_details_are_put_right(
    analyst, tmp_path
):
    fixture = Path(__file__).parents[2] / "fixtures" / "gallery-1-joined"
    opened(analyst, Gallery.open(shutil.copytree(fixture, tmp_path / "old")))
    press(analyst, "Ctrl+Shift+U")
    assert tiles(analyst) == [("Name A", "May be several")]
    dialog = press(analyst, "Ctrl+Shift+S")
    dialog.sheet.buttons.button(2).click()
    dialog.go.click()
    settle(analyst)
    assert len(tiles(analyst)) == 2
    dialog = press(analyst, "F2")
    for line, value in enumerate(("1961-02-03", "robbery")):
        dialog.details.item(line, 1).setText(value)
    dialog.save()
    settle(analyst)
    assert len(tiles(analyst)) == 1
    press(analyst, "Ctrl+Shift+T")
    assert len(tiles(analyst)) == 4 and analyst.view.people.doubts.isHidden()


def test_duplicates_are_answered_one_by_one_and_undo_brings_one_back(analyst, tmp_path):
    entries = [
        *save_photos(tmp_path, 12),
        save_photo(tmp_path, 5, 0, "Copy"),
        save_photo(tmp_path, 3, 1, "Alias"),
        save_photo(tmp_path, 40, 0, subject(7)),
    ]
    gallery = opened(analyst, fill(Gallery.create(tmp_path / "gallery"), entries))
    tab = analyst.view.duplicates

    def shown():
        return [side.sheet.name.text() for side in tab.sides]

    press(analyst, "Ctrl+D")
    assert shown() == [subject(5), "Copy"] and "weaker" in tab.caveat.text()
    press(analyst, "Alt+1")
    assert shown() == [subject(3), "Alias"]
    press(analyst, "Alt+2")
    assert shown() == [subject(7)] * 2
    press(analyst, "Alt+2")
    assert owners(gallery)[-3:] == [6, 14, 15] and not tab.table.isVisible()
    press(analyst, "Ctrl+Z")
    assert shown() == [subject(7)] * 2


def test_an_enrolment_offers_the_suspects_that_it_brings(analyst, gallery, tmp_path):
    analyst.view.intake._enrol(gallery, [save_photo(tmp_path, 2, 0, "Copy")])
    settle(analyst)
    assert "1 pair of people may be one" in analyst.view.intake.banner.text()
    analyst.view.intake.duplicates.click()
    settle(analyst)
    assert [side.sheet.name.text() for side in analyst.view.duplicates.sides] == ["Bo", "Copy"]
    assert not analyst.view.duplicates.sides[0].sheet.buttons.checkedButton().isVisible()
    analyst.view.intake._enrol(gallery, [save_photo(tmp_path, 1, 0, "Another copy")])
    settle(analyst)
    assert len(analyst.view.duplicates.table.rows.items) == 2


def test_a_banner_that_stays_for_skipped_files_drops_the_suspects(analyst, gallery, tmp_path):
    copy, intake = save_photo(tmp_path, 2, 0, "Copy"), analyst.view.intake
    intake._enrol(gallery, [copy, replace(copy, path=tmp_path / "lost.png")])
    settle(analyst)
    intake.duplicates.click()
    assert intake.isVisible() and "skipped" in intake.banner.text()
    assert "may be one" not in intake.banner.text()


def test_a_booking_that_waits_is_reviewed_first_and_is_not_said_to_be_rechecked(
    analyst, gallery, tmp_path, monkeypatch
):
    monkeypatch.setattr(analyst.session.rechecks, "run", pytest.fail)
    for shade, name in enumerate(("Earlier", "New")):
        Image.new("L", (60, 60), shade).save(path := tmp_path / f"{name}.png")
        analyst.view.intake._enrol(gallery, [ListedPhoto(path, name)])
        settle(analyst)
    analyst.view.intake._review.click()
    settle(analyst)
    assert analyst.view.review.name.text() == "New"
