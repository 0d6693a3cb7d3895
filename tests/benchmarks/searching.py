"""From a released marker to a filled grid in a large gallery, beside OpenCV's LBPH."""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.alignment import aligned
from analyst_app.faces.face import Landmarks
from analyst_app.storage.gallery import Condition
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import (
    STAND_IN,
    TEST_NETWORK,
    command_cost,
    compare,
    home,
    listed,
    loaded,
    timed,
)
from tests.benchmarks.window import real_window

PROBES = ("lfw_probes", "cctv_probes")
FILTER = ("Sex=male", "Born<1990-01-01")
_LBPH_FACES = 10_000
"""Its time is linear in the gallery, and 100,000 of its templates would take 6.5 GB."""


def _lbph():
    """Milliseconds a search, for each 1,000 faces."""
    crops = [aligned(each.face) for each in loaded("lfw_gallery_1000")]
    peer = cv2.face.LBPHFaceRecognizer.create()
    peer.train(crops * (_LBPH_FACES // len(crops)), np.arange(_LBPH_FACES))
    probe = aligned(loaded("lfw_probes", 1)[0].face)
    return timed(lambda: peer.predict(probe), 9) * 1000 / _LBPH_FACES


def _drag_eye(analyst, start, end):
    """Milliseconds from letting go until the candidates are painted, and from then to By chance."""
    canvas, session, loop = analyst.canvas, analyst.session, QEventLoop()
    analyst.press(canvas.to_widget(start))
    analyst.move(canvas.to_widget(end))
    analyst.pause(30)

    def arrived():
        if session.search.result:
            loop.quit()

    session.candidates.changed.connect(arrived)
    begun = time.perf_counter()
    analyst.release(canvas.to_widget(end))
    loop.exec()
    QApplication.processEvents()
    painted = time.perf_counter()
    session.candidates.changed.disconnect(arrived)
    analyst.until(lambda: not session.search.result.checking)
    checked = time.perf_counter()
    analyst.wait()
    return 1000 * (painted - begun), 1000 * (checked - painted)


def _place_and_correct(analyst, entry):
    """First from far off, so that the whole shortlist is new; then by a tenth of the face."""
    marks = entry.landmarks
    analyst.session.probe.open([entry.path], landmarks=Landmarks(marks.mouth, marks.left_eye))
    analyst.wait()
    x, y = marks.right_eye
    near = (x, y + 0.1 * marks.size)
    return _drag_eye(analyst, marks.mouth, near), _drag_eye(analyst, near, (x, y))


def in_the_window(gallery, step=3, conditions=FILTER, without_network=False):
    """Each kind of search's median `_drag_eye`, and megabytes resident apart from files."""
    with real_window() as analyst:
        analyst.open(gallery)
        times = {}
        for probes, where in product(PROBES, ((), conditions)):
            analyst.session.probe.reset()
            analyst.session.search.set_options(
                where=tuple(map(Condition.parse, where)), without_network=without_network
            )
            entries = read_source(listed(probes))[:45:step]
            pairs = [_place_and_correct(analyst, each) for each in entries]
            name = f"{probes}, filtered" if where else probes
            times[f"{name}, placed"], times[f"{name}, corrected"] = np.median(pairs, axis=0)
        resident = re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())
    return times, int(resident[1]) / 1024


def _measure(options, faces, network=TEST_NETWORK):
    with home(options.folder, True, network), ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        gallery = large_gallery(options.folder, faces)
        probe = read_source(listed("lfw_probes"))[0].path
        seconds, filtered = (
            min(command_cost("search", gallery, probe, "--face", 1, *words)[0] for _ in range(2))
            for words in ((), [f"--where={each}" for each in FILTER])
        )
        times, resident = fresh.submit(in_the_window, gallery).result()
    print(f"{faces:,} faces: {resident:.0f} MB resident")
    print(f"The search command takes {seconds:.1f} s, or {filtered:.1f} s with a filter")
    return times


def search(options):
    theirs = options.faces / 1000 * _lbph()
    for network in (TEST_NETWORK, STAND_IN):
        print(f"With the {network}:")
        for name, (ours, later) in _measure(options, options.faces, network).items():
            compare(f"marker released to grid filled, {name}", ours, theirs, "target 10x")
            print(f"    By chance and `gabor` follow {later:.0f} ms later")


def million(options):
    usual, large = _measure(options, 100_000), _measure(options, 1_000_000)
    for name, (big, _) in large.items():
        times = big / usual[name][0]
        print(f"{name} at 1,000,000: {big:.0f} ms, {times:.1f} times 100,000 (target 10)")
