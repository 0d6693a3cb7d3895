"""Saving a change to the open gallery without blocking the window."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtWidgets import QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.gallery import Change, Editor, Gallery, Person, Photo
from analyst_app.ui.widgets import dialogs
from analyst_app.workflows.gallery import people

_UNDONE = {
    "rename": "the change of name",
    "edit details": "the change of details",
    "merge people": "the merge",
    "split person": "the split",
    "refile photo": "the move of a photo",
    "keep apart": "“two people”",
    "keep together": "“one person”",
}


def save(
    session: Session,
    title: str,
    change: Callable[[], object],
    told: str = "",
    then: Callable[[], object] = lambda: None,
) -> None:
    """Run a change in turn with the others. Saved or refused, every view then shows the truth."""

    def saved(_: object) -> None:
        if told:
            session.report(told, "info")
        session.gallery.recount()
        then()

    def failed(problem: str) -> None:
        session.report(problem)
        session.gallery.recount()

    session.jobs.save(title, lambda _: change(), saved, failed)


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


def merge(session: Session, gallery: Gallery, kept: Person, other: Person) -> None:
    told = f"“{other.subject}” was merged into “{kept.subject}”."
    save(session, "Merging", partial(people.merge_people, gallery, kept.id, [other.id]), told)


def split(session: Session, gallery: Gallery, person: Person, photos: Sequence[int]) -> None:
    told = (
        f"A new person has {counted(len(photos), 'photo')} of “{person.subject}”, with the same "
        "name and details as before. Edit their record if those are not theirs."
    )
    save(session, "Splitting", partial(people.split_person, gallery, photos), told)


def move(session: Session, gallery: Gallery, photo: Photo, record_id: int) -> None:
    told = f"{photo.origin.label} was moved."
    save(session, "Moving", partial(people.move_photo, gallery, photo.id, record_id), told)


def keep_apart(session: Session, gallery: Gallery, one: Person, other: Person) -> None:
    save(session, "Saving", partial(people.keep_apart, gallery, one.id, other.id))


def keep_together(session: Session, gallery: Gallery, person: Person) -> None:
    save(session, "Saving", partial(people.keep_together, gallery, person.id))


def undo(session: Session, gallery: Gallery, offered: int | None) -> None:
    """Whatever is latest when its turn comes, which may be a change that is still being saved.

    On a server that could be a colleague's, so there it is the one that the window offered.
    """

    def work(_: object) -> str:
        change = people.undo(gallery, offered if gallery.shared else None)
        return f"Undid {in_words(change)}, for “{gallery.person(change.people[0]).subject}”."

    def undone(told: str) -> None:
        session.report(told, "info")
        session.gallery.recount()

    session.jobs.save("Undoing", work, undone)


def in_words(change: Change) -> str:
    return _UNDONE.get(change.action, change.action)
