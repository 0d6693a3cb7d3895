"""Launch time, and event-loop gaps while the window works."""

import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import partial
from itertools import pairwise
from pathlib import Path

import cv2
from PIL import Image
from PySide6.QtCore import QPointF, QTimer

from analyst_app.evidence.lists.sources import read_source
from analyst_app.session.reopen import reopen_case
from analyst_app.storage.case import Case
from analyst_app.ui.shell import application
from analyst_app.workflows.evidence.taking_in.triage import triage
from analyst_app.workflows.gallery.enroll import enroll
from tests.benchmarks.measuring import home, listed
from tests.support import drawn
from tests.support import wall as walls
from tests.support.window import Analyst

_SHOWN = "from PySide6.QtCore import QTimer; import os; QTimer.singleShot(0, lambda: os._exit(0))"
_PEER = (
    "import cv2, PySide6.QtWidgets as w, pyqtgraph; app = w.QApplication([]); "
    f"window = w.QMainWindow(); window.show(); app.processEvents(); {_SHOWN}; app.exec()"
)
_OURS = f"""
from analyst_app.cli.main import main
from analyst_app.ui.shell import application
def run(window):
    application.application().processEvents(); {_SHOWN}; application.application().exec()
application.run = run
main([])
"""


@contextmanager
def real_window():
    """Set up as the command does it."""
    with closing(Analyst(window=application.open_window())) as analyst:
        application.keep_responsive(analyst.window)
        yield analyst


def launch(options):
    """To a painted window, beside a script that only imports and shows one."""
    times = {_OURS: [], _PEER: []}
    for _ in range(9):
        for script, taken in times.items():
            start = time.perf_counter()
            with home(options.folder, True):
                subprocess.run([sys.executable, "-c", script], check=True)
            taken.append(time.perf_counter() - start)
    ours, peer = (statistics.median(taken) for taken in times.values())
    print(f"launch: {ours:.2f} s against {peer:.2f} s, {ours / peer:.2f} times (target 1.5)")


def gaps(options):
    with (
        tempfile.TemporaryDirectory(dir=options.folder) as scratch,
        home(options.folder, True),
        real_window() as analyst,
    ):
        for name, activity in _activities(analyst, Path(scratch)).items():
            print(f"{name}: longest gap {longest_gap(analyst, activity):.0f} ms (target 50)")


def wall(options):
    """10,000 sightings, each a track of its own, which is the dearest way to have so many."""
    with tempfile.TemporaryDirectory(dir=options.folder) as scratch, home(options.folder, True):
        disk = walls.footage(Path(scratch) / "disk")
        for unknowns in (4000, 1):
            folder = Path(scratch) / f"case-{unknowns}"
            with closing(Case.create(folder)) as case:
                triage(case, [disk])
                walls.multiply(case, 10_000, unknowns)
            with real_window() as analyst:
                for name, activity in _on_the_wall(analyst, folder).items():
                    gap = longest_gap(analyst, activity, getattr(time, options.clock))
                    print(f"{unknowns:,} unknowns, {name}: longest gap {gap:.0f} ms (target 50)")


def _on_the_wall(analyst, folder):
    analyst.session.show_view("evidence")
    analyst.wait()
    tab = analyst.window.view("evidence").wall
    cards, panel = tab.cards, tab.side.one

    def scroll():
        cards.choose([len(cards.items) - 1])
        for bar in (cards.verticalScrollBar(), panel.frames.horizontalScrollBar()):
            yield from (bar.setValue(bar.maximum() * step // 30) for step in range(31))

    def choose():
        yield from (cards.choose([row % len(cards.items)]) for row in range(0, 4000, 199))
        yield cards.selectAll()
        yield cards.choose([len(cards.items) - 1])
        yield analyst.click(panel.chart.groove(0).center(), panel.chart)

    return {
        "open": lambda: [reopen_case(analyst.session, folder)],
        "scroll": scroll,
        "choose": choose,
        "dismiss": lambda: [tab.side.steps.dismiss.trigger()],
        "undo": lambda: [analyst.keys("Ctrl+Z")],
    }


def _activities(analyst, folder):
    """On a 24-megapixel photo, and then during an enrolment."""
    pixels, marks = drawn.draw(2, 1, (600, 400))
    Image.fromarray(cv2.resize(pixels, (6000, 4000))).save(folder / "large.jpg")
    marks = marks.moved(10, (4.5, 4.5))
    drawn.build_gallery(folder, 40).close()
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

    def enrol():
        yield analyst.session.jobs.start(
            "Enrolling",
            partial(enroll, analyst.session.gallery.current, entries),
            lambda result: None,
            key="enroll",
        )

    entries = read_source(listed("lfw_gallery_256"))
    return {
        "open and search": lambda: [
            analyst.session.probe.open([folder / "large.jpg"], landmarks=marks)
        ],
        "drag a marker": drag,
        "zoom": zoom,
        "adjust": lambda: (slider.setValue(value) for value in range(100, 130, 5)),
        "enrol 256 photos": enrol,
    }


def longest_gap(analyst, activity, clock=time.perf_counter):
    """Milliseconds. `activity` gives steps, and the event loop runs between them."""
    ticks = []
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(clock()))
    timer.start()
    analyst.pause(20)
    for _ in activity():
        analyst.pause(8)
    analyst.wait()
    analyst.pause(20)
    timer.stop()
    return 1000 * max(later - earlier for earlier, later in pairwise(ticks))
