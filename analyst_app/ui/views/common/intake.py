"""Ways in for a probe: the file dialog, the clipboard and a drop."""

from pathlib import Path

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from analyst_app.evidence.photos import decode_photo
from analyst_app.report.qt_images import png_bytes
from analyst_app.session import Session
from analyst_app.ui.widgets import dialogs


def choose(session: Session, parent: QWidget, add: bool = False) -> None:
    title = (
        "Add views of the same person"
        if add
        else "Open a photo, video or document that shows the person"
    )
    current = session.probe.current
    beside = current.picture.origin.path if current else None
    if paths := dialogs.open_files(parent, title, dialogs.ANY_FILE, beside and beside.parent):
        session.probe.open(paths, add)
        session.show_view("search")


def paste(session: Session) -> None:
    if not receive(session, QApplication.clipboard().mimeData()):
        session.report("The clipboard holds no picture or file.", "warning")


def files_in(data: QMimeData) -> list[Path]:
    """Local files only: a web address is never fetched."""
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]


def receive(session: Session, data: QMimeData | None) -> bool:
    """Open pasted or dropped evidence. A file is preferred, as it can be traced."""
    if data and (paths := files_in(data)):
        session.probe.open(paths)
    elif data and data.hasImage():
        image = QImage(data.imageData())
        session.probe.load(lambda progress: [decode_photo(png_bytes(image), "Pasted picture")])
    else:
        return False
    session.show_view("search")
    return True
