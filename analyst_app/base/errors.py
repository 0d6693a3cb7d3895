"""Failures that a user is meant to read."""

import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from analyst_app.base.failure_log import failure_log, log_failure


class Refusal(Exception):
    """A request that cannot be met. The message is a plain sentence: what, and why."""


class ChoiceNeeded(Refusal):
    """The analyst has not said which face, frame or page is meant."""

    def __init__(self, message: str, *ways: str) -> None:
        super().__init__(message)
        self.ways = ways
        """What would settle it, such as "frame", for a front end to say how it takes that."""


class Unreachable(Refusal):
    """A server did not answer or let us in, which says nothing about what it holds."""


def describe(error: BaseException) -> str:
    """Any failure as a sentence for the window or the terminal. An unexpected one is logged."""
    if isinstance(error, Refusal):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror}."
    if isinstance(error, MemoryError):
        return "There is not enough memory for this job."
    try:
        log_failure(error)
    except OSError as unwritten:
        return f"Something unexpected went wrong, and could not be logged. {describe(unwritten)}"
    return f"Something unexpected went wrong. It is recorded in the failure log, {failure_log()}."


@contextmanager
def telling_uncaught(tell: Callable[[str], object]) -> Iterator[None]:
    """Describe errors that no caller can catch: those of slots, threads and finalisers.

    `tell` is called on the thread that failed.
    """
    hooks = sys.excepthook, threading.excepthook, sys.unraisablehook
    sys.excepthook = lambda kind, error, trace: tell(describe(error))
    threading.excepthook = lambda failed: tell(describe(failed.exc_value or failed.exc_type()))
    sys.unraisablehook = lambda failed: tell(describe(failed.exc_value or failed.exc_type()))
    try:
        yield
    finally:
        sys.excepthook, threading.excepthook, sys.unraisablehook = hooks
