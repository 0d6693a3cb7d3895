"""What a panel says when it is empty, and when something needs attention."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from analyst_app.session import Severity
from analyst_app.ui import theme
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.text import ElidedLabel, label, restyle


def show_icon(target: QLabel, name: str, size: int) -> None:
    target.setPixmap(theme.icon(name).pixmap(size))


class EmptyState(QWidget):
    """An icon, a heading, what to do next, and the buttons that do it."""

    def __init__(self, icon: str, heading: str, advice: str = "", *buttons: QWidget) -> None:
        super().__init__()
        picture = label()
        show_icon(picture, icon, 44)
        self.heading = label(heading, "heading", wrap=True)
        self.advice = label(advice, "muted", wrap=True)
        for part in (picture, self.heading, self.advice):
            part.setAlignment(Qt.AlignmentFlag.AlignCenter)
        words = holder(column(picture, self.heading, self.advice))
        words.setMaximumWidth(420)
        centred = row(None, words, None)
        centred.setStretch(1, 100)
        self.setLayout(column(None, centred, row(None, *buttons, None), None, margin=16, gap=16))

    def set_text(self, heading: str, advice: str = "") -> None:
        self.heading.setText(heading)
        self.advice.setText(advice)


class Banner(QFrame):
    """A line of advice or warning. It is hidden while it has nothing to say."""

    def __init__(self, *buttons: QWidget, one_line: bool = False) -> None:
        super().__init__()
        self._icon = label()
        self._words = ElidedLabel() if one_line else label(wrap=True)
        line = row(self._icon, self._words, *buttons, grow=self._words)
        line.setContentsMargins(10, 6, 8, 6)
        self.setLayout(line)
        self.hide()

    def say(self, text: str, level: Severity = "info") -> None:
        self._words.setText(text)
        self.setAccessibleName(text)
        show_icon(self._icon, level, 18)
        restyle(self, "level", level)
        self.setVisible(bool(text))

    def text(self) -> str:
        return self._words.text()
