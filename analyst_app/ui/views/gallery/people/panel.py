"""The selected person, and what can be done to them and to the chosen photo."""

from functools import partial

from PySide6.QtCore import Signal

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, Person, PersonRecord, Photo
from analyst_app.ui.views.common.commands import compare_one_to_one
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.views.gallery.eyes_dialog import correct_eyes
from analyst_app.ui.views.gallery.people.record_dialog import RecordDialog
from analyst_app.ui.views.gallery.people.regrouping import MergeDialog, MoveDialog, SplitDialog
from analyst_app.ui.views.gallery.people.sheet import PersonSheet, facts
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, allow, tool_button
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.case.log_text import placer


class PersonPanel(Card):
    photos_wanted = Signal(str, str)
    """The user asked to add photos of the person with this name and id."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.sheet = PersonSheet(session.jobs, "the selected person")
        self._make_actions()
        self.doubt = Banner()
        answers = action_button(self.split), action_button(self.confirm, text="One person")
        self._doubting = holder(column(self.doubt, row(*answers)))
        self.sheet.body.insertWidget(1, self._doubting)
        for command in (self.compare, self.seek, self.add, self.merge, self.split, self.remove):
            self.sheet.header.addWidget(tool_button(command))
        self._facts = holder(column())
        texts = {self.edit: "Edit record", self.correct: "Eyes", self.move_photo: "Move"}
        buttons = (action_button(command, text=f"{text}…") for command, text in texts.items())
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(label("The chosen photo", "heading"))
        self.body.addWidget(self._facts)
        self.body.addLayout(row(*buttons, tool_button(self.discard), gap=4))
        self.sheet.changed.connect(self._describe)
        self.sheet.activated.connect(self.correct.trigger)
        self._describe()

    def _make_actions(self) -> None:
        new = partial(action, self)
        self.add = new("Add photos of this person…", self._add, "Ctrl+Shift+A", "add")
        self.seek = new(
            "Find this person in the case’s evidence", self._seek, "Ctrl+Shift+F", "evidence"
        )
        self.compare = new("Compare one to one…", self._compare, "Ctrl+Shift+C", "compare")
        self.merge = new("Merge with another person…", self._merge, "Ctrl+Shift+M", "merge")
        self.split = new("Split in two…", self._split, "Ctrl+Shift+S", "split")
        self.confirm = new("Keep as one person", self._confirm, "Ctrl+Shift+T", "check")
        self.remove = new("Remove person…", self._remove, "Ctrl+Del", "remove")
        self.edit = new("Edit the photo’s record…", self._edit, "F2", "edit")
        self.correct = new("Correct eyes…", self._correct, "Ctrl+K", "eyes")
        self.move_photo = new("Move photo to another record…", self._move, "Ctrl+Shift+X", "move")
        self.discard = new("Remove photo…", self._discard, "Ctrl+Shift+Del", "remove")
        self.commands = [
            *(self.compare, self.seek, self.add, self.merge, self.split, self.confirm, self.remove),
            *(self.edit, self.correct, self.move_photo, self.discard),
        ]

    @property
    def photo(self) -> Photo | None:
        return next(iter(self.sheet.chosen), None)

    @property
    def _photo_count(self) -> int:
        return len(self.sheet.dossier.photos) if self.sheet.dossier else 0

    def show_person(self, person_id: int | None) -> None:
        if person_id and (gallery := self._session.gallery.current):
            self.sheet.show_person(gallery, person_id)
        else:
            self.sheet.clear()

    def enable(self) -> None:
        person, several = self.sheet.person, self._photo_count > 1
        needs = {self.split: several, self.move_photo: several}
        needs[self.confirm] = bool(person and person.doubt)
        denied = self._session.gallery.denied
        denials = dict.fromkeys((self.remove, self.discard), denied.erasing)
        denials |= dict.fromkeys((self.compare, self.seek), "")
        for command in self.commands:
            possible = self.isVisible() and bool(self.photo) and needs.get(command, True)
            allow(command, possible, denials.get(command, denied.editing))

    def _describe(self) -> None:
        doubt = self.sheet.person and self.sheet.person.doubt
        self.doubt.say(doubt or "", "warning")
        self._doubting.setVisible(bool(doubt))
        old, self._facts = self._facts, holder(facts(_facts(self.photo) if self.photo else ()))
        self.body.replaceWidget(old, self._facts)
        old.hide()
        old.deleteLater()
        self.enable()

    def _chosen(self) -> tuple[Gallery, Person, Photo]:
        """There is one whenever a command is enabled."""
        gallery, person, photo = self._session.gallery.current, self.sheet.person, self.photo
        assert gallery and person and photo
        return gallery, person, photo

    def _add(self) -> None:
        _, _, photo = self._chosen()
        self.photos_wanted.emit(photo.subject, photo.identifier)

    def _seek(self) -> None:
        _, person, _ = self._chosen()
        self._session.show_view("evidence")
        self._session.person_sought.emit(person.id)

    def _compare(self) -> None:
        compare_one_to_one(self._session, self, photo=self._chosen()[2])

    def _merge(self) -> None:
        MergeDialog(self._session, *self._chosen(), self).open()

    def _split(self) -> None:
        SplitDialog(self._session, *self._chosen(), self).open()

    def _move(self) -> None:
        MoveDialog(self._session, *self._chosen(), self).open()

    def _confirm(self) -> None:
        gallery, person, _ = self._chosen()
        edits.keep_together(self._session, gallery, person)

    def _edit(self) -> None:
        gallery, _, photo = self._chosen()
        record = PersonRecord(photo.record_id, photo.subject, photo.details)
        RecordDialog(self._session, gallery, record, self).open()

    def _correct(self) -> None:
        gallery, _, photo = self._chosen()
        correct_eyes(self._session, gallery, photo.id, self)

    def _remove(self) -> None:
        gallery, person, _ = self._chosen()
        question = (
            f"Remove “{person.subject}” ({person.identifier}), with "
            f"{counted(len(person.records), 'record')} and {counted(self._photo_count, 'photo')}?"
            "\n\nTheir names, details, faces and templates are erased from the gallery for good. "
            "The original files are not touched."
        )
        if dialogs.confirm(self, "Remove person", question, "Remove"):
            edits.edit(self._session, "Erasing", gallery, lambda e: e.remove_person(person.id))

    def _discard(self) -> None:
        if self._photo_count == 1:
            self._remove()
        else:
            gallery, _, photo = self._chosen()
            edits.remove_photo(self._session, gallery, photo, self)


def _facts(photo: Photo) -> list[tuple[str, str]]:
    folder = str(photo.origin.path.parent) if photo.origin.path else ""
    eyes = ("Needs eyes", photo.review.reason) if photo.review else ("Eyes", "")
    if photo.landmarks and photo.placed_by:
        apart = f"{photo.landmarks.eye_distance:.0f} pixels apart"
        eyes = "Eyes", f"{apart}, placed by {placer(photo.placed_by)}"
    return [
        ("File", photo.origin.label),
        ("Folder", folder),
        ("SHA-256", photo.origin.sha256),
        eyes,
    ]
