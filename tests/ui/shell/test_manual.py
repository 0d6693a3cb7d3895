"""Help opens the manual from the program's own files."""

import shutil

from PySide6.QtCore import QUrl

from analyst_app.base import locations
from analyst_app.ui.shell.manual import Manual
from analyst_app.ui.shell.pages import PAGES


def test_it_opens_at_the_view_in_front_and_follows_only_its_own_links(analyst):
    analyst.session.show_view("search")
    analyst.keys("Ctrl+Shift+H")
    manual = analyst.window.findChild(Manual)
    assert manual.isVisible() and manual.page == "search"
    assert {page.manual for page in PAGES.values()} - {""} <= set(manual.pages)
    for link in ("methods.md#how-unusual-a-score-is", "file:///elsewhere/search.md"):
        manual.text.anchorClicked.emit(QUrl(link))
        assert manual.page == "methods"
        assert manual.text.textCursor().block().text() == "How unusual a score is"
    manual.words.setText("wilson")
    assert manual.page == "validation"
    assert manual.text.textCursor().selectedText() == "Wilson"
    assert manual.contents.isRowHidden(0)


def test_an_installed_manual_is_read_from_the_package_without_its_pictures(
    qtbot, tmp_path, monkeypatch
):
    pictures = shutil.ignore_patterns("images")
    shutil.copytree(locations.manual_folder(), tmp_path / "resources" / "docs", ignore=pictures)
    monkeypatch.setattr(locations, "_PACKAGE", tmp_path)
    qtbot.addWidget(manual := Manual(None))
    manual.turn_to("walkthrough")
    assert "Open a photo" in manual.text.toPlainText()
    assert "<img" not in manual.text.toHtml()
