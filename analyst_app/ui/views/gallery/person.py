"""The selected person: their details, their photos, and what can be done to them."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem

from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, PersonRecord, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery import edits, listings
from analyst_app.ui.views.gallery.eyes_dialog import correct_eyes
from analyst_app.ui.views.gallery.grid import TileGrid
from analyst_app.ui.views.gallery.person_dialog import PersonDialog
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, action_button, tool_button
from analyst_app.ui.widgets.layout import Card, row
from analyst_app.ui.widgets.text import ElidedLabel, label, tooltip
from analyst_app.workflows.case.log_text import placer

_KEY = "gallery-person"


class PersonPanel(Card):
    photos_wanted = Signal(str, str)
    """The user asked to add photos of the person with this name and id."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._photos: dict[int, Photo] = {}
        self.name = ElidedLabel(role="title")
        self.count = label(role="heading")
        self.grid = TileGrid(session.jobs, "This person's photos", (78, 90), lines=0)
        self.facts = QTreeWidget(columnCount=2)
        self.facts.setRootIsDecorated(False)
        self.facts.setHeaderHidden(True)
        self.facts.setAccessibleName("Details of the person and the chosen photo")
        self.facts.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.facts.setColumnWidth(0, 104)
        self.rename = action(self, "Edit name and details…", self._edit, "F2", "edit")
        self.remove = action(self, "Remove person…", self._remove, "Ctrl+Del", "remove")
        self.add = action(self, "Add photos of this person…", self._add, "Ctrl+Shift+A", "add")
        self.correct = action(self, "Correct eyes…", self._correct, "Ctrl+K", "eyes")
        self.discard = action(self, "Remove photo…", self._discard, "Ctrl+Shift+Del", "remove")
        self.commands = [self.rename, self.add, self.correct, self.discard, self.remove]
        tools = tool_button(self.rename), tool_button(self.remove)
        self.body.addLayout(row(self.name, *tools, grow=self.name, gap=2))
        self.body.addWidget(self.facts, 3)
        self.body.addLayout(row(self.count, None, tool_button(self.add)))
        self.body.addWidget(self.grid, 2)
        self.body.addLayout(row(action_button(self.correct), action_button(self.discard)))
        self.setMinimumWidth(310)
        self.grid.selection_changed.connect(self._describe)
        self.grid.activated.connect(self.correct.trigger)
        self._describe()

    @property
    def photo(self) -> Photo | None:
        return self._photos.get(self.grid.selected or 0)

    def show_person(self, person_id: int | None) -> None:
        gallery, selected = self._session.gallery.current, self.grid.selected
        if gallery and person_id:

            def read(_: object) -> tuple[list[Photo], listings.Listing]:
                photos = gallery.photos_of(person_id, waiting=True)
                return photos, listings.photos(gallery, photos, selected)

            self._session.jobs.start("", read, self._show, key=_KEY)
        else:
            self._session.jobs.cancel(_KEY)
            self._show(([], listings.Listing()))

    def enable(self) -> None:
        for command in self.commands:
            command.setEnabled(self.isVisible() and self.photo is not None)

    def _show(self, read: tuple[list[Photo], listings.Listing]) -> None:
        photos, listing = read
        self._photos = {photo.id: photo for photo in photos}
        self.name.setText(photos[0].subject if photos else "")
        self.count.setText(counted(len(photos), "photo") if photos else "")
        self.grid.show_listing(listing, afresh=listing.current is None)
        if not photos or self.photo:
            self._describe()

    def _describe(self) -> None:
        self.facts.clear()
        for fact in _facts(self.photo) if self.photo else ():
            item = QTreeWidgetItem(self.facts, [" ".join(text[:500].split()) for text in fact])
            item.setForeground(0, theme.colour(theme.MUTED))
            for place, text in enumerate(fact):
                item.setToolTip(place, tooltip(text[:2000]))
        self.enable()

    def _chosen(self) -> tuple[Gallery, Photo] | None:
        gallery, photo = self._session.gallery.current, self.photo
        return (gallery, photo) if gallery and photo else None

    def _edit(self) -> None:
        if chosen := self._chosen():
            gallery, photo = chosen
            record = PersonRecord(photo.record_id, photo.subject, photo.details)
            PersonDialog(self._session, gallery, record, self).open()

    def _add(self) -> None:
        if self.photo:
            self.photos_wanted.emit(self.photo.subject, self.photo.identifier)

    def _correct(self) -> None:
        if chosen := self._chosen():
            correct_eyes(self._session, chosen[0], chosen[1].id, self)

    def _remove(self) -> None:
        if chosen := self._chosen():
            gallery, photo = chosen
            question = (
                f"Remove “{photo.subject}” and {counted(len(self._photos), 'photo')}?\n\n"
                "Their name, details, faces and templates are erased from the gallery for good. "
                "The original files are not touched."
            )
            if dialogs.confirm(self, "Remove person", question, "Remove"):
                person = photo.person_id
                edits.edit(self._session, "Erasing", gallery, lambda e: e.remove_person(person))

    def _discard(self) -> None:
        if len(self._photos) == 1:
            self._remove()
        elif chosen := self._chosen():
            edits.remove_photo(self._session, *chosen, self)


def _facts(photo: Photo) -> list[tuple[str, str]]:
    facts = [("Name", photo.subject)] if photo.other_names else []
    facts += [
        *photo.details.items(),
        ("Person id", photo.identifier),
        ("Photo", photo.origin.label),
    ]
    facts += [("Folder", str(photo.origin.path.parent))] if photo.origin.path else []
    facts.append(("SHA-256", photo.origin.sha256))
    if photo.landmarks and photo.placed_by:
        facts.append(("Eyes placed by", placer(photo.placed_by)))
        facts.append(("Eye distance", f"{photo.landmarks.eye_distance:.0f} pixels"))
    elif photo.review:
        facts.append(("Needs eyes", photo.review.reason))
    return facts
