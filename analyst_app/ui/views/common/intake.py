"""Ways in for a probe or for evidence: the file dialog, the clipboard and a drop."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from analyst_app.base.locations import is_demo
from analyst_app.base.wording import counted
from analyst_app.evidence.photos import decode_photo
from analyst_app.report.qt_images import png_bytes
from analyst_app.session import Session
from analyst_app.ui.views.common import commands
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows import choosing

TO_SORT, ONE_PERSON = "Evidence to sort", "Views of one person"
TO_ENROL, PICK_ONE = "Known people to enrol", "Pick one picture"


def choose(session: Session, parent: QWidget, add: bool = False) -> None:
    title = (
        "Add views of the same person"
        if add
        else "Open a photo, video or document that shows the person"
    )
    current = session.probe.current
    beside = current.picture.origin.path if current else None
    paths = dialogs.open_files(parent, title, dialogs.ANY_FILE, beside and beside.parent)
    if paths and add:
        _leave_demo(session, paths[0])  # It takes the demo's probe with it.
        session.probe.open(paths, add=bool(session.probe.drafts))
    elif paths:
        open_paths(session, parent, paths)


def paste(session: Session, parent: QWidget) -> None:
    data = QApplication.clipboard().mimeData()
    if data and (paths := files_in(data)):  # A file is preferred, as it can be traced.
        open_paths(session, parent, paths)
    elif data and data.hasImage():
        open_image(session, data)
    else:
        session.report("The clipboard holds no picture or file.", "warning")


def files_in(data: QMimeData) -> list[Path]:
    """Local files only: a web address is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def open_image(session: Session, data: QMimeData) -> None:
    image = QImage(data.imageData())
    _leave_demo(session, None)
    session.probe.load(lambda progress: [decode_photo(png_bytes(image), "Pasted picture")])
    session.show_view("search")


def open_paths(
    session: Session, parent: QWidget, paths: list[Path], enrol: Callable[[], object] | None = None
) -> None:
    """One photo or clip opens at once. Several may be several people, so the analyst is asked."""
    first = paths[0]
    answers: dict[str, Callable[[], object]] = {
        TO_SORT: partial(add_evidence, session, parent, paths),
        ONE_PERSON: partial(_open_views, session, paths),
    }

    def ask(several: bool) -> None:
        if not several:
            _open_one(session, first)
            return
        what = counted(len(paths), "file") if paths[1:] else f"the pictures in {first.name}"
        question = (
            f"What are {'these ' * bool(paths[1:])}{what}?\n\nEvidence is scanned, and its faces "
            "are sorted into unknown people. Views of one person are pooled in one search."
        )
        if answer := dialogs.choose(parent.window(), "Several pictures", question, *answers):
            answers[answer]()

    if paths[1:] or first.is_dir():
        answers |= {TO_ENROL: enrol} if enrol else {}
        ask(several=True)
    elif first.suffix.lower() == ".zip":
        answers[PICK_ONE] = partial(_open_one, session, first)
        session.jobs.start("Opening", lambda _: choosing.holds_several(first), ask, key="zip")
    else:
        ask(several=False)


def add_evidence(session: Session, parent: QWidget, paths: list[Path]) -> None:
    """With no case open, it offers to make one."""
    _leave_demo(session, paths[0])
    case = session.case.current
    session.show_view("evidence")
    if case is None:
        commands.new_case(session, parent.window(), paths)
    elif not case.writable:
        session.report(f"Nothing was added: the case {case.folder} is read-only.")
    else:
        session.scans.add(paths)


def _open_one(session: Session, path: Path) -> None:
    _leave_demo(session, path)
    session.probe.open([path])
    session.show_view("search")


def _open_views(session: Session, paths: list[Path]) -> None:
    _leave_demo(session, paths[0])
    session.probe.load(partial(choosing.views_in, paths))
    session.show_view("search")


def _leave_demo(session: Session, path: Path | None) -> None:
    """Real evidence must not be filed in the demo's case."""
    if session.case.current and is_demo(session.case.current.folder) and not is_demo(path):
        session.adopt_case(None)
