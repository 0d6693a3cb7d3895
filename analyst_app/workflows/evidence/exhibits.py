"""What the analyst states about exhibits: their camera, their clock, and that one is withdrawn."""

import re
from collections.abc import Iterator, Sequence
from datetime import datetime

from analyst_app.base.errors import Refusal
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.workflows.case.joining import checked

_OFFSET = re.compile(r"([-+−]?)\s*(?:(\d{1,5})\s*d(?:ays?)?,?\s*)?(\d{1,6}):([0-5]\d):([0-5]\d)")


def parse_clock_offset(text: str) -> float:
    """Seconds, from +1:00:00 or -2 days, 0:00:30. Two fields could be hours or minutes."""
    if text.strip() in ("", "0"):
        return 0
    if found := _OFFSET.fullmatch(text.strip().lower()):
        days, hours, minutes, seconds = (int(part or 0) for part in found.groups()[1:])
        total = ((days * 24 + hours) * 60 + minutes) * 60 + seconds
        if total <= records.LARGEST_CLOCK_OFFSET:
            return total if found[1] in ("", "+") else -total
    raise Refusal(
        f"“{text}” is not a clock offset. Write hours:minutes:seconds, such as +1:00:00 for a "
        "clock that is an hour slow, or -0:02:30 for one that is fast."
    )


def parse_clock_start(text: str) -> str:
    """As ISO 8601, or empty for none. Any other order of day and month could be misread."""
    if not text.strip():
        return ""
    try:
        return datetime.strptime(" ".join(text.split()), "%Y-%m-%d %H:%M:%S").isoformat()
    except ValueError:
        raise Refusal(
            f"“{text}” is not a clock reading. Write it as in 2026-03-14 21:05:30."
        ) from None


def describe(
    case: Case,
    exhibits: Sequence[str],
    *,
    camera: str | None = None,
    clock_offset: float | None = None,
    clock_start: datetime | str | None = None,
) -> None:
    """Exhibits are given by hash. What is not given stays as it was; an empty text clears it."""
    start = clock_start.isoformat() if isinstance(clock_start, datetime) else clock_start
    case.append(records.Described(tuple(exhibits), camera and camera.strip(), clock_offset, start))


def withdraw(case: Case, exhibit: str, reason: str) -> None:
    """It stays in the log and the bundle. Its faces, and all that rests on them, stop counting."""
    if not reason.strip():
        raise Refusal("Say why the exhibit is withdrawn.")

    def step(history: History) -> Iterator[records.Record]:
        inside = [it for it in with_contents(history, exhibit)[1:] if it not in history.withdrawn]
        return (records.Withdrawn(each, reason.strip()) for each in (exhibit, *inside))

    case.decide(step)


def reinstate(case: Case, exhibit: str) -> None:
    """With the videos that were withdrawn with it. A lead that returns is brought into sight."""

    def step(history: History) -> tuple[records.Record, ...]:
        states = history.exhibits
        said: list[records.Record] = [
            records.Reinstated(each)
            for each in with_contents(history, exhibit)
            if states[each].withdrawn == states[exhibit].withdrawn
        ]
        after = history.after(*said)
        dismissed = (each.number for each in after.sorting.unknowns.values() if each.dismissed)
        if hidden := tuple(filter(after.has_lead, dismissed)):
            said.append(records.Dismissed(hidden, dismissed=False))
        return checked(history, *said)

    case.decide(step)


def with_contents(history: History, exhibit: str) -> tuple[str, ...]:
    """An exhibit, and then the videos that were unpacked from it."""
    inside = (sha256 for sha256, it in history.exhibits.items() if it.file.packed_in == exhibit)
    return exhibit, *inside
