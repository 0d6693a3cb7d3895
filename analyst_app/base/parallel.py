"""Spread work over the cores. numpy, OpenCV and onnxruntime release the GIL, so threads do."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cached_property
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from analyst_app.base.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 16)
_WORKER = "analyst-core"


class _BlasLimit:
    """Counts the jobs that want one BLAS thread, because the limit is the whole process's."""

    def __init__(self) -> None:
        self._lock, self._jobs, self._undo = threading.RLock(), 0, ExitStack()

    @cached_property
    def _libraries(self) -> ThreadpoolController:
        return ThreadpoolController()

    @contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._jobs:
                self._undo.enter_context(self._libraries.limit(limits=1, user_api="blas"))
            self._jobs += 1
        try:
            yield
        finally:
            with self._lock:
                self._jobs -= 1
                if not self._jobs:
                    self._undo.close()


one_blas_thread = _BlasLimit()
"""For the length of a block. BLAS's own threads spin while they wait, which makes a search ten
times as slow on a busy machine, and they would fight ours for the cores."""


def map_batches(
    work: Callable[[Sequence[T]], R],
    items: Sequence[T],
    stage: str = "",
    progress: Progress = silent,
    batch: int = 16,
) -> Iterator[R]:
    """`work` of each batch of items, in order, running only a few batches ahead of the reader."""
    batch = max(1, min(batch, -(-len(items) // CORES)))
    starts = range(0, len(items), batch)
    if len(starts) < 2 or threading.current_thread().name.startswith(_WORKER):
        for start in starts:
            yield work(items[start : start + batch])
        return
    running: deque[Future[R]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(CORES, _WORKER) as pool:
        try:
            for index, start in enumerate(starts):
                for ahead in starts[index + len(running) : index + 2 * CORES]:
                    running.append(pool.submit(work, items[ahead : ahead + batch]))
                progress(stage, start, len(items))
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
