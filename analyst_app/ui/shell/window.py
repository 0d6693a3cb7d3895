"""The main window: layout only."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QSplitter, QStackedWidget, QWidget

from analyst_app.storage.case import is_case
from analyst_app.storage.gallery import is_gallery
from analyst_app.ui.shell import commands, intake, preferences
from analyst_app.ui.shell.menus import Menus
from analyst_app.ui.shell.pages import PAGES
from analyst_app.ui.shell.rail import Rail
from analyst_app.ui.shell.status_bar import StatusBar
from analyst_app.ui.shell.toast import Toast
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.layout import holder, row
from analyst_app.ui.workspace import Workspace

_FIRST_SIZE = QSize(1600, 1000)


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.workspace = workspace = Workspace(self)
        self.views: dict[str, QWidget] = {}
        self.page = ""
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        self.menus = Menus(self, workspace, self.status.cancel)
        self._stack = QStackedWidget()
        rail = Rail(list(self.menus.pages.values()), self.menus.blind)
        centre = holder(row(rail, self._stack, grow=self._stack, gap=0))
        self.setCentralWidget(centre)
        self.toast = Toast(centre)
        workspace.reported.connect(self.toast.tell)
        workspace.probe.replaced.connect(self.toast.hide)
        workspace.view_requested.connect(self.show_view)
        for signal in (workspace.gallery_changed, workspace.case_changed):
            signal.connect(self._leave_home)
            signal.connect(self._entitle)
        workspace.case_edited.connect(self._entitle)
        self._entitle()
        workspace.probe.video_changed.connect(self._show_menu, Qt.ConnectionType.QueuedConnection)
        if not self.restoreGeometry(preferences.layout("window")):
            self.resize(self.screen().availableSize().boundedTo(_FIRST_SIZE))
        self.show_view("home")

    def view(self, name: str) -> QWidget:
        if name not in self.views:
            self.views[name] = view = PAGES[name].build(self.workspace)
            self._stack.addWidget(view)
            for divider in _named_splitters(view):
                divider.restoreState(preferences.layout(divider.objectName()))
        return self.views[name]

    def show_view(self, name: str) -> None:
        view = self.view(name)
        # Not a focus proxy, which would make Tab skip the controls that come before it.
        focus = view.focusWidget() or getattr(view, "first_focus", view)
        self._stack.setCurrentWidget(view)
        (focus if focus.isVisible() else view).setFocus()
        self.page = name
        self._show_menu()
        self.workspace.pause(not PAGES[name].shows_result)

    def _show_menu(self) -> None:
        self.menus.show_page(self.page, getattr(self.views[self.page], "menu_actions", []))

    def _entitle(self) -> None:
        gallery, case = self.workspace.gallery, self.workspace.case
        names = (case.title if case else "", gallery.name if gallery else "", "Face Analyst")
        self.setWindowTitle(" – ".join(filter(None, names)))

    def _leave_home(self) -> None:
        workspace = self.workspace
        if self.page == "home" and (workspace.gallery or workspace.case):
            empty = workspace.gallery_state and not workspace.gallery_state.faces
            self.show_view("gallery" if empty else "search")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if intake.files_in(event.mimeData()) or event.mimeData().hasImage():
            # Accepting a proposed move would have a file manager delete the original.
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        paths = intake.files_in(event.mimeData())
        if paths and (is_gallery(paths[0]) or is_case(paths[0])):
            commands.open_folder(self.workspace, paths[0])
        elif paths and (self.page == "gallery" or paths[0].is_dir()):
            self.show_view("gallery")
            self.views["gallery"].add_source(*paths)  # type: ignore[attr-defined]
        else:
            intake.receive(self.workspace, event.mimeData())

    def closeEvent(self, event: QCloseEvent) -> None:
        preferences.save_layout("window", self.saveGeometry())
        for divider in _named_splitters(self):
            preferences.save_layout(divider.objectName(), divider.saveState())
        self.hide()  # First, so that views can save on hiding, and a slow job freezes nothing.
        if unsaved := self.workspace.close():
            dialogs.tell(self, "Face Analyst", f"The last change was not saved. {unsaved[0]}")
        super().closeEvent(event)


def _named_splitters(within: QWidget) -> list[QSplitter]:
    return [each for each in within.findChildren(QSplitter) if each.objectName()]
