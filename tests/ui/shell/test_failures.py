import subprocess
import sys
from pathlib import Path

from PySide6.QtGui import QDesktopServices

from analyst_app.base.errors import describe
from analyst_app.base.failure_log import failure_log

# In a process of its own, since pytest takes over the hooks that the window relies on.
FAILING_WINDOW = """
import threading
from PySide6.QtCore import QTimer
from analyst_app.ui.shell import application

def in_a_slot(): raise KeyError("Okafor")
def in_a_thread(): raise KeyError("Okafor")
def in_a_job(progress): raise KeyError("Okafor")

window = application.open_window()
faults = [
    in_a_slot,
    threading.Thread(target=in_a_thread).start,
    lambda: window.session.jobs.start("Failing", in_a_job, key="failing"),
]

def read_the_message():
    if window.toast.isVisible():
        print(window.toast.text())
        window.toast.say("")
        QTimer.singleShot(0, faults.pop() if faults else window.close)

QTimer(window, interval=5, timeout=read_the_message).start()
QTimer.singleShot(0, faults.pop())
application.run(window)
"""


def test_a_job_a_thread_and_a_slot_each_fail_with_a_sentence_and_a_trace():
    command = [sys.executable, "-c", FAILING_WINDOW]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120)
    log = failure_log().read_text()
    assert done.stdout.splitlines() == [describe(KeyError())] * 3
    assert all(f"in_a_{place}" in log for place in ("slot", "thread", "job"))
    assert "Okafor" not in log + done.stderr


def test_help_opens_the_log_or_says_why_not(analyst, monkeypatch):
    opened = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: opened.append(url.toLocalFile()))
    analyst.keys("Shift+F1")
    assert not opened and "log is empty" in analyst.window.toast.text()
    describe(KeyError())
    analyst.keys("Shift+F1")
    assert list(map(Path, opened)) == [failure_log()]
    assert str(failure_log()) in analyst.window.toast.text()  # The stand-in opened nothing.
