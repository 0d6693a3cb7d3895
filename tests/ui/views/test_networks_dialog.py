import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton, QRadioButton

from analyst_app.storage.networks import active_embedding
from analyst_app.ui.views.common.networks_dialog import NetworksDialog
from analyst_app.ui.widgets import dialogs
from tests.support.hub import local_hub
from tests.support.onnx_files import pooling_network


@pytest.fixture
def hub(monkeypatch):
    with local_hub(monkeypatch) as server:
        yield server


@pytest.fixture
def dialog(qtbot, hub, session, settle):
    made = NetworksDialog(session)
    qtbot.addWidget(made)
    made.show()
    settle(session.jobs)
    return made


@pytest.fixture
def press(qtbot, dialog, session, settle):
    def click(name):
        buttons = dialog.findChildren(QPushButton)
        (target,) = (each for each in buttons if name in (each.accessibleName(), each.text()))
        qtbot.mouseClick(target, Qt.MouseButton.LeftButton)
        settle(session.jobs)

    return click


def test_it_downloads_only_when_asked_and_tells_the_session(qtbot, hub, press, session):
    assert hub.requests == []
    updates = []
    session.gallery.updated.connect(lambda: updates.append(True))
    press("Download SFace")
    qtbot.waitUntil(lambda: bool(updates))
    assert active_embedding().name == "SFace"


def test_a_refused_download_is_explained_and_can_be_tried_again(hub, dialog, press):
    hub.status = 403
    press("Download SFace")
    assert "403" in dialog.banner.text()
    hub.status = 200
    press("Download SFace")
    assert dialog.banner.text() == ""


def test_an_own_network_is_added_with_a_preset_then_swapped_and_removed(
    press, monkeypatch, tmp_path
):
    (tmp_path / "own.onnx").write_bytes(pooling_network(cells=7))
    monkeypatch.setattr(dialogs, "open_file", lambda *_: tmp_path / "own.onnx")
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)

    def answer():
        question = QApplication.activeModalWidget()
        for choice in question.findChildren(QRadioButton)[:2]:
            choice.click()
        QTest.keyClick(question, Qt.Key.Key_Return)

    press("Download SFace")
    QTimer.singleShot(0, answer)
    press("Add &file…")
    assert (active_embedding().name, active_embedding().preset) == ("own.onnx", "arcface")
    press("Use SFace")
    assert active_embedding().name == "SFace"
    press("Remove SFace")
    assert active_embedding().name == "own.onnx"
