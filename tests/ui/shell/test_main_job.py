"""Open a gallery, click two eyes, find the person."""

import os
import shutil
import signal
import subprocess
import sys
import time

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage

from analyst_app.ui.widgets import dialogs
from tests.support import drawn

DISPLAYS = ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY")
TARGET = (0, 255, 0)
needs_xvfb = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


def green_on_screen(canvas):
    """The middle of the green spot, in widget coordinates, read from what is painted."""
    image = canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    pixels = np.array(image.constBits()).reshape(image.height(), image.width(), 4).astype(int)
    green = (pixels[..., 1] - pixels[..., [0, 2]].max(axis=2) - 120).clip(0)
    rows, columns = np.indices(green.shape) + 0.5
    centre = (np.average(axis, weights=green) for axis in (columns, rows))
    return QPointF(*centre) / image.devicePixelRatio()


def test_two_clicks_on_a_zoomed_and_panned_photo_find_the_person(
    analyst, gallery, tmp_path, monkeypatch
):
    assert analyst.window.devicePixelRatioF() == float(os.environ.get("QT_SCALE_FACTOR", 1))
    pixels, marks = drawn.draw(2, 1)
    eyes = [tuple(round(value) for value in eye) for eye in (marks.left_eye, marks.right_eye)]
    for x, y in eyes:
        pixels[y, x] = TARGET
    Image.fromarray(pixels).save(tmp_path / "probe.png")
    monkeypatch.setattr(dialogs, "open_folder", lambda *_: gallery)
    monkeypatch.setattr(dialogs, "open_files", lambda *_: [tmp_path / "probe.png"])
    for keys in ("Ctrl+G", "Ctrl+O", "Ctrl+K"):
        analyst.keys(keys)
        analyst.wait()
    canvas = analyst.canvas
    assert canvas.points == () and analyst.session.search.result is None

    for eye in eyes:
        canvas.fit()
        analyst.wheel(canvas.to_widget(eye), 10)
        before = canvas.to_widget(eye)
        analyst.drag(before + QPointF(40, 60), before + QPointF(17, 101))
        assert canvas.viewport.zoom > 12
        assert canvas.to_widget(eye).y() == pytest.approx(before.y() + 41, abs=1)
        canvas.leaveEvent(None)  # Or the loupe would show a second green spot.
        analyst.click(green_on_screen(canvas))
    analyst.wait()

    (view,) = analyst.session.search.result.query.views
    assert view.landmarks.left_eye == pytest.approx(eyes[0], abs=0.06)
    assert view.landmarks.right_eye == pytest.approx(eyes[1], abs=0.06)
    assert view.placed_by == {"right_eye": "analyst", "left_eye": "analyst"}
    assert analyst.first == analyst.results.grid.model().index(0).data() == drawn.subject(2)


def test_the_clicked_pixel_is_exact_at_device_scale_two():
    name = test_two_clicks_on_a_zoomed_and_panned_photo_find_the_person.__name__
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    environment = {**os.environ, "QT_SCALE_FACTOR": "2"}
    done = subprocess.run(
        [*command, f"{__file__}::{name}"], env=environment, capture_output=True, text=True
    )
    assert "1 passed" in done.stdout, done.stdout


@pytest.fixture
def display():
    """The environment for a private X server."""
    server = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1366x768x24", "-nolisten", "tcp"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    )
    with server:
        inherited = {name: value for name, value in os.environ.items() if name not in DISPLAYS}
        yield {**inherited, "DISPLAY": f":{server.stdout.readline().strip()}"}
        server.terminate()


@needs_xvfb
@pytest.mark.in_folder
def test_the_real_window_opens_a_gallery_and_closes_cleanly(display, gallery, home):
    command = [sys.executable, "-m", "analyst_app", str(gallery)]
    with subprocess.Popen(command, env=display, stderr=subprocess.PIPE, text=True) as app:
        try:
            find = ["xdotool", "search", "--sync", "--onlyvisible", "--name", "Face Analyst$"]
            subprocess.run(find, env=display, check=True, timeout=120, capture_output=True)
            while not (home / "window.ini").exists() and app.poll() is None:
                time.sleep(0.05)
        finally:
            app.send_signal(signal.SIGINT)
        assert (app.wait(60), "Traceback" in app.stderr.read()) == (0, False)
    assert str(gallery) in (home / "window.ini").read_text()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_with_no_display_it_says_so():
    environment = {name: value for name, value in os.environ.items() if name not in DISPLAYS}
    command = [sys.executable, "-m", "analyst_app"]
    done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    assert done.returncode == 1
    assert "There is no display" in done.stderr
