"""Drive the real window as an analyst would: mouse and key events go through the window."""

import time

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent, QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from analyst_app.ui.shell.window import MainWindow
from analyst_app.ui.widgets.form import FormDialog

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Analyst:
    def __init__(self, window=None):
        self.window = window or MainWindow()
        self.session = self.window.session
        self.messages = []
        self.session.reported.connect(lambda message, level: self.messages.append(message))
        self.window.resize(1366, 768)
        self.window.show()
        assert QTest.qWaitForWindowExposed(self.window)
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)

    @property
    def probe(self):
        return self.window.view("search").probe

    @property
    def results(self):
        return self.window.view("search").results

    @property
    def canvas(self):
        return self.probe.canvas

    @property
    def first(self):
        return self.session.search.result.candidates[0].subject

    def pause(self, milliseconds=1):
        """Run the event loop, letting the workers have the interpreter meanwhile."""
        loop = QEventLoop()
        QTimer.singleShot(milliseconds, loop.quit)
        loop.exec()

    def until(self, condition):
        deadline = time.monotonic() + 120
        self.pause()
        while not condition():
            assert time.monotonic() < deadline
            self.pause(5)

    def wait(self):
        """Twice, because painting what a job gave may ask for another."""
        for _ in range(2):
            self.until(lambda: self.session.jobs.idle)

    def open(self, gallery=None, photo=None, landmarks=None):
        if gallery:
            self.session.gallery.open(gallery)
        self.session.show_view("search")
        self.wait()
        if photo:
            self.session.probe.open([photo], landmarks=landmarks)
            self.wait()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        self.pause()

    def keys(self, sequence):
        QTest.keySequence(self.window.windowHandle(), sequence)

    def do(self, sequence):
        """Press a shortcut once the window is at rest, and wait for what it starts."""
        self.wait()
        self.window.activateWindow()
        self.until(self.window.isActiveWindow)
        self.keys(sequence)
        self.wait()

    def answer(self, fields, wait=True):
        """Fill in the form that is open, and agree to it."""
        form = [each for each in self.window.findChildren(FormDialog) if each.isVisible()][-1]
        for name, text in fields.items():
            form.fields[name].selectAll()
            QTest.keyClicks(form.fields[name], text)
        form.agree.click()
        if wait:
            self.wait()
        return form

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(path) for path in paths])
        copy = Qt.DropAction.CopyAction
        self.window.dropEvent(QDropEvent(QPointF(300, 300), copy, data, LEFT, PLAIN))
        self.pause()

    def click(self, place, widget=None):
        QTest.mouseClick(self.window.windowHandle(), LEFT, PLAIN, self._at(place, widget), 1)

    def click_point(self, point):
        self.click(self.canvas.to_widget(point))

    def press(self, place):
        QTest.mousePress(self.window.windowHandle(), LEFT, PLAIN, self._at(place), 1)

    def move(self, place):
        QTest.mouseMove(self.window.windowHandle(), self._at(place))

    def release(self, place):
        QTest.mouseRelease(self.window.windowHandle(), LEFT, PLAIN, self._at(place))

    def drag(self, start, end):
        self.press(start)
        self.move((QPointF(start) + QPointF(end)) / 2)
        self.move(end)
        self.release(end)

    def wheel(self, place, notches):
        self.move(place)
        # Before Qt 6.12, QTest's own wheel event ignores the device scale.
        at, turn = QPointF(self._at(place)), QPoint(0, 120 * notches)
        held, phase = Qt.MouseButton.NoButton, Qt.ScrollPhase.NoScrollPhase
        on_screen = self.window.mapToGlobal(at)
        event = QWheelEvent(at, on_screen, QPoint(), turn, held, PLAIN, phase, False)
        QApplication.sendEvent(self.window.windowHandle(), event)

    def _at(self, place, widget=None):
        return (widget or self.canvas).mapTo(self.window, QPointF(place)).toPoint()
