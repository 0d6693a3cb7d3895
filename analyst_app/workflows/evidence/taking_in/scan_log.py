"""Writes what a scan finds to its case, a second's worth at a time."""

import time
from collections.abc import Callable

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Record, Scanned

_SECONDS = 1.0


class ScanLog:
    """A crash loses only what was not yet written, and the scan goes on from just before it."""

    def __init__(self, case: Case, written: Callable[[], object]) -> None:
        self._case, self._written = case, written
        self._waiting: list[Record] = []
        self._due = time.monotonic() + _SECONDS
        self._reached: dict[str, tuple[int, int] | None] = {}
        """Where each scan stood at its last entry, as far as this writer knows."""

    def begin(self, sha256: str, at: tuple[int, int]) -> None:
        self._reached[sha256] = at

    def add(self, said: Record) -> None:
        last = self._waiting[-1] if self._waiting else None
        if isinstance(said, Scanned) and isinstance(last, Scanned) and last.exhibit == said.exhibit:
            self._waiting[-1] = _joined(last, said)
        else:
            self._waiting.append(said)
        if time.monotonic() >= self._due:
            self.write()

    def write(self) -> None:
        said, self._waiting = self._waiting, []
        if said:
            started = time.monotonic()
            self._case.decide(lambda history: self._unless_overtaken(history, said))
            self._reached.update(
                (it.exhibit, it.resume_at) for it in said if isinstance(it, Scanned)
            )
            self._written()
            # In a large case a write takes longer, and must stay a small share of the work.
            self._due = time.monotonic() + max(_SECONDS, 10 * (time.monotonic() - started))

    def _unless_overtaken(self, history: History, said: list[Record]) -> list[Record]:
        """Two programs that scanned one exhibit would log every face twice."""
        for sha256 in {each.exhibit for each in said if isinstance(each, Scanned)}:
            state = history.exhibits.get(sha256)
            if state and (state.scanned or (state.resume_at or (0, 0)) != self._reached[sha256]):
                raise Refusal(f"{state.label} is being scanned by another program.")
        return said


def _joined(earlier: Scanned, later: Scanned) -> Scanned:
    return Scanned(
        later.exhibit,
        (*earlier.tracks, *later.tracks),
        (*earlier.problems, *later.problems),
        later.resume_at,
        max(earlier.seconds, later.seconds),
        earlier.damaged + later.damaged,
    )
