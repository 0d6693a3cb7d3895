"""Runs a session on Qt's event loop."""

from collections.abc import Callable

from PySide6.QtCore import QObject, Qt, Signal, Slot

from analyst_app.session import Session
from analyst_app.ui.widgets import preferences
from analyst_app.ui.widgets.listening import is_alive


class QtLoop(QObject):
    _posted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def post(self, call: Callable[[], object]) -> None:
        self._posted.emit(call)

    def can_call(self, callback: Callable[..., object]) -> bool:
        return is_alive(callback)

    @Slot(object)
    def _call(self, call: Callable[[], object]) -> None:
        call()


def new_session(parent: QObject | None = None) -> Session:
    return Session(QtLoop(parent), preferences)
