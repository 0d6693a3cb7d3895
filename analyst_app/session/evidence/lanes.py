"""Where each track lies on the case's timeline, which has a lane for each camera."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from analyst_app.base.wording import counted
from analyst_app.evidence.picture import clock
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import StoredTrack
from analyst_app.workflows.evidence.whereabouts import began

_STILL_SECONDS = 5
"""The room of a still, among files that are laid end to end."""
_FINEST = 1 / 200
"""Bars that are closer than this share of a lane are drawn as one."""

Span = tuple[float, float]


@dataclass(eq=False)
class Lane:
    """Lanes with a clock share one axis. In the others, the files follow each other."""

    camera: str
    clocked: bool
    files: dict[str, float] = field(default_factory=dict)
    """Where each exhibit starts, in seconds."""
    seconds: float = 0
    title: str = ""
    ends: tuple[str, str] = ("", "")


@dataclass(frozen=True, eq=False, slots=True)
class Stay:
    """A track with its place in a lane, from 0 to 1."""

    number: int
    track: StoredTrack
    lane: Lane
    start: float
    end: float


def stays_in(history: History) -> dict[int, Stay]:
    """By track number, in the order of time where that is known, and then of the exhibits."""
    sorting = history.sorting
    tracks = {number: sorting.tracks[number] for number in sorting.distinct(sorting.owners)}
    times = {number: began(history, track) for number, track in tracks.items()}
    first, last = _clock_range(history, (tracks[n] for n, time in times.items() if time))
    lanes: dict[object, Lane] = {}
    placed = []
    for number in sorted(tracks, key=lambda n: history.exhibits[tracks[n].origin.sha256].number):
        track, time = tracks[number], times[number]
        origin, exhibit = track.origin, history.exhibits[track.origin.sha256]
        camera = ", ".join(filter(None, (exhibit.camera, _stream(origin.stream))))
        lane = lanes.setdefault((camera, bool(time)), Lane(camera, bool(time)))
        if origin.sha256 not in lane.files:
            lane.files[origin.sha256] = lane.seconds
            lane.seconds += _length(exhibit, track)
        start, end = (track.sightings[at].seconds for at in (0, -1))
        within = _STILL_SECONDS / 2 if start is None else start
        at = (time - first).total_seconds() if time else lane.files[origin.sha256] + within
        placed.append((not time, at, number, lane, (end or 0) - (start or 0)))
    for lane in lanes.values():
        _describe(lane, history, first, last)
    return {
        number: Stay(number, tracks[number], lane, _share(at, lane), _share(at + lasts, lane))
        for _, at, number, lane, lasts in sorted(placed)
    }


def bars(stays: Iterable[Stay]) -> dict[Lane, list[Span]]:
    """What to draw for stays that are in order: never more than a lane can show."""
    drawn: dict[Lane, list[Span]] = {}
    for stay in stays:
        spans = drawn.setdefault(stay.lane, [])
        if spans and stay.start - spans[-1][1] < _FINEST:
            spans[-1] = spans[-1][0], max(spans[-1][1], stay.end)
        else:
            spans.append((stay.start, stay.end))
    return drawn


def _stream(number: int | None) -> str:
    return f"camera {number}" if number else ""


def _length(exhibit: ExhibitState, track: StoredTrack) -> float:
    seconds = track.sightings[-1].seconds
    return _STILL_SECONDS if seconds is None else max(exhibit.seconds, seconds)


def _share(seconds: float, lane: Lane) -> float:
    return min(max(seconds / lane.seconds, 0), 1) if lane.seconds else 0.5


def _clock_range(history: History, tracks: Iterable[StoredTrack]) -> tuple[datetime, datetime]:
    times = [
        time
        for track in tracks
        for exhibit in [history.exhibits[track.origin.sha256]]
        for seconds in (0, max(exhibit.seconds, track.sightings[-1].seconds or 0))
        if (time := exhibit.true_time(track.origin, seconds))
    ]
    return min(times, default=datetime.min), max(times, default=datetime.min)


def _describe(lane: Lane, history: History, first: datetime, last: datetime) -> None:
    only = history.exhibits[next(iter(lane.files))] if len(lane.files) == 1 else None
    lane.title = lane.camera or (only.file.name if only else "No camera stated")
    if lane.clocked:
        lane.seconds = (last - first) / timedelta(seconds=1)
        same_day = first.date() == last.date()
        lane.ends = (
            f"{first:%Y-%m-%d %H:%M:%S}",
            f"{last:{'' if same_day else '%Y-%m-%d '}%H:%M:%S}",
        )
    elif only and only.seconds:
        lane.ends = "No clock: from the clip’s start", clock(lane.seconds)[:-4]
    else:
        lane.ends = "No clock" if only else f"No clock: {counted(len(lane.files), 'file')}", ""
