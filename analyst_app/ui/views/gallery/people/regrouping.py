"""Dialogs that say who is who: merge two people, split one, move a photo."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QWidget

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, Person, PersonRecord, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.views.gallery.people.finder import PeopleFinder
from analyst_app.ui.views.gallery.people.sheet import SHEET_WIDTH, PersonSheet
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import Card, column, row
from analyst_app.ui.widgets.text import label

_WIDE, _NARROW = (1180, 620), (460, 620)


class _Regrouping(QDialog):
    """About one person, whose chosen photo is `photo`. `outcome` says what `go` would do."""

    def __init__(
        self, session: Session, gallery: Gallery, person: Person, photo: Photo, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._gallery, self._person, self._photo = session, gallery, person, photo
        self.outcome = label(role="muted", wrap=True)
        self.go = button("", self.save, role="primary")
        self.go.setEnabled(False)
        cancel = button("Cancel", self.reject)
        for each in (self.go, cancel):
            each.setAutoDefault(False)  # Enter ends a search for a name, and must change nothing.
        self._buttons = row(self.outcome, cancel, self.go, grow=self.outcome)
        self._fill()

    def save(self) -> None:
        if self.go.isEnabled():
            self._apply()
            self.accept()

    def _fill(self) -> None:
        raise NotImplementedError

    def _apply(self) -> None:
        raise NotImplementedError


class SplitDialog(_Regrouping):
    def _fill(self) -> None:
        self.setWindowTitle("Split a person")
        self.go.setText("Split")
        self.sheet = PersonSheet(self._session.jobs, "the person to split", ticks=True)
        self.sheet.changed.connect(self._describe)
        self.sheet.show_person(self._gallery, self._person.id)
        card = Card("Click each photo that shows someone else", self.sheet, grow=self.sheet)
        self.setLayout(column(card, self._buttons, grow=card, margin=theme.MARGIN))
        self.resize(*_NARROW)
        self.sheet.setFocus()

    def _describe(self) -> None:
        leaving = len(self.sheet.chosen)
        staying = len(self.sheet.dossier.photos) - leaving if self.sheet.dossier else 0
        self.go.setEnabled(bool(leaving and staying))
        going = f"A new person gets {counted(leaving, 'photo')}, with the same details."
        self.outcome.setText("" if not leaving else going if staying else "One photo must stay.")

    def _apply(self) -> None:
        photos = [photo.id for photo in self.sheet.chosen]
        edits.split(self._session, self._gallery, self._person, photos)


class _WithAnother(_Regrouping):
    """The person on the left, and on the right whoever is chosen in the grid between."""

    def _lay_out(self, titles: tuple[str, str], only: list[int], *below: QWidget) -> None:
        jobs = self._session.jobs
        own, self.other = PersonSheet(jobs, "this person"), PersonSheet(jobs, "the other person")
        own.show_person(self._gallery, self._person.id, only)
        self.finder = PeopleFinder(jobs, "Other people")
        self.finder.grid.selection_changed.connect(self._show_other)
        self.finder.grid.selected = self._person.id  # Nobody else until the analyst says who.
        self.finder.show_gallery(self._gallery)
        self.other.changed.connect(self._describe)
        left = Card(titles[0], own, grow=own)
        right = Card(titles[1], self.other, *below, grow=self.other)
        for card in (left, right):
            card.setFixedWidth(SHEET_WIDTH + 2 * theme.MARGIN)
        parts = row(left, self.finder, right, grow=self.finder)
        self.setLayout(column(parts, self._buttons, grow=parts, margin=theme.MARGIN))
        self.resize(*_WIDE)
        self.finder.words.setFocus()

    def _show_other(self) -> None:
        self.other.clear()
        if selected := self.finder.grid.selected:
            self.other.show_person(self._gallery, selected)

    def _describe(self) -> None:
        raise NotImplementedError


class MergeDialog(_WithAnother):
    def _fill(self) -> None:
        self.setWindowTitle("Merge two people")
        self.go.setText("Merge")
        self._lay_out(("This person", "is the same as"), [])
        self._describe()

    def _describe(self) -> None:
        other, kept = self.other.person, self._person
        self.go.setEnabled(bool(other and other.id != kept.id))
        self.outcome.setText(
            f"“{kept.subject}” keeps their id and gains the records of “{other.subject}”, "
            "with names and details unchanged. You can undo it."
            if other and self.go.isEnabled()
            else "Choose the other person."
        )

    def _apply(self) -> None:
        assert self.other.person
        edits.merge(self._session, self._gallery, self._person, self.other.person)


class MoveDialog(_WithAnother):
    def _fill(self) -> None:
        self.setWindowTitle("Move a photo")
        self.go.setText("Move")
        self.record = QComboBox(minimumContentsLength=10)
        self.record.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.record.setAccessibleName("The record that takes the photo")
        caption = label("In the record", "muted")
        self._lay_out(("This photo", "belongs to"), [self._photo.id], caption, self.record)
        self._show_other()

    def _describe(self) -> None:
        """The list follows the photo that is clicked, so that either can pick the record."""
        self.record.clear()
        for record in self.other.person.records if self.other.person else ():
            if record.id != self._photo.record_id:
                self.record.addItem(_in_brief(record), record.id)
        for photo in self.other.chosen:
            self.record.setCurrentIndex(max(0, self.record.findData(photo.record_id)))
        self.go.setEnabled(bool(self.record.count()))
        moving = "The photo will show that record’s name and details. You can undo it."
        self.outcome.setText(moving if self.record.count() else "Choose the other person.")

    def _apply(self) -> None:
        edits.move(self._session, self._gallery, self._photo, self.record.currentData())


def _in_brief(record: PersonRecord) -> str:
    return " ".join(", ".join([record.subject, *record.details.values()])[:120].split())
