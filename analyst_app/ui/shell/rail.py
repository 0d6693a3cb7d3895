"""The navigation rail."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QToolButton

from analyst_app.ui.widgets.controls import tool_button
from analyst_app.ui.widgets.layout import column


class Rail(QFrame):
    def __init__(self, pages: Sequence[QAction], blind: QAction) -> None:
        super().__init__()
        self.setAccessibleName("Views")
        switch = _tab(blind)
        switch.setObjectName("blind")
        self.setLayout(column(*map(_tab, pages), None, switch, margin=5, gap=2))


def _tab(source: QAction) -> QToolButton:
    tab = tool_button(source)
    tab.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextUnderIcon)
    tab.setIconSize(QSize(22, 22))
    tab.setFixedWidth(70)
    return tab
