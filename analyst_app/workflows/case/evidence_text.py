"""The entries about exhibits and unknowns, in plain words."""

from datetime import timedelta

from analyst_app.base.wording import counted
from analyst_app.storage.case import records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.unknowns import unknown_label

_MOST_NAMED = 12


def clock_offset(seconds: float) -> str:
    """As +1:00:00, or -2 days, 0:00:30."""
    return f"{'-' if seconds < 0 else '+'}{timedelta(seconds=round(abs(seconds)))}"


def summary(history: History, said: records.Record) -> str:
    match said:
        case records.Intake(sources, begun):
            return f"{'Begun' if begun else 'Ended'}: {_some(list(sources))}"
        case records.Rejected(_, reason):
            return reason
        case records.Described():
            return _described(history, said)
        case records.Withdrawn(sha256, reason):
            return f"{history.exhibits[sha256].label}: “{reason}”"
        case records.Reinstated(sha256):
            return history.exhibits[sha256].label
        case records.Scanned(sha256, tracks, problems, resume_at):
            exhibit = history.exhibits[sha256]
            found = (
                counted(len(tracks), "new face")
                if resume_at
                else f"finished, with {counted(exhibit.faces, 'face')} in all"
            )
            return " ".join((f"{exhibit.label}: {found}.", *problems))
        case records.Sought(who, _, closest):
            return f"{who}: {counted(len(closest), 'track')} listed"
        case records.Undone(entry):
            return f"Entry {entry}. {step(history.entry(entry).record)}"
        case _:
            return step(said)


def step(said: records.Record) -> str:
    """What was done to the unknowns."""
    match said:
        case records.Named(unknown, name):
            return f"{unknown_label(unknown)} {f'named “{name}”' if name else 'left unnamed'}"
        case records.Dismissed(unknowns, dismissed, reason):
            done = "dismissed" if dismissed else "brought back"
            why = f": “{reason}”" if reason else ""
            return f"{_some([unknown_label(each) for each in unknowns])} {done}{why}"
        case records.Regrouped(kind, moves):
            faces = counted(sum(len(move.tracks) for move in moves), "track")
            whom = _some([unknown_label(move.to) for move in moves])
            return _STEPS[kind].format(faces=faces, whom=whom)
    raise ValueError(f"{type(said).__name__} is no step")


_STEPS = {
    "proposed": "The program put {faces} in {whom}",
    "merged": "{faces} merged into {whom}",
    "split": "{faces} split off to {whom}",
    "added": "A face added to {whom}",
}


def _described(history: History, said: records.Described) -> str:
    parts = (
        said.camera is not None and f"camera “{said.camera}”",
        said.clock_start is not None and f"clock at the start {said.clock_start or 'not stated'}",
        said.clock_offset is not None and f"clock offset {clock_offset(said.clock_offset)}",
    )
    exhibits = _some([f"Exhibit {history.exhibits[each].number}" for each in said.exhibits])
    return f"{exhibits}: {', '.join(part for part in parts if isinstance(part, str))}"


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED:,} more" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
