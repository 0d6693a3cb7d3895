import platform
import subprocess
import sys

import pytest

_TWELVE_THREADS = """
import ctypes, threading
from analyst_app.base.parallel import share_heaps
share_heaps()
together = threading.Barrier(12)
threads = [threading.Thread(target=lambda: (bytes(9999), together.wait())) for _ in range(12)]
for step in (threading.Thread.start, threading.Thread.join):
    list(map(step, threads))
ctypes.CDLL(None).malloc_stats()
"""


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc has a heap a thread")
def test_many_threads_share_two_heaps():
    run = subprocess.run([sys.executable, "-c", _TWELVE_THREADS], capture_output=True, check=True)
    assert 1 <= run.stderr.count(b"Arena ") <= 2
