"""Time a large gallery beside one of 100: python -m tests.benchmarks.gallery_scale FOLDER [FACES]

The faces are small patches of noise and the templates six made-up kinds of 300 numbers, so this
says nothing about accuracy. FOLDER keeps the galleries for the next run.
"""

import os
import statistics
import sys
import time
from itertools import pairwise
from pathlib import Path

from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.curate import remove_people
from tests.support import crowd

ENCODERS = [crowd.encoder(f"kind-{number}", width=300) for number in range(6)]


def built(folder, faces):
    with Gallery.create(folder / str(faces)) as gallery:
        for start in range(gallery.state().faces, faces, 5000):
            crowd.add(gallery, range(start, min(start + 5000, faces)), ENCODERS)
        return gallery.folder


def timed(work, repeats=1):
    """The median, in milliseconds."""
    times = []
    for _ in range(repeats):
        begun = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - begun))
    return statistics.median(times)


def storage_times(folder):
    with Gallery.open(folder) as gallery:
        extra = gallery.state().faces

        def add_one():
            crowd.add(gallery, [extra], ENCODERS)
            gallery.cohort(ENCODERS)

        def remove_it():
            remove_people(gallery, [gallery.person_named(crowd.name_of(extra)).id])

        return {
            "first cohort, checksums included": timed(lambda: gallery.cohort(ENCODERS)),
            "repeated cohort": timed(lambda: gallery.cohort(ENCODERS), 99),
            "state": timed(gallery.state, 99),
            "filter": timed(lambda: gallery.matching("0042"), 3),
            "add one face, ready to search": timed(add_one),
            "erase one person": timed(remove_it),
        }


def window_times(window, folder):
    from PySide6.QtCore import QEventLoop, QTimer

    workspace, grid = window.workspace, window.view("gallery").people.grid

    def run_until(finished, each_tick=lambda: None):
        loop, timer, ticks = QEventLoop(), QTimer(interval=1), []

        def tick():
            ticks.append(time.perf_counter())
            loop.quit() if finished(len(ticks)) else each_tick()

        timer.timeout.connect(tick)
        timer.start()
        loop.exec()
        return ticks

    def open_to_thumbnails():
        workspace.adopt_gallery(None)
        run_until(lambda _: workspace.jobs.idle)
        begun = time.perf_counter()
        workspace.open_gallery(folder)
        run_until(lambda _: grid.in_sight and all(at in grid.tiles for at in grid.in_sight))
        return 1000 * (time.perf_counter() - begun)

    def scroll():
        bar = grid.verticalScrollBar()
        leap = bar.maximum() // 7 if bar.value() % 50 == 0 else 0
        bar.setValue((bar.value() + 37 + leap) % bar.maximum())

    opening = statistics.median(open_to_thumbnails() for _ in range(11))
    ticks = run_until(lambda count: count > 1000, scroll)
    gap = 1000 * max(later - earlier for earlier, later in pairwise(ticks))
    return {"open to a screen of thumbnails": opening, "longest gap while scrolling": gap}


def main(folder, faces=100_000):
    os.environ["ANALYST_APP_HOME"] = str(Path(folder) / "home")
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from analyst_app.ui import application
    from analyst_app.workflows import templates

    templates.stored_encoders = lambda toolkit: ENCODERS
    folders = [built(Path(folder), size) for size in (100, int(faces))]
    window = application.open_window()
    sys.setswitchinterval(application._SWITCH_SECONDS)
    window.resize(1366, 768)
    window.show_view("gallery")
    small, large = (storage_times(each) | window_times(window, each) for each in folders)
    window.close()
    print(f"{'milliseconds':36}{100:>10,}{int(faces):>10,}")
    for name in small:
        print(f"{name:36}{small[name]:10.2f}{large[name]:10.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
