"""Drive the real window as an analyst would: mouse and key events go through the window."""

from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest

from analyst_app.ui.window import MainWindow

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


class Analyst:
    def __init__(self, qtbot):
        self.qtbot = qtbot
        self.window = MainWindow()
        self.workspace = self.window.workspace
        self.messages = []
        self.workspace.reported.connect(lambda message, level: self.messages.append(message))
        self.window.resize(1366, 768)
        with qtbot.waitExposed(self.window):
            self.window.show()
        self.window.activateWindow()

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
        return self.workspace.result.candidates[0].subject

    def wait(self):
        self.qtbot.wait(1)
        self.qtbot.waitUntil(lambda: self.workspace.jobs.idle, timeout=120_000)

    def open(self, gallery=None, photo=None, landmarks=None):
        if gallery:
            self.workspace.open_gallery(gallery)
        self.workspace.show_view("search")
        self.wait()
        if photo:
            self.workspace.open_probe(photo, landmarks)
            self.wait()

    def close(self):
        self.window.close()
        self.window.deleteLater()
        self.qtbot.wait(1)

    def keys(self, sequence):
        QTest.keySequence(self.window.windowHandle(), sequence)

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
        handle = self.window.windowHandle()
        QTest.wheelEvent(handle, QPointF(self._at(place)), QPoint(0, 120 * notches))

    def _at(self, place, widget=None):
        return (widget or self.canvas).mapTo(self.window, QPointF(place)).toPoint()
