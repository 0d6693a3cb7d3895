import subprocess
import sys
import threading

from PySide6.QtWidgets import (
    QAbstractButton,
    QSplitter,
)

from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.shell.shortcuts import ShortcutSheet
from analyst_app.ui.views.common import commands
from tests.support.window import Analyst


def test_every_view_fits_a_small_screen_and_each_command_has_a_shortcut(searched):
    window, menus = searched.window, searched.window.menus
    assert set(window.views) == {"home", "search"}
    for number, name in enumerate(PAGES):
        searched.keys(f"Ctrl+{number}")
        searched.wait()
        assert window.page == name
        least = window.minimumSizeHint()
        assert least.width() <= 1366 and least.height() <= 700, name
        actions = [each for menu in (menus.file, menus.view, menus.page) for each in menu.actions()]
        plain = [each for each in actions if each.text() and not each.menu()]
        assert [each.text() for each in plain if each.shortcut().isEmpty()] == []
    assert searched.messages == []


def test_the_status_bar_shows_progress_and_cancels(analyst, qtbot):
    def work(progress):
        while True:
            progress("Enrolling", 1200, 4800)
            threading.Event().wait(0.001)

    status = analyst.window.status
    analyst.session.jobs.start("Job", work, key="long")
    qtbot.waitUntil(lambda: status.job.text() == "Enrolling: 1,200 of 4,800")
    assert status.progress.value() * 4 == status.progress.maximum()
    analyst.click(status.cancel_button.rect().center(), status.cancel_button)
    analyst.wait()
    assert not status.progress.isVisible()


def test_the_layout_and_recent_galleries_are_remembered(searched, gallery):
    divider = searched.window.findChild(QSplitter, "search")
    divider.setSizes([520, 730])
    sizes = divider.sizes()
    searched.window.close()
    later = Analyst()
    entries = later.window.view("home").findChildren(QAbstractButton)
    (entry,) = (each for each in entries if each.accessibleName() == "Open the gallery gallery")
    entry.click()
    later.wait()
    assert later.session.gallery.current.folder == gallery
    assert later.window.findChild(QSplitter, "search").sizes() == sizes
    later.close()


def test_the_demo_ends_on_a_finished_search(analyst):
    analyst.keys("Ctrl+F1")
    analyst.wait()
    assert analyst.window.page == "search"
    assert analyst.session.probe.current.picture.origin.name.startswith(f"{analyst.first}-")
    history = analyst.session.case.current.history
    assert [len(each.tracks) for each in history.sorting.active] == [2, 1, 1, 1]
    assert len({run.unknown for run in history.runs}) == 4 and not history.findings


def test_a_folder_that_is_no_gallery_is_named(analyst, tmp_path):
    commands.open_folder(analyst.session, tmp_path)
    assert analyst.window.toast.text().startswith(f"{tmp_path} is neither")


def test_the_shortcut_sheet_lists_the_menus(searched):
    searched.keys("F1")
    sheet = searched.window.findChild(ShortcutSheet)
    assert "Export candidates" in dict(sheet.sections["Search"])
    sheet.close()


def test_launching_imports_nothing_heavy():
    modules = "analyst_app.ui.shell.application, analyst_app.ui.views.search"
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    heavy = {"pyqtgraph", "scipy", "sklearn", "av", "onnxruntime", "openpyxl", "huggingface_hub"}
    assert heavy & set(loaded) == set()
