"""A person as their records: each booking with its own name, details, source and photos."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QImage, QMouseEvent
from PySide6.QtWidgets import QButtonGroup, QFrame, QGridLayout, QToolButton, QWidget

from analyst_app.base.errors import Refusal, Unreachable
from analyst_app.base.wording import counted
from analyst_app.session.jobs import Jobs
from analyst_app.storage.gallery import Gallery, Person, PersonRecord, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.listings import Size, thumbnail
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.layout import column, holder, row, scrolling
from analyst_app.ui.widgets.text import ElidedLabel, tooltip

SHEET_WIDTH = 330
"""The least that holds a row of photos."""
_PICTURE, _ACROSS = (60, 69), 4
"""The style sheet gives a photo's button this size too."""
_PAGE = 24
_MOST_DETAILS = 60

_Request = tuple[Gallery, int, Sequence[int], int]


@dataclass(frozen=True)
class Dossier:
    person: Person
    photos: dict[int, Photo]
    images: dict[int, QImage | None]
    """Of the photos to show, which are the first few."""

    @classmethod
    def read(cls, asked: _Request, most: int, size: Size) -> "Dossier | None":
        """None for someone who has just been erased or merged."""
        gallery, person_id, only, first = asked
        try:
            person = gallery.person(person_id)
        except Unreachable:
            raise
        except Refusal:
            return None
        theirs, records = gallery.photos_of(person_id, waiting=True), {r.id for r in person.records}
        listed = [p for p in theirs if p.record_id in records and (not only or p.id in only)]
        listed.sort(key=lambda photo: (photo.id != first, photo.record_id))
        images = {photo.id: thumbnail(gallery, photo, size) for photo in listed[:most]}
        return cls(person, {photo.id: photo for photo in listed}, images) if listed else None


class PersonSheet(QWidget):
    """One photo is chosen, or with `ticks` any number."""

    changed = Signal()
    """It shows someone else, or other photos are chosen."""
    activated = Signal()

    def __init__(
        self, jobs: Jobs, key: str, ticks: bool = False, under_photo: bool = False
    ) -> None:
        """With `under_photo` the chosen photo is shown above, so a lone one is not repeated."""
        super().__init__()
        self._under_photo = under_photo
        self._jobs, self._key, self._most = jobs, f"sheet of {key}", _PAGE
        self._asked: _Request | None = None
        self.dossier: Dossier | None = None
        self.name, self.about = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.header = row(self.name, grow=self.name, gap=2)
        self.buttons = QButtonGroup(self, exclusive=not ticks)
        self.buttons.idToggled.connect(lambda: self.changed.emit())
        self._cards = scrolling(QWidget())
        self.body = column(column(self.header, self.about, gap=0), self._cards, grow=self._cards)
        self.setLayout(self.body)
        self.setMinimumWidth(SHEET_WIDTH)

    @property
    def person(self) -> Person | None:
        return self.dossier.person if self.dossier else None

    @property
    def chosen(self) -> list[Photo]:
        photos = self.dossier.photos if self.dossier else {}
        ids = (self.buttons.id(each) for each in self.buttons.buttons() if each.isChecked())
        return [photos[each] for each in ids]

    def show_person(
        self, gallery: Gallery, person_id: int, only: Sequence[int] = (), first: int = 0
    ) -> None:
        """With `only`, just these photos and their records. The photo `first` leads."""
        if self._asked != (asked := (gallery, person_id, only, first)):
            self._asked, self._most = asked, _PAGE
        density = self.devicePixelRatioF()
        size = round(_PICTURE[0] * density), round(_PICTURE[1] * density)
        read = partial(Dossier.read, asked, self._most, size)
        self._jobs.start("", lambda _: read(), self._show, key=self._key)

    def clear(self) -> None:
        self._jobs.cancel(self._key)
        self._asked = None
        self._show(None)

    def _show(self, dossier: Dossier | None) -> None:
        if dossier != self.dossier:
            before, chosen = self.person, [photo.id for photo in self.chosen]
            bar = self._cards.verticalScrollBar()
            scrolled = bar.value() if before and dossier and before.id == dossier.person.id else 0
            for each in self.buttons.buttons():
                self.buttons.removeButton(each)
            self.dossier = dossier
            self.name.setText(dossier.person.subject if dossier else "")
            self.about.setText(_about(dossier.person) if dossier else "")
            self._cards.takeWidget().deleteLater()
            self._cards.setWidget(self._cards_of(dossier) if dossier else QWidget())
            bar.setValue(scrolled)
            self._choose(chosen)
        self.changed.emit()

    def _choose(self, ids: list[int]) -> None:
        kept = list(filter(None, map(self.buttons.button, ids)))
        for each in kept or self.buttons.buttons()[: self.buttons.exclusive()]:
            each.setChecked(True)

    def _cards_of(self, dossier: Dossier) -> QWidget:
        by_record: dict[int, list[QWidget]] = {}
        for photo_id, image in dossier.images.items():
            made = _PhotoButton(photo := dossier.photos[photo_id], image)
            made.activated.connect(self.activated)
            self.buttons.addButton(made, photo_id)
            by_record.setdefault(photo.record_id, []).append(made)
        records = {record.id: record for record in dossier.person.records}
        brief = self._under_photo and len(dossier.photos) == len(records) == 1
        cards = column(*(RecordCard(records[each], by_record[each], brief) for each in by_record))
        if hidden := len(dossier.photos) - len(dossier.images):
            cards.addWidget(button(f"Show more ({hidden:,} to go)", self._show_more, role="link"))
        cards.addStretch(1)
        return holder(cards)

    def _show_more(self) -> None:
        if self._asked:
            self._most *= 2
            self.show_person(*self._asked)


class RecordCard(QFrame):
    def __init__(self, record: PersonRecord, photos: list[QWidget], brief: bool) -> None:
        super().__init__()
        grid = QGridLayout()
        grid.setSpacing(2)
        grid.setColumnStretch(_ACROSS, 1)
        for place, photo in enumerate(photos):
            grid.addWidget(photo, *divmod(place, _ACROSS))
        source = [("Listed in", record.source)] if record.source else []
        details = facts([*list(record.details.items())[:_MOST_DETAILS], *source])
        self.name = ElidedLabel(record.subject, "heading")
        self.setLayout(column(self.name, grid, details, margin=10, gap=6))
        for each in (self.name, *photos) if brief else ():
            each.hide()


class _PhotoButton(QToolButton):
    activated = Signal()

    def __init__(self, photo: Photo, image: QImage | None) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setProperty("role", "photo")
        self.setAccessibleName(photo.origin.label)
        self.setToolTip(tooltip(photo.origin.label))
        self.setIconSize(QSize(*_PICTURE) if image else QSize(28, 28))
        missing = theme.icon("eyes" if photo.review else "error")
        self.setIcon(photo_icon(image) if image else missing)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.activated.emit()


def facts(pairs: Iterable[tuple[str, str]]) -> QGridLayout:
    """Titles and values, a line each. A tooltip has whatever does not fit."""
    grid = QGridLayout()
    grid.setContentsMargins(0, 0, 0, 0)
    grid.setVerticalSpacing(2)
    grid.setColumnStretch(1, 1)
    for line, (title, value) in enumerate(pairs):
        name = ElidedLabel(title[:500], "muted")
        name.setFixedWidth(96)
        grid.addWidget(name, line, 0, Qt.AlignmentFlag.AlignTop)
        grid.addWidget(ElidedLabel(value[:2000]), line, 1)
    return grid


def _about(person: Person) -> str:
    names = f"  ·  also {', '.join(person.other_names[:20])}" if person.other_names else ""
    return f"{person.identifier}  ·  {counted(len(person.records), 'record')}{names}"
