"""The main window: layout only."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from analyst_app.storage.case import is_case
from analyst_app.storage.gallery import is_gallery
from analyst_app.ui.shell.event_loop import new_session
from analyst_app.ui.shell.menus import Menus
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.shell.rail import Rail
from analyst_app.ui.shell.status_bar import StatusBar
from analyst_app.ui.shell.toast import Toast
from analyst_app.ui.views.common import commands, intake
from analyst_app.ui.views.common.empty_states import hidden_while_blind
from analyst_app.ui.widgets import dialogs, preferences
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.widgets.listening import listen

_FIRST_SIZE = QSize(1600, 1000)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.session = session = new_session(self)
        self.views: dict[str, QWidget] = {}
        self._stand_ins: dict[str, QWidget] = {}
        self.page = ""
        self.status = StatusBar(session)
        self.status.alerts.clicked.connect(self._show_alerts)
        self.setStatusBar(self.status)
        self.menus = Menus(self, session, self.status.cancel)
        self._stack = QStackedWidget()
        rail = Rail(list(self.menus.pages.values()), self.menus.blind)
        centre = holder(row(rail, self._stack, grow=self._stack, gap=0))
        self.setCentralWidget(centre)
        self.toast = Toast(centre)
        listen(self.toast.tell, session.reported)
        listen(self.toast.dismiss, session.probe.replaced)
        listen(self.show_view, session.view_requested)
        listen(self._leave_home, session.gallery.changed, session.case.changed)
        listen(self._entitle, session.gallery.changed, session.case.changed, session.case.edited)
        listen(self._screen_page, session.review.changed)
        self._entitle()
        listen(self._show_menu_soon, session.probe.video_changed)
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self.show_view("home")

    def view(self, name: str) -> QWidget:
        if name not in self.views:
            self.views[name] = view = PAGES[name].build(self.session)
            self._stack.addWidget(view)
            for divider in _named_splitters(view):
                divider.restoreState(preferences.layout(divider.objectName()))
        return self.views[name]

    def show_view(self, name: str) -> None:
        view = self._allowed(name)
        # Not a focus proxy, which would make Tab skip the controls that come before it.
        focus = view.focusWidget() or getattr(view, "first_focus", view)
        self._stack.setCurrentWidget(view)
        (focus if focus.isVisible() else view).setFocus()
        self.page = name
        self._show_menu()
        self.session.search.set_in_sight(PAGES[name].shows_result)

    def _allowed(self, name: str) -> QWidget:
        """The view, or what stands in for it while it may not be seen."""
        view = self.view(name)
        if PAGES[name].safe_when_blind or self.session.review.allows_names:
            return view
        if name not in self._stand_ins:
            self._stand_ins[name] = hidden_while_blind(self.session.review, PAGES[name].title)
            self._stack.addWidget(self._stand_ins[name])
        return self._stand_ins[name]

    def _screen_page(self) -> None:
        if self._allowed(self.page) is not self._stack.currentWidget():
            self.show_view(self.page)

    def _show_menu(self) -> None:
        self.menus.show_page(self.page, getattr(self._stack.currentWidget(), "menu_actions", []))

    def _show_menu_soon(self) -> None:
        """After the Search view has made or hidden its video strip."""
        QTimer.singleShot(0, self, self._show_menu)

    def _entitle(self) -> None:
        gallery, case = self.session.gallery.current, self.session.case.current
        names = (case.title if case else "", gallery.name if gallery else "", "Face Analyst")
        self.setWindowTitle(" – ".join(filter(None, names)))

    def _leave_home(self) -> None:
        session = self.session
        if self.page == "home" and (session.gallery.current or session.case.current):
            empty = session.gallery.state and not session.gallery.state.faces
            case = session.case.current
            sorts = case and any(
                each.file.role == "footage" for each in case.history.exhibits.values()
            )
            self.show_view("evidence" if sorts else "gallery" if empty else "search")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if intake.files_in(event.mimeData()) or event.mimeData().hasImage():
            # Accepting a proposed move would have a file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if paths := intake.files_in(event.mimeData()):
            # Afterwards, or a question would hold up the program that they were dragged from.
            QTimer.singleShot(0, self, partial(self._receive, paths))
        elif event.mimeData().hasImage():
            intake.open_image(self.session, event.mimeData())

    def _receive(self, paths: list[Path]) -> None:
        if is_gallery(paths[0]) or is_case(paths[0]):
            commands.open_folder(self.session, paths[0])
        elif self.page == "gallery":
            self._enrol(paths)
        elif self.page == "evidence":
            intake.add_evidence(self.session, self, paths)
        else:
            intake.open_paths(self.session, self, paths, partial(self._enrol, paths))

    def _enrol(self, paths: list[Path]) -> None:
        self.show_view("gallery")
        self.views["gallery"].add_source(*paths)  # type: ignore[attr-defined]

    def _show_alerts(self) -> None:
        self.show_view("evidence")
        self.views["evidence"].show_alerts()  # type: ignore[attr-defined]

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences.save_layout("window", self.saveGeometry())
        for divider in _named_splitters(self):
            preferences.save_layout(divider.objectName(), divider.saveState())
        self.hide()  # First, so that views can save on hiding, and a slow job freezes nothing.
        if unsaved := self.session.close():
            dialogs.tell(self, "Face Analyst", f"The last change was not saved. {unsaved[0]}")
        super().closeEvent(event)


def _named_splitters(within: QWidget) -> list[QSplitter]:
    return [each for each in within.findChildren(QSplitter) if each.objectName()]
