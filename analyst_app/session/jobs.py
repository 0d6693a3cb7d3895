"""Background work: progress, cancelling, and results handed back to the event loop."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Protocol, TypeVar

from psygnal import Signal

from analyst_app.base.errors import describe
from analyst_app.base.progress import Cancelled, Progress

T = TypeVar("T")

_SAVING = "saving"


class EventLoop(Protocol):
    """The thread that owns the session."""

    def post(self, call: Callable[[], object]) -> None:
        """From any thread: have the loop make this call, later."""

    def can_call(self, callback: Callable[..., object]) -> bool:
        """False if its owner, such as a widget, was destroyed while the job ran."""


@dataclass(eq=False)
class Job:
    title: str
    key: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object] | None
    failed: Callable[[str], object] | None
    ended: Callable[[], object] | None = None
    status: tuple[str, int, int] = ("", 0, 0)
    """The latest (stage, done, total). The status bar polls it, so reporting costs nothing."""
    stopped: bool = False
    result: Any = None
    problem: str | None = None
    thread: threading.Thread | None = field(default=None, repr=False)

    @property
    def cancellable(self) -> bool:
        return self.key != _SAVING

    def report(self, stage: str, done: int, total: int) -> None:
        if self.stopped:
            raise Cancelled
        self.status = (stage, done, total)


class Jobs:
    """Jobs of one key run in turn; jobs of different keys run side by side."""

    changed = Signal()
    """A job began or ended."""
    problem = Signal(str)
    """A job that has no `failed` callback failed."""

    def __init__(self, loop: EventLoop) -> None:
        self._loop = loop
        self._jobs: list[Job] = []
        self._closed = False

    def start(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
        *,
        key: str,
        ended: Callable[[], object] | None = None,
    ) -> None:
        """Run `work`, replacing any job of this key. A job with no title is not shown.

        `done` gets the result and `failed` a sentence; neither is called once the job has been
        cancelled or replaced. `ended` is called last whatever happened, short of `close`.
        """
        self.cancel(key)
        self._add(Job(title, key, work, done, failed, ended))

    def save(
        self,
        title: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        """Run a write that must not be lost: in order, never cancelled, finished by `close`."""
        self._add(Job(title, _SAVING, work, done, failed))

    def relayed(self, callback: Callable[[], object]) -> Callable[[], None]:
        """For a worker to call while it runs. The loop makes the call, short of `close`."""
        return partial(self._loop.post, lambda: self._call(None if self._closed else callback))

    def cancel(self, key: str | None = None) -> None:
        """Stop the jobs of one key, or all that can be stopped."""
        for job in self._jobs:
            if job.cancellable and key in (None, job.key):
                job.stopped = True
        self.changed.emit()

    def running(self, key: str) -> bool:
        """Whether a job of this key is still expected to answer."""
        return any(job.key == key and not job.stopped for job in self._jobs)

    @property
    def idle(self) -> bool:
        return not self._jobs

    @property
    def shown(self) -> list[Job]:
        """The running jobs that have a title, oldest first."""
        return [job for job in self._jobs if job.title and job.thread]

    def after_current(self, action: Callable[[], object]) -> None:
        """Call `action` once the jobs that exist now have ended, to release what they use."""
        earlier = list(self._jobs)

        def check() -> None:
            if not any(job in self._jobs for job in earlier):
                self.changed.disconnect(check)
                action()

        self.changed.connect(check)
        check()

    def close(self) -> list[str]:
        """Cancel, finish the saves and join every thread. Gives the reasons of saves that failed.

        No job's callback runs afterwards.
        """
        self._closed = True
        self.cancel()
        for job in self._jobs:
            if job.thread:
                job.thread.join()
            else:
                self._run(job)
        unsaved = [job.problem for job in self._jobs if job.problem and not job.cancellable]
        self._jobs.clear()
        self.changed.emit()
        return unsaved

    def _add(self, job: Job) -> None:
        if not self._closed:
            self._jobs.append(job)
            self._advance(job.key)

    def _advance(self, key: str) -> None:
        job = next((job for job in self._jobs if job.key == key), None)
        if job and not job.thread:
            job.thread = threading.Thread(target=self._run, args=(job,), name=f"job-{key}")
            job.thread.start()
        self.changed.emit()

    def _run(self, job: Job) -> None:
        try:
            job.report("", 0, 0)
            job.result = job.work(job.report)
        except Cancelled:
            job.stopped = True
        except Exception as error:
            job.problem = describe(error)
        self._loop.post(partial(self._finish, job))

    def _finish(self, job: Job) -> None:
        if self._closed or job.thread is None:
            return
        job.thread.join()
        self._jobs.remove(job)
        self._advance(job.key)
        # A result may keep `job.report`. In a cycle it would be set aside, and never collected.
        result, job.result = job.result, None
        if not job.stopped and job.problem is None:
            self._call(job.done, result)
        elif not job.stopped:
            self._call(job.failed or self.problem.emit, job.problem)
        self._call(job.ended)

    def _call(self, callback: Callable[..., object] | None, *arguments: object) -> None:
        if callback and self._loop.can_call(callback):
            callback(*arguments)
