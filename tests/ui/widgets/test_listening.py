import gc
import weakref

from psygnal import SignalInstance
from PySide6.QtCore import QObject
from shiboken6 import delete

from analyst_app.ui.widgets.listening import listen


class Listener(QObject):
    heard = 0

    def hear(self, *result):
        self.heard += 1

    def fail(self):
        raise ValueError


def test_a_listener_that_raises_is_reported_and_stops_no_other(qtbot):
    signal, listener = SignalInstance(), Listener()
    listen(listener.fail, signal)
    listen(listener.hear, signal)
    with qtbot.captureExceptions() as raised:
        signal.emit()
    assert (listener.heard, [kind for kind, *_ in raised]) == (1, [ValueError])


def test_a_destroyed_widget_is_neither_called_nor_kept(jobs, settle):
    signal, listener = SignalInstance(), Listener()
    listen(listener.hear, signal)
    jobs.start("Job", lambda progress: None, listener.hear, key="a")
    delete(listener)
    signal.emit()
    settle(jobs)
    assert listener.heard == 0
    held = weakref.ref(listener)
    del listener
    gc.collect()
    assert held() is None
