"""A case's evidence files, as its log leaves them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from analyst_app.base.wording import counted
from analyst_app.storage.case import records
from analyst_app.storage.case.records import Record
from analyst_app.storage.stored import StoredOrigin


@dataclass(frozen=True)
class ExhibitState:
    number: int
    """From 1."""
    file: records.Exhibit
    camera: str
    clock_offset: float
    clock_start: str = ""
    withdrawn: str | None = None
    """The reason."""
    resume_at: tuple[int, int] | None = None
    """Where a scan that is owed goes on."""
    scanned: bool = False
    faces: int = 0
    """The tracks that the scan has found."""
    seconds: float = 0
    """The length of the footage, as far as it was scanned."""
    problems: tuple[str, ...] = ()
    damaged: int = 0
    """Frames that could not be decoded."""

    @property
    def owes_a_scan(self) -> bool:
        return self.resume_at is not None and self.withdrawn is None

    @property
    def faults(self) -> list[str]:
        lost = f"{counted(self.damaged, 'frame')} could not be decoded."
        return [*self.problems, *([lost] if self.damaged else [])]

    @property
    def label(self) -> str:
        return f"Exhibit {self.number}, {self.file.name}"

    def true_time(self, origin: StoredOrigin, seconds: float | None = None) -> datetime | None:
        """When a picture was taken, or the moment `seconds` into the same footage."""
        seconds = (origin.seconds or 0) if seconds is None else seconds
        if self.clock_start:
            clock, since = self.clock_start, seconds
        elif origin.recorded_at:
            clock, since = origin.recorded_at, seconds - (origin.seconds or 0)
        else:
            return None
        try:
            return datetime.fromisoformat(clock) + timedelta(seconds=since + self.clock_offset)
        except (OverflowError, ValueError):
            return None


def exhibits_in(said: Iterable[Record]) -> dict[str, ExhibitState]:
    """By hash. A gallery photo is no exhibit, unless it is used as evidence too."""
    files: dict[str, records.Exhibit] = {}
    states: dict[str, ExhibitState] = {}

    def state(sha256: str) -> ExhibitState:
        if sha256 not in states:
            file = files[sha256]
            states[sha256] = ExhibitState(len(states) + 1, file, file.camera, file.clock_offset)
        return states[sha256]

    for record in said:
        match record:
            case records.Exhibit(sha256=sha256, role=role) if sha256 not in files:
                files[sha256] = record
                if role != "gallery photo":
                    states[sha256] = replace(state(sha256), resume_at=_START.get(role))
            case records.PointsPlaced(view):
                state(view.source.origin.sha256)
            case records.Search(views) | records.OneToOne(views):
                for view in views:
                    state(view.source.origin.sha256)
            case records.Scanned(sha256, tracks, problems, resume_at, seconds, damaged):
                before = state(sha256)
                states[sha256] = replace(
                    before,
                    resume_at=resume_at,
                    scanned=resume_at is None,
                    faces=before.faces + len(tracks),
                    seconds=max(seconds, before.seconds),
                    problems=(*before.problems, *problems),
                    damaged=before.damaged + damaged,
                )
            case records.Described():
                for sha256 in record.exhibits:
                    states[sha256] = _described(state(sha256), record)
            case records.Withdrawn(sha256, reason):
                states[sha256] = replace(state(sha256), withdrawn=reason)
            case records.Reinstated(sha256):
                states[sha256] = replace(state(sha256), withdrawn=None)
    return states


_START = {"footage": (0, 0)}


def _described(state: ExhibitState, said: records.Described) -> ExhibitState:
    return replace(
        state,
        camera=state.camera if said.camera is None else said.camera,
        clock_offset=state.clock_offset if said.clock_offset is None else said.clock_offset,
        clock_start=state.clock_start if said.clock_start is None else said.clock_start,
    )
