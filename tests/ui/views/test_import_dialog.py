"""The preview asks what a source does not say, and enrols exactly what it showed."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from analyst_app.ui.views.gallery.importing.source_dialog import SourceDialog
from analyst_app.ui.widgets import dialogs
from tests.support.drawn import save_list


@pytest.fixture
def done(settle, session):
    return lambda: settle(session.jobs)


@pytest.fixture
def offer(qtbot, session, done):
    qtbot.addWidget(parent := QWidget())

    def opened(*sources):
        dialog = SourceDialog(session, sources, parent)
        dialog.open()
        done()
        return dialog

    return opened


@pytest.fixture
def choose(done):
    def chosen(box, value):
        box.setCurrentIndex(box.findData(value))
        box.activated.emit(box.currentIndex())
        done()

    return chosen


def shown(dialog, column):
    rows = dialog.tabs.photos.rows
    return [rows.row(at)[column] for at in range(rows.rowCount())]


def test_columns_are_proposed_changed_and_remembered(offer, choose, done, inputs):
    dialog = offer(inputs / "lists/own-headers.csv")
    page = dialog.tabs.columns
    assert dialog.tabs.currentWidget() is page and page.cells.rows.row(1)[2] == "Alias of A"
    assert shown(dialog, 2) == ["P-1", "P-1", "P-2"]
    assert page.boxes["sex"].currentText() == "Sex"
    assert dialog.summary.text() == "3 photos of 2 people"
    choose(page.boxes["path"], "")
    assert not dialog.agree.isEnabled() and "--" not in dialog.problem.text()
    assert "which column is the photo" in dialog.problem.text()
    choose(page.boxes["path"], "Photo")
    choose(page.boxes["subject"], "Person no.")
    assert page.boxes["person_id"].currentText() == "None"
    QTest.keyClick(dialog.focusWidget(), Qt.Key.Key_Return)
    done()
    assert shown(offer(inputs / "lists/own-headers.csv"), 1) == ["P-1", "P-1", "P-2"]


def test_nothing_can_be_enrolled_until_an_encoding_is_chosen(offer, choose, inputs):
    dialog = offer(inputs / "lists/polish-cp1250.csv")
    assert not dialog.agree.isEnabled() and dialog.encoding.currentIndex() == -1
    assert "not Unicode" in dialog.problem.text() and "--" not in dialog.problem.text()
    choose(dialog.encoding, "cp1250")
    assert dialog.encoding.currentText().startswith("Żółć Łąka, Gęś Dąb")
    assert shown(dialog, 1) == ["Żółć Łąka", "Gęś Dąb"] and dialog.agree.isEnabled()


def test_nist_fields_are_mapped_like_columns(offer, choose, inputs):
    dialog = offer(*sorted(inputs.glob("nist/other-agency-*.an2")))
    assert shown(dialog, 1) == [f"other-agency-{number}" for number in (1, 2, 3)]
    choose(dialog.tabs.columns.boxes["subject"], "2.030")
    assert shown(dialog, 1) == ["NAME/AAAA", "NAME/BBBB", "NAME/CCC"]


def test_a_row_whose_photo_is_missing_is_not_counted(offer, tmp_path):
    sheet = save_list(tmp_path / "list.csv", 3)
    (tmp_path / "photos/person-001/0.png").unlink()
    dialog = offer(sheet)
    assert dialog.summary.text() == "2 photos of 2 people; 1 cannot be used"
    assert shown(dialog, 4)[1] == "Cannot be used: 0.png does not exist."


def test_the_photos_may_be_in_any_folder(offer, done, faces, tmp_path, monkeypatch):
    (tmp_path / "list.csv").write_text("path,subject\n001_03,Ann\n")
    dialog = offer(tmp_path / "list.csv")
    assert "1 photo of list.csv cannot be found" in dialog.problem.text()
    assert not dialog.agree.isEnabled()
    monkeypatch.setattr(dialogs, "open_folder", lambda *arguments: faces / "london")
    dialog.choose_photos.click()
    done()
    assert shown(dialog, 0)[0].endswith("001_03.jpg")
