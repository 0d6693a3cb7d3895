"""Saving a change to the open gallery without blocking the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from analyst_app.session import Session
from analyst_app.storage.gallery import Editor, Gallery, Photo
from analyst_app.ui.widgets import dialogs


def save(session: Session, title: str, change: Callable[[], object]) -> None:
    """Run a change in turn with the others. Saved or refused, every view then shows the truth."""

    def failed(problem: str) -> None:
        session.report(problem)
        session.gallery.recount()

    session.jobs.save(title, lambda _: change(), lambda _: session.gallery.recount(), failed)


def edit(
    session: Session, title: str, gallery: Gallery, change: Callable[[Editor], object]
) -> None:
    """The gallery is named, not looked up: a dialog may outlive the one that it was opened for."""

    def apply() -> None:
        with gallery.edit() as editor:
            change(editor)

    save(session, title, apply)


def remove_photo(session: Session, gallery: Gallery, photo: Photo, parent: QWidget) -> None:
    question = (
        f"Remove the photo {photo.origin.label} of “{photo.subject}”?\n\nIt is erased from the "
        "gallery, and so is the person if they have no other. The original file is not touched."
    )
    if dialogs.confirm(parent, "Remove photo", question, "Remove"):
        edit(session, "Erasing", gallery, lambda editor: editor.remove_photo(photo.id))
