"""How long jobs report, and how they are stopped."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

T = TypeVar("T")

Progress = Callable[[str, int, int], None]
"""Called with (stage, done, total); total is 0 when unknown. It raises `Cancelled` to stop."""


class Cancelled(Exception):
    """The user stopped the job, or a newer one replaced it."""


def silent(stage: str, done: int, total: int) -> None:
    """The `Progress` of a caller that does not watch."""


def tracked(items: Sequence[T], stage: str, progress: Progress) -> Iterator[T]:
    """Iterate, reporting before each item."""
    for done, item in enumerate(items):
        progress(stage, done, len(items))
        yield item
