"""Actions and buttons, each with a name, a tooltip and its shortcut."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QMenu, QPushButton, QToolButton

from analyst_app.ui import theme
from analyst_app.ui.widgets.text import tooltip

_USUAL_TIP = "usual tip"
"""The property in which a denied action keeps its own tooltip."""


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


def allow(command: QAction, possible: bool, denial: str) -> None:
    """Enable it if `possible`, unless there is a `denial`, which its tooltip then gives."""
    usual = command.property(_USUAL_TIP) or command.toolTip()
    command.setProperty(_USUAL_TIP, usual if denial else None)
    command.setToolTip(tooltip(denial) or usual)
    command.setEnabled(possible and not denial)


def explain_denials(menu: QMenu) -> None:
    """Its entries need tooltips only while one is denied."""
    menu.aboutToShow.connect(
        lambda: menu.setToolTipsVisible(any(it.property(_USUAL_TIP) for it in menu.actions()))
    )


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
    _Follower(made, source)
    return made


class _Follower(QObject):
    """A child of the button, so that the connection ends with it."""

    def __init__(self, target: QPushButton, source: QAction) -> None:
        super().__init__(target)
        self._target, self._source = target, source
        source.enabledChanged.connect(target.setEnabled)
        source.changed.connect(self._copy_tip)
        target.setEnabled(source.isEnabled())
        self._copy_tip()

    def _copy_tip(self) -> None:
        self._target.setToolTip(self._source.toolTip())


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
