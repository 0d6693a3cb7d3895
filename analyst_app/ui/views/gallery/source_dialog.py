"""Before enrolling: who each photo will be taken for, and where a new gallery will go."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QComboBox, QDialog, QFormLayout, QLineEdit, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.progress import Progress, tracked
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.folders import DEFAULT_NAMING, NAMINGS
from analyst_app.evidence.lists.listed_photo import ListedPhoto, doubts
from analyst_app.evidence.lists.sources import read_source
from analyst_app.session import Session
from analyst_app.ui import theme
from analyst_app.ui.widgets import dialogs
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import Banner
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import ElidedLabel, label

_KEY = "gallery-source"
_NO_EYE_FILE = "None: eyes that are not listed are found automatically"


@dataclass(frozen=True)
class _Preview:
    entries: list[ListedPhoto]
    summary: str
    doubt: str = ""


class SourceDialog(QDialog):
    confirmed = Signal(object, object)
    """The entries, and the folder of the gallery to create if none is open."""

    def __init__(self, session: Session, sources: Sequence[Path], parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Add photos")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._jobs, self._sources = session.jobs, sources
        self._eyes: Path | None = None
        self.entries: list[ListedPhoto] = []
        self.naming = QComboBox()
        for key, naming in NAMINGS.items():
            self.naming.addItem(naming.title, key)
        self.naming.setCurrentIndex(self.naming.findData(DEFAULT_NAMING))
        self.naming.currentIndexChanged.connect(self._read)
        self.example = ElidedLabel(role="caption")
        self.eye_file = ElidedLabel(_NO_EYE_FILE, "muted")
        self.folder = QLineEdit(str(_unused_folder(sources[0].stem)))
        self.folder.setAccessibleName("Folder of the new gallery")
        self.table = TextTable("Photos to add", {"Photo": 380, "Person": 220, "Eyes": 0})
        self.summary, self.problem = label(), Banner()
        self.enrol = button("Enrol", self._confirm, role="primary")
        self.enrol.setDefault(True)
        buttons = row(self.summary, None, button("Cancel", self.reject), self.enrol)
        form = self._form(creating=session.gallery.current is None)
        self.setLayout(column(form, self.problem, self.table, buttons, margin=theme.MARGIN))
        self.resize(820, 560)
        self.finished.connect(self._stop_reading)
        self._read()

    def _form(self, creating: bool) -> QFormLayout:
        form, first = QFormLayout(), self._sources[0]
        others = f" and {len(self._sources) - 1:,} more" if len(self._sources) > 1 else ""
        form.addRow("From", ElidedLabel(f"{first}{others}"))
        if first.suffix.lower() not in (".csv", ".tsv", ".xlsx"):
            form.addRow("Names from", row(self.naming, self.example, grow=self.example))
            self.naming.setAccessibleName("How people are named")
        choose = button("Choose…", self._choose_eyes, tip="In the CSU, BioID or FERET layout")
        form.addRow("Eye file", row(self.eye_file, choose, grow=self.eye_file))
        if creating:
            form.addRow("New gallery", row(self.folder, button("Choose…", self._choose_folder)))
        return form

    def _choose_eyes(self) -> None:
        self._eyes = dialogs.open_file(self, "Choose an eye file")
        self.eye_file.setText(str(self._eyes or _NO_EYE_FILE))
        self._read()

    def _choose_folder(self) -> None:
        if folder := dialogs.open_folder(self, "Choose an empty folder for the gallery"):
            self.folder.setText(str(folder))

    def _read(self) -> None:
        sources, eyes, naming = self._sources, self._eyes, self.naming.currentData()
        self.example.setText(NAMINGS[naming].example)
        self._show(_Preview([], "Reading…"))
        self._jobs.start(
            "Listing photos",
            lambda progress: _preview(sources, eyes, naming, progress),
            self._show,
            self._refused,
            key=_KEY,
        )

    def _stop_reading(self) -> None:
        self._jobs.cancel(_KEY)

    def _show(self, preview: _Preview) -> None:
        self.entries = preview.entries
        self.table.fill(preview.entries, _cells)
        self.summary.setText(preview.summary)
        self.problem.say(preview.doubt, "warning")
        self.enrol.setEnabled(bool(preview.entries))

    def _refused(self, problem: str) -> None:
        self.summary.clear()
        self.problem.say(problem, "error")

    def _confirm(self) -> None:
        self.confirmed.emit(self.entries, Path(self.folder.text().strip()).expanduser())
        self.accept()


def _preview(
    sources: Sequence[Path], eyes: Path | None, naming: str, progress: Progress
) -> _Preview:
    entries: list[ListedPhoto] = []
    for source in tracked(sources, "Listing photos", progress):
        try:
            entries += read_source(source, eyes, naming, progress)
        except Refusal as refusal:
            if len(sources) == 1:
                raise
            entries.append(ListedPhoto(source, "", problem=str(refusal)))
    usable = [entry for entry in entries if not entry.problem]
    people = counted(len({entry.subject for entry in usable}), "person", "people")
    unusable = f"; {len(entries) - len(usable):,} cannot be used" if usable != entries else ""
    summary = f"{counted(len(usable), 'photo')} of {people}{unusable}"
    return _Preview(entries, summary, " ".join(doubts(entries)))


def _cells(entry: ListedPhoto) -> tuple[str, str, str]:
    eyes = entry.problem or ("listed" if entry.landmarks else "to be found")
    return str(Path(*entry.path.parts[-2:])), entry.subject, eyes


def _unused_folder(name: str) -> Path:
    """Among the user's own files, not beside the evidence."""
    names = (f"{name} {number}" if number > 1 else name for number in count(1))
    folders = (home() / "galleries" / each for each in names)
    return next(folder for folder in folders if not folder.exists())
