"""Before a source is used: who each photo will be taken for, and where a new gallery will go."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QPushButton, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.evidence.lists.columns import ColumnChoice, Roles
from analyst_app.evidence.lists.folders import DEFAULT_NAMING, NAMINGS
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.evidence.lists.text import CODE_PAGES, UnknownEncoding
from analyst_app.session import Session
from analyst_app.session.jobs import Jobs
from analyst_app.storage.server.address import ServerAddress, is_address
from analyst_app.ui import theme
from analyst_app.ui.views.gallery.importing.preview_tabs import PreviewTabs
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.gallery.creation import require_place_for_gallery
from analyst_app.workflows.gallery.preview import (
    Preview,
    preview,
    remember_columns,
    remembered_columns,
)

_KEY = "gallery-source"
_NO_EYE_FILE = "None: eyes that are not listed are found automatically"
_MOST_NOTES = 3


class ReadingDialog(QDialog):
    settled = Signal(ReadOptions)
    """What reads the source as it was shown."""

    def __init__(self, jobs: Jobs, sources: Sequence[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Check the list")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._sources = jobs, sources
        self._options, self._preview = ReadOptions(), Preview()
        self._chosen_roles: dict[str, Roles] = {}
        self.naming = QComboBox()
        self.naming.setAccessibleName("How people are named")
        for key, naming in NAMINGS.items():
            self.naming.addItem(naming.title, key)
        self.naming.setCurrentIndex(self.naming.findData(DEFAULT_NAMING))
        self.naming.currentIndexChanged.connect(self._read)
        self.example = ElidedLabel(role="caption")
        self.encoding = QComboBox(placeholderText="Choose the line that is spelt correctly…")
        self.encoding.setAccessibleName("Text encoding")
        self.encoding.activated.connect(self._read)
        self.photo_folder = ElidedLabel("Beside the list", "muted")
        self.eye_file = ElidedLabel(_NO_EYE_FILE, "muted")
        self.tabs = PreviewTabs()
        self.tabs.columns.changed.connect(self._map)
        self.summary, self.problem = label(), Banner()
        self.agree = button("Use this list", self._confirm, role="primary")
        buttons = row(self.summary, None, button("Cancel", self.reject), self.agree)
        self._form = self._make_form()
        parts = (self._form, self.problem, self.tabs, buttons)
        self.setLayout(column(*parts, grow=self.tabs, margin=theme.MARGIN))
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)  # Or Enter would press the first “Choose…”.
        self.agree.setDefault(True)
        self.resize(1000, 640)
        self.finished.connect(self._stop_reading)
        self._read()

    def _make_form(self) -> QFormLayout:
        form, first = QFormLayout(), self._sources[0]
        others = f" and {len(self._sources) - 1:,} more" if len(self._sources) > 1 else ""
        form.addRow("From", ElidedLabel(f"{first}{others}"))
        self._naming_row = holder(row(self.naming, self.example, grow=self.example))
        self.choose_photos = button("Choose…", self._choose_photos, tip="The photos' folder")
        self._photos_row = holder(
            row(self.photo_folder, self.choose_photos, grow=self.photo_folder)
        )
        asked = {
            "Names from": self._naming_row,
            "Encoding": self.encoding,
            "Photos": self._photos_row,
        }
        for name, field in asked.items():
            form.addRow(name, field)
            form.setRowVisible(field, False)
        layouts = "In the CSU, BioID or FERET layout"
        self._choose_eye_file = button("Choose…", self._choose_eyes, tip=layouts)
        form.addRow("Eye file", row(self.eye_file, self._choose_eye_file, grow=self.eye_file))
        return form

    def _choose_eyes(self) -> None:
        self._options = replace(self._options, eyes=dialogs.open_file(self, "Choose an eye file"))
        self.eye_file.setText(str(self._options.eyes or _NO_EYE_FILE))
        self._read()

    def _choose_photos(self) -> None:
        if folder := dialogs.open_folder(self, "Choose the folder with the list's photos"):
            self._options = replace(self._options, photos=folder)
            self.photo_folder.setText(str(folder))
            self._read()

    def _map(self, kind: str, roles: Roles) -> None:
        self._chosen_roles[kind] = roles
        self._read()

    def _read(self) -> None:
        sources, chosen = self._sources, dict(self._chosen_roles)
        naming, encoding = self.naming.currentData(), self.encoding.currentData()
        options = self._options = replace(self._options, naming=naming, encoding=encoding)

        def read(progress: Progress) -> Preview:
            choice = ColumnChoice(by_kind=remembered_columns() | chosen, proposing=True)
            return preview(sources, replace(options, columns=choice), progress)

        self.example.setText(NAMINGS[naming].example)
        self.summary.setText("Reading…")
        self.agree.setEnabled(False)
        self.tabs.clear_photos()
        self._jobs.start("Listing photos", read, self._show, self._failed, key=_KEY)

    def _stop_reading(self) -> None:
        self._jobs.cancel(_KEY)

    def _show(self, shown: Preview) -> None:
        self._preview = shown
        self.tabs.show_preview(shown)
        self.summary.setText(shown.summary if shown.usable else "")
        self.agree.setEnabled(bool(shown.usable))
        tables = shown.findings.tables
        self._form.setRowVisible(self._photos_row, any(table.needs_path for table in tables))
        self._form.setRowVisible(self._naming_row, bool(shown.named_by_rule))
        if unknown := [each for each in shown.refusals if isinstance(each, UnknownEncoding)]:
            self._ask_encoding(unknown[0])
        elif shown.refusals:
            self.problem.say(str(shown.refusals[0]), "warning" if shown.usable else "error")
        else:
            self.problem.say("\n".join(shown.findings.notes[:_MOST_NOTES]), "warning")

    def _ask_encoding(self, unknown: UnknownEncoding) -> None:
        """None is chosen beforehand: the analyst's choice is the confirmation."""
        if not self.encoding.count():
            for page, text in unknown.spellings().items():
                self.encoding.addItem(f"{text}   ({CODE_PAGES[page]}, {page})", page)
        self._form.setRowVisible(self.encoding, True)
        self.encoding.setFocus()
        self.problem.say(f"{unknown} Or choose above the encoding that spells them.", "warning")

    def _failed(self, problem: str) -> None:
        self.summary.clear()
        self.problem.say(problem, "error")

    def _confirm(self) -> None:
        chosen = self._chosen_roles
        self._jobs.save("", lambda _: remember_columns(chosen))
        shown = {table.kind: table.roles for table in self._preview.findings.tables}
        self.settled.emit(replace(self._options, columns=ColumnChoice(by_kind=shown)))
        self.accept()


class SourceDialog(ReadingDialog):
    confirmed = Signal(object, object)
    """The entries, and the folder of the gallery to create if none is open."""

    def __init__(self, session: Session, sources: Sequence[Path], parent: QWidget) -> None:
        super().__init__(session.jobs, sources, parent)
        self.setWindowTitle("Add photos")
        self.agree.setText("Enrol")
        self.folder = QLineEdit(str(_unused_folder(sources[0].stem)))
        self.folder.setAccessibleName("Folder of the new gallery")
        if session.gallery.current is None:
            choose = button("Choose…", self._choose_folder)
            choose.setAutoDefault(False)
            self._form.addRow("New gallery", row(self.folder, choose))
            self.setTabOrder(self._choose_eye_file, self.folder)
            self.setTabOrder(self.folder, choose)

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Choose an empty folder for the gallery"):
            self.folder.setText(str(folder))

    def _confirm(self) -> None:
        typed = self.folder.text().strip()
        try:
            place = ServerAddress.parse(typed) if is_address(typed) else Path(typed).expanduser()
            if self.folder.isVisible():
                require_place_for_gallery(place)
        except Refusal as refusal:
            self.problem.say(str(refusal), "error")
            return
        self.confirmed.emit(self._preview.entries, place)
        super()._confirm()


def _unused_folder(name: str) -> Path:
    """Not beside the evidence, nor in the settings folder, which is deleted to uninstall."""
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    folders = (Path.home() / "Face Analyst galleries" / each for each in names)
    return next(folder for folder in folders if not folder.exists())
