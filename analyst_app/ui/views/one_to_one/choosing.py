"""The dialog that asks whom to compare with whom."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QDialog, QLineEdit, QStackedWidget, QWidget

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import portrait
from analyst_app.session import Session
from analyst_app.storage.case import Case
from analyst_app.storage.case.unknowns import unknown_label
from analyst_app.storage.gallery import Gallery, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.people.finder import PeopleFinder
from analyst_app.ui.views.one_to_one.photo_picker import PhotoPicker
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.case.examining.one_to_one import KnownPerson, Pair, face_of
from analyst_app.workflows.case.restore import restore_face
from analyst_app.workflows.evidence.pictures import ExhibitReader
from analyst_app.workflows.evidence.search_all import best_faces, best_views
from analyst_app.workflows.search.query import ProbeView

_FILE, _ON_SCREEN = "A photo", "The face that is marked in Search"
_PREVIEW = (300, 360)


class PairDialog(QDialog):
    def __init__(
        self, session: Session, parent: QWidget, unknown: int | None, photo: Photo | None
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Compare one to one")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._photo = session, photo
        self._case, self._gallery = session.case.current, session.gallery.current
        self._marked = session.candidates.probe_views or session.probe.views
        self.go = button("Compare", self._compare, role="primary")
        cancel = button("Cancel", self.reject)
        for each in (self.go, cancel):
            each.setAutoDefault(False)  # Enter marks an eye, or ends a search for a name.
        sides = row(self._probe_card(unknown), self._known_card())
        sides.setStretch(0, 1)
        sides.setStretch(1, 1)
        kept = "Both pictures are copied into the case." if self._case else "No case is open."
        below = row(label(f"No gallery is searched. {kept}", "muted"), None, cancel, self.go)
        self.setLayout(column(sides, below, grow=sides, margin=theme.MARGIN))
        self.resize(1100, 600)
        self.probe_source.currentIndexChanged.connect(self._preview)
        self.known_source.currentIndexChanged.connect(self._check)
        for signal in (self.probe.changed, self.known.changed, self.people.grid.selection_changed):
            signal.connect(self._check)
        self._preview()

    def _probe_card(self, unknown: int | None) -> Card:
        self.probe_source = source = QComboBox()
        source.setAccessibleName("Where the probe comes from")
        for text in (_ON_SCREEN, _FILE) if self._marked else (_FILE,):
            source.addItem(text, text)
        named = self._session.review.allows_findings(self._case)
        for each in self._case.history.sorting.unknowns.values() if self._case else ():
            if not each.dismissed or each.number == unknown:
                text = each.label if named else unknown_label(each.number)
                source.addItem(text, each.number)
        source.setCurrentIndex(max(source.findData(unknown), 0))
        self.probe = PhotoPicker(self._session.jobs, "the unknown person")
        self._portrait = ImageBox("The unknown person", *_PREVIEW)
        self._probe_pages = _pages(self._portrait, self.probe)
        return Card("The unknown person", source, self._probe_pages, grow=self._probe_pages)

    def _known_card(self) -> Card:
        self.known_source = source = QComboBox()
        source.setAccessibleName("Where the known photo comes from")
        self.known = PhotoPicker(self._session.jobs, "the known person")
        self.name = QLineEdit(placeholderText="Who this is (optional)")
        self.name.setAccessibleName("The known person’s name")
        self.people = PeopleFinder(self._session.jobs, "people to compare with")
        self._known_portrait = ImageBox("The known person", *_PREVIEW)
        file = holder(column(self.known, self.name, grow=self.known))
        self._known_pages = _pages(file, self.people, self._known_portrait)
        source.addItem(_FILE)
        if gallery := self._gallery:
            source.addItem(f"A person of “{gallery.name}”")
            self.people.show_gallery(gallery)
            if photo := self._photo:
                source.addItem(f"{photo.subject} ({photo.origin.label})")
                source.setCurrentIndex(2)
                self._session.jobs.start(
                    "",
                    lambda _: portrait(gallery.face(photo.id), *_PREVIEW),
                    self._known_portrait.set_pixels,
                    key="known preview",
                )
        return Card("The known person", source, self._known_pages, grow=self._known_pages)

    def _preview(self) -> None:
        chosen, case, marked = self.probe_source.currentData(), self._case, self._marked

        def draw(progress: Progress) -> Pixels:
            if chosen == _ON_SCREEN or case is None:
                return portrait(face_of(marked[0]), *_PREVIEW)
            return portrait(restore_face(case, best_faces(case.history, chosen)[0].crop), *_PREVIEW)

        self._portrait.set_pixels(None)
        self._probe_pages.setCurrentIndex(chosen == _FILE)
        if chosen != _FILE:
            self._session.jobs.start("", draw, self._portrait.set_pixels, key="probe preview")
        self._check()

    def _check(self) -> None:
        self._known_pages.setCurrentIndex(kind := self.known_source.currentIndex())
        has_probe = self.probe_source.currentData() != _FILE or self.probe.view
        has_known = (self.known.view, self.people.grid.selected, self._photo)[kind]
        self.go.setEnabled(bool(has_probe and has_known))

    def _compare(self) -> None:
        chosen, case, known = self.probe_source.currentData(), self._case, self._known_reader()
        unknown = chosen if isinstance(chosen, int) else None
        views = (self.probe.view,) if chosen == _FILE and self.probe.view else self._marked

        def read(progress: Progress) -> Pair:
            own = _views_of(case, unknown, progress) if case and unknown else views
            return Pair.of(own, known(), unknown)

        if case is self._session.case.current:
            self._session.comparing.begin(read)
        self.accept()

    def _known_reader(self) -> Callable[[], KnownPerson]:
        kind, gallery, view = self.known_source.currentIndex(), self._gallery, self.known.view
        name, person, photo = self.name.text(), self.people.grid.selected, self._photo
        if gallery and kind:
            return lambda: KnownPerson.in_gallery(
                gallery, photo if photo and kind == 2 else _first_photo(gallery, person or 0)
            )
        assert view
        return lambda: KnownPerson.in_photo(view, name)


def _pages(*widgets: QWidget) -> QStackedWidget:
    stack = QStackedWidget()
    for each in widgets:
        stack.addWidget(each)
    return stack


def _views_of(case: Case, unknown: int, progress: Progress) -> tuple[ProbeView, ...]:
    with ExhibitReader(case, progress) as reader:
        return best_views(case, unknown, reader)


def _first_photo(gallery: Gallery, person: int) -> Photo:
    if photos := gallery.photos_of(person):
        return photos[0]
    raise Refusal("That person has no photo with marked eyes yet.")
