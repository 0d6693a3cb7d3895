"""Questions to the user. Call them as `dialogs.open_file(...)`, so that tests can answer."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

ANY_FILE = "All files (*)"


def open_file(parent: QWidget, title: str, kinds: str = ANY_FILE) -> Path | None:
    chosen, _ = QFileDialog.getOpenFileName(parent, title, "", kinds)
    return Path(chosen) if chosen else None


def open_files(
    parent: QWidget, title: str, kinds: str = ANY_FILE, start: Path | None = None
) -> list[Path]:
    names, _ = QFileDialog.getOpenFileNames(parent, title, str(start or ""), kinds)
    return [Path(name) for name in names]


def open_folder(parent: QWidget, title: str) -> Path | None:
    chosen = QFileDialog.getExistingDirectory(parent, title)
    return Path(chosen) if chosen else None


def save_file(parent: QWidget, title: str, name: str, kinds: str = ANY_FILE) -> Path | None:
    """`name` is the suggestion. Its suffix is added before the dialog asks about overwriting."""
    dialog = QFileDialog(parent, title, "", kinds)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(Path(name).suffix)
    dialog.selectFile(name)
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    return chosen


def confirm(parent: QWidget, title: str, question: str, verb: str) -> bool:
    """Ask before something that cannot be undone. Enter and Escape both decline."""
    box = _box(parent, title, question)
    agree = box.addButton(verb, QMessageBox.ButtonRole.DestructiveRole)
    box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
    box.exec()
    box.deleteLater()
    return box.clickedButton() is agree


def choose(parent: QWidget | None, title: str, question: str, *answers: str) -> str | None:
    """Enter gives the first answer, and Escape none."""
    box = _box(parent, title, question)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.addButton(QMessageBox.StandardButton.Cancel)
    box.setDefaultButton(buttons[0])
    box.exec()
    box.deleteLater()
    clicked = box.clickedButton()
    return clicked.text() if clicked in buttons else None


def tell(parent: QWidget, title: str, message: str) -> None:
    box = _box(parent, title, message)
    box.exec()
    box.deleteLater()


def _box(parent: QWidget | None, title: str, text: str) -> QMessageBox:
    box = QMessageBox(parent)
    box.setWindowTitle(title)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
