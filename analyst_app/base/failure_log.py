"""Where in the code unexpected errors happened.

Erasing a person does not reach this log, so it holds nothing that the program was working on: no
messages, notes or variables, and modules in place of the paths of their files.
"""

import platform
import threading
import traceback
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from analyst_app import __version__
from analyst_app.base.access import create_private
from analyst_app.base.locations import home

MAX_BYTES = 250_000
_MAX_CALLS = 100
"""Of one error, so that a runaway recursion does not push out every other failure."""
_GAP = "\n\n"
_writing = threading.RLock()


def failure_log() -> Path:
    """It exists only once something has failed."""
    return home() / "failures.log"


def log_failure(error: BaseException) -> None:
    """Put its trace first. A failure that repeats stands once, with its latest time."""
    heading = (
        f"{datetime.now(UTC):%Y-%m-%d %H:%M:%S} UTC, Face Analyst {__version__}, "
        f"Python {platform.python_version()}, {platform.system()} {platform.machine()}"
    )
    trace = "\n".join(_trace(error, "", set()))
    path = failure_log()
    with _writing:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with suppress(FileExistsError):
            create_private(path)
        earlier = path.read_text("ascii", "ignore").split(_GAP)
        others = [entry for entry in earlier if entry.partition("\n")[2] != trace]
        text = _GAP.join([f"{heading}\n{trace}", *others])
        path.write_bytes(text.encode("ascii", "replace")[:MAX_BYTES])


def _trace(error: BaseException, relation: str, seen: set[int]) -> Iterator[str]:
    """The error's type and calls, the innermost last, and then the errors behind it."""
    if id(error) in seen:
        return
    seen.add(id(error))
    yield f"{relation}{type(error).__module__}.{type(error).__name__}"
    for frame, line in list(traceback.walk_tb(error.__traceback__))[-_MAX_CALLS:]:
        yield f"  {frame.f_globals.get('__name__')}, line {line}, in {frame.f_code.co_qualname}"
    if isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            yield from _trace(member, "including ", seen)
    if cause := error.__cause__ or error.__context__:
        yield from _trace(cause, "after ", seen)
