"""Actions and buttons, each with a name, a tooltip and its shortcut."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from analyst_app.ui import theme
from analyst_app.ui.widgets.text import tooltip


def action(
    parent: QObject,
    text: str,
    run: Callable[[], object],
    shortcut: str | QKeySequence.StandardKey = "",
    icon: str = "",
    tip: str = "",
) -> QAction:
    """`run` gets no arguments. "Ctrl" in a shortcut is Command on macOS."""
    made = QAction(text, parent)
    made.setShortcut(QKeySequence(shortcut))
    if icon:
        made.setIcon(theme.icon(icon))
    keys = made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setToolTip(tooltip((tip or made.iconText()) + (f"  ({keys})" if keys else "")))
    made.triggered.connect(lambda: run())
    return made


def set_icon(target: QPushButton, icon: QIcon) -> None:
    """With a gap before the text, which a style sheet cannot ask for."""
    density, size = target.devicePixelRatioF(), QSize(20, 16)
    spaced = QPixmap(size * density)
    spaced.setDevicePixelRatio(density)
    spaced.fill(Qt.GlobalColor.transparent)
    with QPainter(spaced) as painter:
        icon.paint(painter, 0, 0, size.height(), size.height())
    target.setIcon(QIcon(spaced))
    target.setIconSize(size)


def button(
    text: str, run: Callable[[], object], icon: str = "", role: str = "", tip: str = ""
) -> QPushButton:
    """Roles: primary (at most one in sight) and link."""
    made = QPushButton(text)
    if icon:
        set_icon(made, theme.icon(icon))
    made.setProperty("role", role)
    made.setToolTip(tooltip(tip))
    made.clicked.connect(lambda: run())
    return made


def menu_button(text: str, menu: QMenu, tip: str) -> QPushButton:
    made = QPushButton(text)
    made.setMenu(menu)
    made.setToolTip(tooltip(tip))
    made.setProperty("role", "dropdown")
    return made


def action_button(source: QAction, role: str = "", text: str = "") -> QPushButton:
    """A push button that follows an action."""
    made = button(text or source.text(), source.trigger, role=role)
    if not source.icon().isNull():
        set_icon(made, source.icon())
    made.setToolTip(source.toolTip())
    made.setEnabled(source.isEnabled())
    source.enabledChanged.connect(made.setEnabled)
    return made


def dismiss_button(parent: QObject, run: Callable[[], object], shortcut: str = "") -> QToolButton:
    return tool_button(action(parent, "Dismiss the message", run, shortcut, "close"))


def tool_button(source: QAction, labelled: bool = False) -> QToolButton:
    """A flat button that follows an action: its icon alone, unless `labelled`."""
    made = QToolButton()
    made.setDefaultAction(source)
    made.setAccessibleName(source.iconText())
    made.setIconSize(QSize(18, 18))
    if labelled:
        source.setIconText(f" {source.iconText()}")  # A style sheet cannot ask for this gap.
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return made
