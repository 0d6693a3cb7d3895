"""Adding photos: choosing them, enrolling in the background, and saying how it went."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QWidget

from analyst_app.base.locations import is_demo
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, Location
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.importing.preview_tabs import skipped_cells, skipped_table
from analyst_app.ui.views.gallery.importing.source_dialog import SourceDialog
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import action, button, dismiss_button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.workflows.gallery.creation import open_or_create_gallery
from analyst_app.workflows.gallery.duplicates import Duplicates
from analyst_app.workflows.gallery.enroll import Enrolment, Skipped, enroll

_KEY = "enrol"
_REFRESH_MS = 1500


class Intake(QWidget):
    """Its banner reports the last enrolment."""

    begun = Signal()
    review_wanted = Signal(int)
    """How many of the waiting photos the last enrolment brought."""
    suspected = Signal(Duplicates)
    duplicates_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.skipped: list[Skipped] = []
        self._waiting, self._summary = 0, ""
        self._enrolling: Location | None = None
        """The gallery that may have gained a face."""
        self.add_folder = action(self, "Add folder…", self._choose_folder, "Ctrl+I", "open")
        self.add_files = action(
            self,
            "Add photos or a list…",
            self._choose_files,
            "Ctrl+Shift+I",
            "add",
            "Photos, a face list (CSV, TSV, XLSX) or ANSI/NIST records",
        )
        self._review = button("Review now", lambda: self.review_wanted.emit(self._waiting))
        self._details = button("Show skipped files", self._show_skipped)
        self.duplicates = button("Show duplicates", self.duplicates_wanted.emit)
        offers = self._review, self.duplicates, self._details
        self.banner = Banner(*offers, dismiss_button(self, self.hide))
        self.setLayout(column(self.banner))
        self.hide()
        self._ticks = QTimer(self, interval=_REFRESH_MS)
        self._ticks.timeout.connect(session.gallery.count_growth)

    @property
    def busy(self) -> bool:
        return self._session.jobs.running(_KEY)

    def offer(self, sources: Sequence[Path]) -> None:
        """Show how these folders, lists or photos would be enrolled, and ask."""
        if sources and self._free():
            self._leave_demo(sources[0])
            dialog = SourceDialog(self._session, sources, self.window())
            dialog.confirmed.connect(self._confirmed)
            dialog.open()

    def add_to(self, subject: str, person_id: str) -> None:
        gallery = self._session.gallery.current
        paths = dialogs.open_files(self, "Add photos of this person") if self._free() else []
        if gallery and paths:
            self._enrol(
                gallery, [ListedPhoto(path, subject, person_id=person_id) for path in paths]
            )

    def withdraw_review(self) -> None:
        self._withdraw(self._review)

    def withdraw_duplicates(self) -> None:
        if self.skipped or not self._review.isHidden():
            self.banner.say(self._summary, "warning")
        self._withdraw(self.duplicates)

    def _withdraw(self, offer: QWidget) -> None:
        """Skipped files are told nowhere else, so they keep the banner."""
        offer.hide()
        if not self.skipped and self._review.isHidden() and self.duplicates.isHidden():
            self.hide()

    def _free(self) -> bool:
        obstacle = self._session.gallery.denied.editing
        if not self._session.review.allows_names:
            obstacle = "Leave blind review to add photos: it shows names."
        elif self.busy:
            obstacle = "Photos are still being added. Wait, or cancel that."
        if obstacle:
            self._session.report(obstacle, "info")
        return not obstacle

    def _leave_demo(self, source: Path) -> None:
        """Real people must not be enrolled among the sample faces."""
        place = (gallery := self._session.gallery.current) and gallery.location
        if isinstance(place, Path) and is_demo(place) and not is_demo(source):
            self._session.gallery.adopt(None)

    def _choose_folder(self) -> None:
        folder = dialogs.open_folder(self, "Add a folder of photos")
        self.offer([folder] if folder else [])

    def _choose_files(self) -> None:
        self.offer(dialogs.open_files(self, "Add photos, a face list or NIST records"))

    def _confirmed(self, entries: Sequence[ListedPhoto], place: Location) -> None:
        def created(gallery: Gallery) -> None:
            self._session.gallery.adopt(gallery)
            self._enrol(gallery, entries)

        if self._session.gallery.current:
            self._enrol(self._session.gallery.current, entries)
        else:
            create = partial(open_or_create_gallery, place, None)
            self._session.jobs.start("Opening the gallery", create, created, key=_KEY)

    def _enrol(self, gallery: Gallery, entries: Sequence[ListedPhoto]) -> None:
        self.hide()
        self._enrolling = gallery.location
        self._session.jobs.start(
            f"Adding photos to {gallery.name}",
            lambda progress: (gallery, enroll(gallery, entries, progress)),
            self._enrolled,
            key=_KEY,
            ended=self._ended,
        )
        self._ticks.start()
        self.begun.emit()

    def _enrolled(self, outcome: tuple[Gallery, Enrolment]) -> None:
        gallery, result = outcome
        is_open = gallery is self._session.gallery.current
        self.skipped, self._waiting = result.skipped, len(result.needs_eyes)
        if not result.enrolled:  # “No new alert” would say that those who wait were looked for.
            self._enrolling = None
        self._review.setVisible(is_open and bool(result.needs_eyes))
        self._details.setVisible(bool(result.skipped))
        self._summary = summary = result.summary if is_open else f"{gallery.name}: {result.summary}"
        suspects = result.duplicates.suspects
        self.duplicates.setVisible(is_open and bool(suspects))
        if suspects:
            summary += f" {result.duplicates.summary}"
        if suspects and is_open:
            self.suspected.emit(result.duplicates)
        calm = not (result.skipped or result.needs_eyes or suspects)
        self.banner.say(summary, "info" if calm else "warning")
        self.show()

    def _ended(self) -> None:
        if not self.busy:
            self._ticks.stop()
            if self._enrolling:
                self._session.rechecks.run(self._enrolling)
        self._session.gallery.recount()

    def _show_skipped(self) -> None:
        dialog = QDialog(self)
        dialog.setWindowTitle("Skipped files")
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        table = skipped_table()
        table.fill(self.skipped, skipped_cells)
        close = row(None, button("Close", dialog.accept))
        dialog.setLayout(column(table, close, margin=theme.MARGIN))
        dialog.resize(860, 420)
        dialog.open()
