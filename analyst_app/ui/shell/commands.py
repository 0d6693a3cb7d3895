"""Things that the menus, the start page and the empty panels all offer."""

from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QWidget

from analyst_app.base.failure_log import failure_log
from analyst_app.base.progress import Progress
from analyst_app.evidence.reading import read_picture
from analyst_app.storage.case import is_case
from analyst_app.storage.gallery import Gallery, is_gallery
from analyst_app.ui.draft import Draft
from analyst_app.ui.reopen import reopen_case
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.workspace import Workspace


def open_folder(workspace: Workspace, folder: Path) -> None:
    """A case or a gallery, whichever it is."""
    if is_case(folder):
        reopen_case(workspace, folder)
    elif is_gallery(folder):
        workspace.open_gallery(folder)
    elif folder.is_dir():
        workspace.report(
            f"{folder} is neither a gallery nor a case. To search among the photos in it, "
            "add them in the Gallery view."
        )
    else:
        workspace.report(f"{folder} cannot be opened: there is no such folder.")


def open_gallery(workspace: Workspace, parent: QWidget) -> None:
    if folder := dialogs.open_folder(parent, "Open a gallery"):
        open_folder(workspace, folder)


def open_case(workspace: Workspace, parent: QWidget) -> None:
    if folder := dialogs.open_folder(parent, "Open a case"):
        open_folder(workspace, folder)


def new_gallery(workspace: Workspace, parent: QWidget, model: Path | None = None) -> None:
    if folder := dialogs.save_file(parent, "Name the new gallery’s folder", "New gallery"):
        workspace.load_gallery(lambda: Gallery.create(folder, model))
        workspace.show_view("gallery")


def new_case(workspace: Workspace, parent: QWidget) -> None:
    from analyst_app.ui.views.case.dialogs import new_case as ask

    ask(workspace, parent)


def show_networks(workspace: Workspace, parent: QWidget) -> None:
    from analyst_app.ui.shell.networks_dialog import NetworksDialog

    dialog = NetworksDialog(workspace, parent)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def show_failure_log(workspace: Workspace) -> None:
    log = failure_log()
    if not log.exists():
        workspace.report("The failure log is empty: no unexpected error has been recorded.", "info")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log.absolute())):
        workspace.report(f"No program here opens text files. The failure log is {log}.")


def open_demo(workspace: Workspace) -> None:
    from analyst_app.workflows.demo import Demo, prepare_demo

    def prepare(progress: Progress) -> tuple[Demo, Gallery, Draft]:
        demo = prepare_demo(progress)
        probe = Draft(read_picture(demo.probe)).marked(demo.landmarks, demo.placed_by)
        return demo, Gallery.open(demo.gallery), probe

    def show(demo: Demo, gallery: Gallery, probe: Draft) -> None:
        workspace.adopt_case(None)
        workspace.probe.reset()
        workspace.adopt_gallery(gallery)
        workspace.probe.add([probe])
        workspace.show_view("search")
        workspace.report(demo.advice, "info")

    workspace.jobs.start("Preparing the demo", prepare, lambda made: show(*made), key="demo")
