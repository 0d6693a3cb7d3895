import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton

from analyst_app.storage.networks import active_embedding
from analyst_app.ui.views.common.networks_dialog import NetworksDialog
from analyst_app.ui.views.home import HomeView
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.network_setup import lacking
from tests.support.hub import local_hub
from tests.support.onnx_files import install_as_released, install_untried, pooling_network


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


def test_home_offers_what_is_lacking_and_installs_it_in_one_click(qtbot, hub, session, settle):
    qtbot.addWidget(home := HomeView(session))
    home.show()
    settle(session.jobs)
    offer = home.networks
    assert offer.isVisible() and "SFace: Ranks" in offer.gains.text()
    assert hub.requests == []
    for hub.status, installed in ((403, False), (200, True)):
        qtbot.mouseClick(offer.install, Qt.MouseButton.LeftButton)
        settle(session.jobs)
        assert bool(active_embedding()) == offer.isHidden() == installed
        assert ("403" in offer.problem.text()) != installed


def test_home_never_offers_to_displace_ones_own_network():
    install_untried("own.onnx", pooling_network(), "imagenet")
    assert [source.network.name for source in lacking()] == ["YuNet"]


def test_an_own_network_is_added_with_no_question_then_swapped_and_removed(
    press, monkeypatch, networks
):
    monkeypatch.setattr(dialogs, "open_file", lambda *_: networks / "mobilefacenet.onnx")
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    press("Download SFace")
    press("Add &file…")
    assert active_embedding().preset == "imagenet"
    press("Use SFace")
    assert active_embedding().name == "SFace"
    press("Remove SFace")
    assert active_embedding().name == "mobilefacenet.onnx"


def test_a_wrong_preset_from_the_last_release_is_corrected_aloud(networks, request):
    install_as_released("own.onnx", (networks / "mobilefacenet.onnx").read_bytes(), "sface")
    request.getfixturevalue("press")("Test and use own.onnx")
    assert active_embedding().preset == "imagenet"
    assert "Repeat any search" in request.getfixturevalue("dialog").banner.text()
