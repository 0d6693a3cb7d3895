"""Launch time and event-loop gaps: python -m tests.benchmarks.window_speed

Needs a display; `xvfb-run -a` will do. Times are the GUI thread's CPU and the wall clock.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import cv2
from PIL import Image
from PySide6.QtCore import QPointF, QTimer

from tests.support import drawn

_SHOWN = "from PySide6.QtCore import QTimer; import os; QTimer.singleShot(0, lambda: os._exit(0))"
_PEER = (
    "import cv2, PySide6.QtWidgets as w, pyqtgraph; app = w.QApplication([]); "
    f"window = w.QMainWindow(); window.show(); app.processEvents(); {_SHOWN}; app.exec()"
)
_OURS = f"""
from analyst_app.cli.main import main
from analyst_app.ui import application
def run(window):
    application.application().processEvents(); {_SHOWN}; application.application().exec()
application.run = run
main([])
"""


def launch(rounds=7):
    """Median seconds to a painted window: (ours, a script that only imports and shows)."""
    times = {_OURS: [], _PEER: []}
    for _ in range(rounds):
        for script, taken in times.items():
            start = time.perf_counter()
            subprocess.run([sys.executable, "-c", script], check=True)
            taken.append(time.perf_counter() - start)
    return tuple(statistics.median(taken) for taken in times.values())


def gaps(folder):
    """The longest event-loop gap in each activity on a 24-megapixel photo: (wall, CPU) seconds."""
    from analyst_app.ui import application
    from tests.support.window import Analyst

    pixels, marks = drawn.draw(2, 1, (600, 400))
    Image.fromarray(cv2.resize(pixels, (6000, 4000))).save(folder / "large.jpg")
    marks = marks.moved(10, (4.5, 4.5))
    drawn.build_gallery(folder, 40).close()
    analyst = Analyst(window=application.open_window())
    application.keep_responsive(analyst.window)
    analyst.open(folder / "gallery")
    canvas, slider = analyst.canvas, analyst.probe.card.adjust.sliders["gamma"]

    def drag():
        start = canvas.to_widget(canvas.points[0])
        analyst.press(start)
        for step in range(60):
            yield analyst.move(start + QPointF(step % 7, step % 5))
        analyst.release(start + QPointF(2, 1))

    def zoom():
        for notches in (*[1] * 12, *[-1] * 12):
            yield analyst.wheel(canvas.to_widget(marks.right_eye), notches)

    activities = {
        "open and search": lambda: [analyst.workspace.open_probe(folder / "large.jpg", marks)],
        "drag a marker": drag,
        "zoom": zoom,
        "adjust": lambda: (slider.setValue(value) for value in range(100, 130, 5)),
    }
    found = {name: _longest_gap(analyst, activity) for name, activity in activities.items()}
    analyst.close()
    return found


def _longest_gap(analyst, activity):
    ticks = []
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append((time.perf_counter(), time.thread_time())))
    timer.start()
    analyst.pause(20)
    for _ in activity():
        analyst.pause(8)
    analyst.wait()
    analyst.pause(20)
    timer.stop()
    return tuple(max(b - a for a, b in pairwise(clock)) for clock in zip(*ticks, strict=True))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["ANALYST_APP_HOME"] = scratch
        ours, peer = launch()
        print(f"launch: {ours:.2f} s against {peer:.2f} s, {ours / peer:.2f}x (target 1.5x)")
        for name, (wall, cpu) in gaps(Path(scratch)).items():
            print(f"{name}: longest gap {wall * 1000:.0f} ms, CPU {cpu * 1000:.0f} ms (target 50)")
