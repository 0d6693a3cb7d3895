"""Edit the name and details of one of a person's records."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QLineEdit, QTableWidget, QTableWidgetItem, QWidget

from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, PersonRecord
from analyst_app.storage.gallery.people.booking import MAX_NAME
from analyst_app.storage.gallery.people.curator import EditedMeanwhile
from analyst_app.ui import theme
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.gallery.people import edit_record


class RecordDialog(QDialog):
    """It stays open until the change is saved, so a refused name loses no typing."""

    def __init__(
        self, session: Session, gallery: Gallery, record: PersonRecord, parent: QWidget
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle("Edit a record")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._session, self._gallery, self._record = session, gallery, record
        self.name = QLineEdit(record.subject, maxLength=MAX_NAME)
        self.name.setAccessibleName("Name")
        self.name.selectAll()
        self.details = QTableWidget(len(record.details) + 1, 2)
        self.details.setAccessibleName("Details")
        self.details.setHorizontalHeaderLabels(["Detail", "Value"])
        self.details.horizontalHeader().setStretchLastSection(True)
        self.details.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.details.setColumnWidth(0, 160)
        self.details.verticalHeader().hide()
        self.details.setTabKeyNavigation(False)
        for line, pair in enumerate(record.details.items()):
            for place, text in enumerate(pair):
                self.details.setItem(line, place, QTableWidgetItem(text))
        self.details.cellChanged.connect(self._keep_a_spare_line)
        self.problem = label(role="error", wrap=True)
        save = button("Save", self.save, role="primary")
        save.setDefault(True)
        self.setLayout(
            column(
                label("Name", "muted"),
                self.name,
                self.details,
                label("Type in the last line to add a detail; empty one to remove it.", "caption"),
                row(self.problem, button("Cancel", self.reject), save, grow=self.problem),
                margin=theme.MARGIN,
            )
        )
        self.resize(520, 380)

    def save(self) -> None:
        self.name.setFocus()  # Commits a cell that is still being typed in.
        gallery, seen, name = self._gallery, self._record, self.name.text()
        pairs = [(self._text(at, 0), self._text(at, 1)) for at in range(self.details.rowCount())]
        details = {key: value for key, value in pairs if key and value}
        if len(details) < sum(bool(value) for _, value in pairs):
            self.problem.setText("Each value needs a detail name of its own.")
            return

        def describe(_: object) -> EditedMeanwhile | None:
            try:
                edit_record(gallery, seen.id, name, details, seen)
            except EditedMeanwhile as clash:
                return clash
            return None

        self._session.jobs.save("Saving", describe, self._saved, self.problem.setText)

    def _saved(self, clash: EditedMeanwhile | None) -> None:
        self._session.gallery.recount()
        if clash:
            self._record = clash.record
            self.problem.setText(f"{clash} Save again to replace that with yours.")
        else:
            self.accept()

    def _text(self, line: int, place: int) -> str:
        item = self.details.item(line, place)
        return item.text().strip() if item else ""

    def _keep_a_spare_line(self, line: int) -> None:
        if line == self.details.rowCount() - 1:
            self.details.insertRow(line + 1)
