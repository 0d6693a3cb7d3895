"""A message that floats over the view, so that nothing moves under the cursor."""

from typing import cast

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtWidgets import QWidget

from analyst_app.session import Severity
from analyst_app.ui.widgets.controls import dismiss_button
from analyst_app.ui.widgets.notices import Banner

_WIDEST, _CLEARANCE, _LINGER_MS = 680, 20, 6000


class Toast(Banner):
    """Good news fades; a problem stays until it is dismissed."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(dismiss_button(over, lambda: self.say(""), "Esc"))
        self._over = over
        self.setParent(over)
        self._fade = QTimer(self, singleShot=True, interval=_LINGER_MS)
        self._fade.timeout.connect(self.hide)
        over.installEventFilter(self)

    def tell(self, message: str, level: str) -> None:
        if self.isVisible() and not self._fade.isActive():
            unread = [line for line in self.text().split("\n") if line != message]
            message, level = "\n".join([*unread[-2:], message]), self.property("level")
        self.say(message, cast(Severity, level))
        self._place()
        if level == "info":
            self._fade.start()
        else:
            self._fade.stop()

    def dismiss(self) -> None:
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        room = self._over.rect()
        wanted = self.fontMetrics().size(0, self.text()).width() + 110
        width = min(wanted, _WIDEST, room.width() - 2 * _CLEARANCE)
        height = min(self.heightForWidth(width), room.height() // 2)
        self.setGeometry(
            (room.width() - width) // 2, room.height() - height - _CLEARANCE, width, height
        )
        self.raise_()
