"""Spread work over the cores. numpy, OpenCV and onnxruntime release the GIL, so threads do."""

import ctypes
import os
import platform
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from functools import cached_property
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from analyst_app.base.progress import Progress, silent

T = TypeVar("T")
R = TypeVar("R")

CORES = min(os.cpu_count() or 1, 16)
_WORKER = "analyst-core"
_M_ARENA_MAX, _HEAPS = -8, 2


def share_heaps() -> None:
    """Before there are many threads. glibc would give each a heap, and keep what is freed there.

    Every job has new threads, so each heap would come to hold the largest search's matrices.
    """
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, _HEAPS)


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
    batches = (items[start : start + batch] for start in starts)
    if len(starts) < 2 or threading.current_thread().name.startswith(_WORKER):
        yield from map(work, batches)
        return
    with closing(map_ahead(work, batches)) as results:
        for start in starts:
            progress(stage, start, len(items))
            yield next(results)


def map_ahead(
    work: Callable[[T], R], items: Iterable[T], ahead: int = 2 * CORES
) -> Generator[R, None, None]:
    """`work` of each item, in order. Items are drawn on this thread, only a few ahead."""
    running: deque[Future[R]] = deque()
    with one_blas_thread(), ThreadPoolExecutor(CORES, _WORKER) as pool:
        try:
            for item in items:
                running.append(pool.submit(work, item))
                if len(running) >= ahead:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)
