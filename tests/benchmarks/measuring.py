"""What the benchmarks share: timing, printing, and the reference lists."""

import os
import statistics
import subprocess
import sys
import time
from contextlib import contextmanager
from unittest import mock

from analyst_app.evidence.lists.sources import read_source
from analyst_app.workflows import network_setup
from analyst_app.workflows.training.labelled import load_faces
from tests.benchmarks.stand_in import stand_in
from tests.conftest import SHARED
from tests.support.onnx_files import install_untried

TEST_NETWORK, STAND_IN = "test network", "stand-in"

# From a small process of its own, because a child's peak memory starts at its parent's.
_MEASURE = """
import resource, subprocess, sys, time
begun = time.perf_counter()
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(time.perf_counter() - begun, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)
"""


def listed(name):
    return SHARED / "faces" / f"{name}.csv"


def loaded(name, most=None):
    return load_faces(read_source(listed(name))[:most])


def timed(work, repeats=1):
    """The median wall time, in milliseconds."""
    times = []
    for _ in range(repeats):
        begun = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - begun))
    return statistics.median(times)


def command_cost(*arguments):
    """Wall seconds and peak megabytes of one `analyst-app` command, start-up included."""
    command = [sys.executable, "-m", "analyst_app", *map(str, arguments)]
    printed = subprocess.check_output([sys.executable, "-c", _MEASURE, *command])
    return tuple(map(float, printed.split()))


def compare(work, ours, theirs, target, unit="ms"):
    """Print two times, and how many times as fast ours is."""
    print(f"{work}: {ours:,.1f} {unit} against {theirs:,.1f}, {theirs / ours:.2f}x ({target})")


def growth(work, usual, tenfold):
    """Print `command_cost` at a usual size and at ten times that."""
    (seconds, peak), (more_seconds, more_peak) = usual, tenfold
    print(
        f"{work}: {seconds:.1f} s and {peak:.0f} MB; ten times the job, {more_seconds:.1f} s "
        f"({more_seconds / seconds:.1f}x) and {more_peak:.0f} MB ({more_peak / peak:.1f}x)"
    )


@contextmanager
def home(folder, networks, embedding=TEST_NETWORK):
    """A settings folder with YuNet and an embedding network, or with neither."""
    place = folder / f"home-{embedding if networks else 'bare'}"
    with mock.patch.dict(os.environ, ANALYST_APP_HOME=str(place)):
        if networks:
            network_setup.add(SHARED / "models" / "face_detection_yunet_2023mar.onnx")
            if embedding == STAND_IN:
                install_untried("stand-in.onnx", stand_in(), "sface")
            else:
                content = (SHARED / "models" / "mobilefacenet.onnx").read_bytes()
                install_untried("mobilefacenet.onnx", content, "imagenet")
        yield
