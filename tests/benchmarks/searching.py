"""From a released marker to a filled grid in a large gallery, beside OpenCV's LBPH."""

import re
import statistics
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import cv2
import numpy as np
from PySide6.QtCore import QPointF

from analyst_app.evidence.sources import read_source
from analyst_app.recognition.alignment import aligned
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import command_cost, compare, home, listed, loaded, timed

_PROBES = ("lfw_probes", "cctv_probes")
_LBPH_FACES = 10_000
"""Its time is linear in the gallery, and 100,000 of its templates would take 6.5 GB."""


def _lbph():
    """Milliseconds a search, for each 1,000 faces."""
    crops = [aligned(each.face) for each in loaded("lfw_gallery_1000")]
    peer = cv2.face.LBPHFaceRecognizer.create()
    peer.train(crops * (_LBPH_FACES // len(crops)), np.arange(_LBPH_FACES))
    probe = aligned(loaded("lfw_probes", 1)[0].face)
    return timed(lambda: peer.predict(probe), 9) * 1000 / _LBPH_FACES


def _release_to_grid(analyst, entry):
    """The marker comes from far off, so that the search meets a shortlist it has not seen."""
    marks = entry.landmarks
    astray = type(marks)(marks.mouth, marks.left_eye)
    analyst.workspace.probe.open([entry.path], landmarks=astray)
    analyst.wait()
    canvas = analyst.canvas
    analyst.press(canvas.to_widget(marks.mouth))
    analyst.move(end := canvas.to_widget(marks.right_eye))
    analyst.pause(30)
    before, begun = analyst.workspace.result, time.perf_counter()
    analyst.release(end + QPointF())
    while analyst.workspace.result in (None, before):
        analyst.pause(2)
    analyst.results.repaint()
    taken = 1000 * (time.perf_counter() - begun)
    analyst.wait()
    return taken


def _in_the_window(gallery):
    """Median milliseconds for each kind of probe, and megabytes resident apart from files."""
    from tests.benchmarks.window import real_window

    with real_window() as analyst:
        analyst.open(gallery)
        times = [
            statistics.median(
                _release_to_grid(analyst, e) for e in read_source(listed(name))[:45:3]
            )
            for name in _PROBES
        ]
        resident = re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())
    return times, int(resident[1]) / 1024


def _measure(options, faces):
    with home(options.folder, True), ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        gallery = large_gallery(options.folder, faces)
        probe = read_source(listed("lfw_probes"))[0].path
        seconds = min(command_cost("search", gallery, probe, "--face", 1)[0] for _ in range(2))
        times, resident = fresh.submit(_in_the_window, gallery).result()
    print(f"{faces:,} faces: {resident:.0f} MB resident; the search command takes {seconds:.1f} s")
    return times


def search(options):
    theirs = 100 * _lbph()
    for name, ours in zip(_PROBES, _measure(options, 100_000), strict=True):
        compare(f"marker released to grid filled, {name}", ours, theirs, "target 15x")


def million(options):
    usual, large = _measure(options, 100_000), _measure(options, 1_000_000)
    for name, small, big in zip(_PROBES, usual, large, strict=True):
        print(f"{name} at 1,000,000: {big:.0f} ms, {big / small:.1f} times 100,000 (target 10)")
