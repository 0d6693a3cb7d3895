"""The Qt application around the window."""

import gc
import os
import signal
import sys
import time
from functools import cache, partial

from PySide6.QtCore import QObject, Qt, QTimer, Signal, Slot
from PySide6.QtWidgets import QApplication

from analyst_app.base.errors import telling_uncaught
from analyst_app.base.parallel import share_heaps
from analyst_app.storage import sql
from analyst_app.ui import theme
from analyst_app.ui.shell.window import MainWindow

_COLLECT_MS = 100
_LONGEST_COLLECTION = 0.004
"""Seconds. Counting with `gc.get_objects` instead would break a tuple that a worker is filling."""
_FOLLOW_MS = 5000
_PAINTED_MS = 150
_SWITCH_SECONDS = 0.0001
"""Each painted widget waits this long for a busy worker; Python's 5 ms adds up to a stutter."""


@cache
def application() -> QApplication:
    arguments = ["analyst-app"]
    if sys.platform == "linux" and not os.environ.get("QT_QPA_PLATFORM"):
        # With no display Qt would abort. Falling back lets `has_display` say so instead.
        displays = {"wayland": "WAYLAND_DISPLAY", "xcb": "DISPLAY"}
        usable = [name for name, variable in displays.items() if os.environ.get(variable)]
        arguments += ["-platform", ";".join([*usable, "offscreen"])]
    app = QApplication(arguments)
    app.setApplicationName("Face Analyst")
    app.setDesktopFileName("analyst-app")
    return app


def has_display() -> bool:
    return application().platformName() != "offscreen" or bool(os.environ.get("QT_QPA_PLATFORM"))


def open_window() -> MainWindow:
    share_heaps()
    theme.apply(application())
    window = MainWindow()
    window.show()
    return window


class _Uncaught(QObject):
    """Carries a failure's sentence from any thread to the window's."""

    described = Signal(str)

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.described.connect(self._show, Qt.ConnectionType.QueuedConnection)

    @Slot(str)
    def _show(self, sentence: str) -> None:
        self._window.toast.tell(sentence, "error")


def run(window: MainWindow) -> None:
    signal.signal(signal.SIGINT, lambda number, frame: window.close())
    keep_responsive(window)
    # Once the window is painted, so that neither the launch nor the first gallery waits for it.
    load_sql = partial(window.session.jobs.start, "", lambda _: sql.gallery, key="import sql")
    QTimer.singleShot(_PAINTED_MS, window, load_sql)
    QTimer.singleShot(_PAINTED_MS, window, window.session.rechecks.recall)
    others = QTimer(window, interval=_FOLLOW_MS)
    others.timeout.connect(window.session.gallery.follow_others)
    others.start()
    with telling_uncaught(_Uncaught(window).described.emit):
        application().exec()
    window.session.close()


def keep_responsive(window: MainWindow) -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Left to itself the collector may run on a worker, and destroy Qt objects there.
    gc.disable()
    gc.freeze()
    collector = QTimer(window, interval=_COLLECT_MS)
    collector.timeout.connect(_collect)
    collector.start()
    application().applicationStateChanged.connect(_collect_all)


def _collect() -> None:
    """Survivors are set aside once they are many, or a large case would make each run a pause."""
    if gc.get_count()[0] > gc.get_threshold()[0]:
        began = time.perf_counter()
        gc.collect()
        if time.perf_counter() - began > _LONGEST_COLLECTION:
            gc.freeze()


def _collect_all(state: Qt.ApplicationState) -> None:
    """What was set aside may have died since. Nobody feels the pause while they work elsewhere."""
    if state != Qt.ApplicationState.ApplicationActive:
        gc.unfreeze()
        gc.collect()
        gc.freeze()
