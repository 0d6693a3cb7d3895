"""Things that the menus, the start page and the empty panels all offer."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QApplication, QWidget

from analyst_app.base.failure_log import failure_log
from analyst_app.base.progress import Progress
from analyst_app.evidence.reading import read_picture
from analyst_app.session import Session
from analyst_app.session.draft import Draft
from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case, is_case
from analyst_app.storage.gallery import Gallery, Location, Photo, ServerAddress, is_gallery
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.gallery.creation import open_or_create_gallery

LEAVE_OUT, TAKE_IN = "Leave it out", "Take it into the case"


def open_folder(session: Session, folder: Location) -> None:
    """A case or a gallery, whichever it is."""
    if isinstance(folder, ServerAddress):
        session.gallery.open(folder)
    elif is_case(folder):
        enter_case(session, folder)
    elif is_gallery(folder):
        session.gallery.open(folder)
    elif folder.is_dir():
        session.report(
            f"{folder} is neither a gallery nor a case. To search among the photos in it, "
            "add them in the Gallery view."
        )
    else:
        session.report(f"{folder} cannot be opened: there is no such folder.")


def enter_case(session: Session, folder: Path, then: Callable[[], object] = lambda: None) -> None:
    """It asks first about a probe on screen, which a case could never give back."""
    answer: str | None = LEAVE_OUT
    if name := session.loose_probe:
        question = (
            f"{name} is on screen. Does it belong to the case “{folder.name}”?\n\n"
            "What a case takes in stays in its log for good."
        )
        window = QApplication.activeWindow()
        answer = dialogs.choose(window, "Open a case", question, LEAVE_OUT, TAKE_IN)
    if answer:
        reopen_case(session, folder, answer == TAKE_IN, then)


def open_gallery(session: Session, parent: QWidget) -> None:
    if folder := dialogs.open_folder(parent, "Open a gallery"):
        open_folder(session, folder)


def open_server(session: Session, parent: QWidget) -> None:
    from analyst_app.ui.views.common.server_dialog import ServerDialog

    ServerDialog(session, parent)


def open_case(session: Session, parent: QWidget) -> None:
    if folder := dialogs.open_folder(parent, "Open a case"):
        open_folder(session, folder)


def new_gallery(session: Session, parent: QWidget, model: Path | None = None) -> None:
    if folder := dialogs.save_file(parent, "Name the new gallery’s folder", "New gallery"):
        session.gallery.load(partial(open_or_create_gallery, folder, model))
        session.show_view("gallery")


def ask_destination(parent: QWidget, title: str, name: str, kinds: str) -> Destination | None:
    """The dialog has asked about a file that is there now, but not about one that comes later."""
    path = dialogs.save_file(parent, title, name, kinds)
    return Destination(path, replace=path.exists()) if path else None


def new_case(session: Session, parent: QWidget, evidence: Sequence[Path] = ()) -> None:
    from analyst_app.ui.views.case.dialogs import new_case as ask

    ask(session, parent, evidence)


def compare_one_to_one(
    session: Session, parent: QWidget, unknown: int | None = None, photo: Photo | None = None
) -> None:
    """Either side may be settled already: an unknown of the open case, or a gallery's photo."""
    from analyst_app.ui.views.one_to_one.choosing import PairDialog

    PairDialog(session, parent, unknown, photo).open()


def show_networks(session: Session, parent: QWidget) -> None:
    from analyst_app.ui.views.common.networks_dialog import NetworksDialog

    dialog = NetworksDialog(session, parent)
    dialog.finished.connect(dialog.deleteLater)
    dialog.open()


def show_failure_log(session: Session) -> None:
    log = failure_log()
    if not log.exists():
        session.report("The failure log is empty: no unexpected error has been recorded.", "info")
    elif not QDesktopServices.openUrl(QUrl.fromLocalFile(log.absolute())):
        session.report(f"No program here opens text files. The failure log is {log}.")


def open_demo(session: Session) -> None:
    from analyst_app.workflows.demo import Demo, prepare_demo

    def prepare(progress: Progress) -> tuple[Demo, Gallery, Case, Draft]:
        from analyst_app.workflows.case.demo import open_demo_case

        demo = prepare_demo(progress)
        probe = Draft(read_picture(demo.probe)).marked(demo.landmarks, demo.placed_by)
        gallery = Gallery.open(demo.gallery)
        return demo, gallery, open_demo_case(demo, gallery, progress), probe

    def show(demo: Demo, gallery: Gallery, case: Case, probe: Draft) -> None:
        session.adopt_case(case)
        session.gallery.adopt(gallery)
        session.probe.add([probe])
        session.show_view("search")
        session.report(demo.advice, "info")

    session.jobs.start("Preparing the demo", prepare, lambda made: show(*made), key="demo")
