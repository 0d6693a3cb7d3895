"""The shortcut sheet, read from the menus so that it cannot go out of date."""

from collections.abc import Iterable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QDialog, QGridLayout, QWidget

from analyst_app.ui import theme
from analyst_app.ui.widgets.layout import Card, column, holder, row, scrolling
from analyst_app.ui.widgets.text import label

ShortcutLines = list[tuple[str, str]]

_ON_A_PHOTO = [
    ("Zoom at the cursor", "Wheel, + and −"),
    ("Pan", "Drag, or arrows"),
    ("Mark an eye, then the mouth", "Click"),
    ("Mark an eye at the centre", "Enter"),
    ("Pick a numbered face", "1 to 9"),
    ("Choose a marker", "Space"),
    ("Nudge it a quarter pixel", "Arrows"),
    ("Nudge it two pixels", "Shift+arrows"),
    ("Remove it", "Backspace"),
]


def _lines(actions: Iterable[QAction]) -> ShortcutLines:
    native = QKeySequence.SequenceFormat.NativeText
    keyed = (each for each in actions if not each.shortcut().isEmpty())
    return [
        (each.text().replace("&", "").rstrip("…"), each.shortcut().toString(native))
        for each in keyed
    ]


def _card(title: str, lines: ShortcutLines) -> Card:
    grid = QGridLayout()
    grid.setVerticalSpacing(3)
    for place, (what, keys) in enumerate(lines):
        grid.addWidget(label(what), place, 0)
        grid.addWidget(label(keys, "muted"), place, 1, Qt.AlignmentFlag.AlignRight)
    return Card(title, grid, None)


class ShortcutSheet(QDialog):
    def __init__(self, parent: QWidget, menus: dict[str, list[QAction]]) -> None:
        super().__init__(parent)
        self.setWindowTitle("Keyboard shortcuts")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.sections = {title: _lines(actions) for title, actions in menus.items() if actions}
        self.sections["On a photo"] = _ON_A_PHOTO
        columns = [column() for _ in range(3)]
        heights = [0] * len(columns)
        for title, lines in self.sections.items():
            shortest = heights.index(min(heights))
            columns[shortest].addWidget(_card(title, lines))
            heights[shortest] += len(lines) + 2
        self.setLayout(column(scrolling(holder(row(*columns, margin=theme.MARGIN)))))
        self.resize(1040, 600)
