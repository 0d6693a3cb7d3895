"""The menu bar: every action of the window, each with its shortcut."""

import re
from functools import partial

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu

from analyst_app.session import Session
from analyst_app.ui.shell.manual import FIRST_PAGE, Manual
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.shell.shortcuts import ShortcutSheet
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.controls import action, explain_denials
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import literal

_BLIND = "Blind review: hide names, scores and ranks, and shuffle the candidates"


class Menus:
    def __init__(self, window: QMainWindow, session: Session, cancel: QAction) -> None:
        self._window, self._session = window, session
        bar = window.menuBar()
        self.file, self.view = bar.addMenu("&File"), bar.addMenu("&View")
        self.page, help_menu = bar.addMenu(""), bar.addMenu("&Help")
        explain_denials(self.page)
        self._fill_file(cancel)
        self.pages = self._page_actions()
        self.blind = action(window, "Blind review", self._toggle_blind, "Ctrl+B", "blind", _BLIND)
        self.blind.setCheckable(True)
        self.blind.setIconText("Blind")
        steps = (("Previous candidate", -1, "Ctrl+PgUp"), ("Next candidate", 1, "Ctrl+PgDown"))
        self._steps = [
            action(window, text, partial(session.candidates.step, by), k) for text, by, k in steps
        ]
        self.view.addActions([*self.pages.values(), self.view.addSeparator(), *self._steps])
        self.view.addActions([self.view.addSeparator(), self.blind])
        self.help = action(window, "Keyboard shortcuts", self._show_shortcuts, "F1")
        show_log = partial(commands.show_failure_log, session)
        manual = action(window, "Manual", self._show_manual, "Ctrl+Shift+H")
        help_menu.addActions(
            [manual, self.help, action(window, "Failure log", show_log, "Shift+F1")]
        )
        listen(
            self._refresh, session.gallery.changed, session.case.changed, session.candidates.changed
        )
        self._refresh()

    def show_page(self, name: str, actions: list[QAction]) -> None:
        """A view's actions, and so its shortcuts, are live only while it is shown."""
        self.pages[name].setChecked(True)
        for each in self.page.actions():
            self.page.removeAction(each)
        self.page.addActions(actions)
        title = PAGES[name].title
        self.page.setTitle(re.sub("[^FVH]", r"&\g<0>", title, count=1))  # The others' Alt keys.
        self.page.menuAction().setVisible(bool(actions))

    def _fill_file(self, cancel: QAction) -> None:
        window, session, menu = self._window, self._session, self.file
        keys = QKeySequence.StandardKey
        paste = action(window, "Paste a photo", partial(intake.paste, session, window), keys.Paste)
        self._close_gallery, self._close_case = (
            action(window, "Close the gallery", partial(session.gallery.adopt, None), "Ctrl+W"),
            action(window, "Close the case", partial(session.adopt_case, None), "Ctrl+Shift+W"),
        )
        probe, new_gallery, open_gallery, server, new_case, open_case, networks = (
            action(window, text, partial(command, session, window), shortcut)
            for text, command, shortcut in (
                ("Open a photo or video…", intake.choose, "Ctrl+O"),
                ("New gallery…", commands.new_gallery, "Ctrl+Shift+G"),
                ("Open a gallery…", commands.open_gallery, "Ctrl+G"),
                ("Open a gallery on a server…", commands.open_server, "Ctrl+Alt+G"),
                ("New case…", commands.new_case, "Ctrl+N"),
                ("Open a case…", commands.open_case, "Ctrl+Shift+O"),
                ("Networks…", commands.show_networks, "Ctrl+M"),
            )
        )
        demo = action(window, "Try the demo", partial(commands.open_demo, session), "Ctrl+F1")
        self._recent = QMenu("Open recent", menu)
        self._recent.aboutToShow.connect(self._list_recent)
        for group in (
            (probe, paste),
            (new_gallery, open_gallery, server, self._close_gallery),
            (new_case, open_case, self._close_case),
            (self._recent.menuAction(), demo, networks),
            (cancel, action(window, "Quit", window.close, "Ctrl+Q")),
        ):
            menu.addActions(group)
            menu.addSeparator()

    def _page_actions(self) -> dict[str, QAction]:
        group = QActionGroup(self._window)
        actions = {}
        for number, (name, page) in enumerate(PAGES.items()):
            show = partial(self._session.show_view, name)
            actions[name] = action(group, page.title, show, f"Ctrl+{number}", name, page.purpose)
            actions[name].setCheckable(True)
        return actions

    def _list_recent(self) -> None:
        self._recent.clear()
        for kind in ("gallery", "case"):
            for folder in preferences.recent(kind):
                reopen = partial(commands.open_folder, self._session, folder)
                self._recent.addAction(action(self._recent, literal(str(folder)), reopen, "", kind))
        if self._recent.isEmpty():
            self._recent.addAction("Nothing yet").setEnabled(False)

    def _refresh(self) -> None:
        session = self._session
        self._close_gallery.setEnabled(session.gallery.current is not None)
        self._close_case.setEnabled(session.case.current is not None)
        self.blind.setChecked(session.review.blind)
        for each in self._steps:
            each.setEnabled(bool(session.candidates.shown))

    def _toggle_blind(self) -> None:
        self._session.review.set_blind(self.blind.isChecked())

    def _show_manual(self) -> None:
        """At the page about the view in front. It stays open beside the window."""
        manual = self._window.findChild(Manual) or Manual(self._window)
        view = next(name for name, each in self.pages.items() if each.isChecked())
        manual.show()
        manual.turn_to(PAGES[view].manual or FIRST_PAGE)
        manual.raise_()
        manual.activateWindow()

    def _show_shortcuts(self) -> None:
        menus = (self.file, self.view, self.page)
        listed = {menu.title().replace("&", ""): menu.actions() for menu in menus}
        ShortcutSheet(self._window, listed).open()
