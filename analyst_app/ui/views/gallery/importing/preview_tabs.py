"""A source as it will be enrolled: its columns, each photo's person, and what cannot be used."""

from pathlib import Path

from PySide6.QtWidgets import QTabWidget

from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.ui.views.gallery.importing.column_page import ColumnPage
from analyst_app.ui.widgets.table import TextTable
from analyst_app.workflows.gallery.enroll import Skipped
from analyst_app.workflows.gallery.preview import Preview


class PreviewTabs(QTabWidget):
    def __init__(self) -> None:
        super().__init__()
        self.columns = ColumnPage()
        widths = {"Photo": 240, "Person": 200, "Person number": 130, "Eyes": 100, "Details": 0}
        self.photos = TextTable("Photos of the source", widths)
        self._unusable = skipped_table()
        self.addTab(self.photos, "&Photos")
        self.addTab(self.columns, "&Columns")
        self.addTab(self._unusable, "Cannot be &used")
        self._asked = False
        self.show_preview(Preview())

    def clear_photos(self) -> None:
        self.photos.fill((), _photo_cells)

    def show_preview(self, preview: Preview) -> None:
        self.clear_photos()  # Or it would look for the chosen row among a million.
        self.photos.fill(preview.entries if preview.usable else (), _photo_cells)
        skipped = [Skipped(entry.path, entry.problem or "") for entry in preview.first_unusable]
        self._unusable.fill(skipped, skipped_cells)
        self.setTabVisible(self.indexOf(self._unusable), bool(skipped))
        tables = preview.findings.tables
        self.columns.show_tables(tables)
        self.setTabVisible(self.indexOf(self.columns), bool(tables))
        # Roles that were proposed or remembered are seen before they are used.
        if not self._asked and any(table.needs_mapping for table in tables):
            self._asked = True
            self.setCurrentWidget(self.columns)


def skipped_table() -> TextTable:
    return TextTable("Skipped files", {"File": 220, "Cause": 0})


def skipped_cells(skipped: Skipped) -> tuple[str, str]:
    return _short(skipped.path), skipped.reason.replace(str(skipped.path), skipped.path.name)


def _photo_cells(entry: ListedPhoto) -> tuple[str, ...]:
    if entry.problem:
        file, cause = skipped_cells(Skipped(entry.path, entry.problem))
        return file, entry.subject, "", "", f"Cannot be used: {cause}"
    details = "  ·  ".join(f"{title}: {value}" for title, value in entry.details.items())
    eyes = "listed" if entry.landmarks else "to be found"
    return _short(entry.path), entry.subject, entry.person_id, eyes, details


def _short(path: Path) -> str:
    return str(Path(*path.parts[-2:]))
