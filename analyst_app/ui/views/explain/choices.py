"""A row of tabs for choosing what is drawn."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabBar

from analyst_app.ui.widgets.controls import action
from analyst_app.ui.widgets.text import tooltip


class Choices(QTabBar):
    def __init__(self, name: str, tips: Mapping[str, str], changed: Callable[[], object]) -> None:
        """`tips` gives each tab's title and its tooltip."""
        super().__init__(expanding=False, usesScrollButtons=False)
        self.setAccessibleName(name)
        self.setElideMode(Qt.TextElideMode.ElideRight)
        for title, tip in tips.items():
            self.setTabToolTip(self.addTab(title), tooltip(tip))
        self.currentChanged.connect(lambda: changed())

    def cycling(self, text: str, shortcut: str) -> QAction:
        """A menu entry that moves on to the next tab."""

        def advance() -> None:
            self.setCurrentIndex((self.currentIndex() + 1) % self.count())

        return action(self, text, advance, shortcut)
