"""Where and when a case's faces appear, in order and in words."""

from datetime import datetime

from analyst_app.base.wording import counted
from analyst_app.evidence.picture import clock
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import StoredTrack
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.storage.stored import StoredOrigin
from analyst_app.workflows.case.log_text import picture_name

_MOST_NAMED = 3


def appearance(history: History, track: StoredTrack) -> tuple[float, ...]:
    """A key for the order in which someone who goes through the exhibits would meet tracks."""
    first, origin = track.sightings[0], track.origin
    exhibit = history.exhibits[origin.sha256].number
    in_clip = () if first.frame is None else (origin.stream or 1, first.frame, first.right_x)
    return exhibit, *in_clip


def began(history: History, track: StoredTrack) -> datetime | None:
    """By the recorder's clock, corrected by its offset."""
    exhibit = history.exhibits[track.origin.sha256]
    return exhibit.true_time(track.origin, track.sightings[0].seconds)


def in_order(history: History, unknown: Unknown) -> list[tuple[int, StoredTrack]]:
    """Their tracks with their numbers: by time where that is known, and then by exhibit."""

    def when(numbered: tuple[int, StoredTrack]) -> tuple[datetime, tuple[float, ...]]:
        return began(history, numbered[1]) or datetime.max, appearance(history, numbered[1])

    return sorted(((n, history.sorting.tracks[n]) for n in unknown.tracks), key=when)


def of_track(history: History, track: StoredTrack) -> str:
    """The exhibit, its camera, the place in it, and the time if that is known."""
    origin, exhibit = track.origin, history.exhibits[track.origin.sha256]
    first, last = track.sightings[0].seconds, track.sightings[-1].seconds
    place = origin.live().place
    if first is not None and last is not None and len(track.sightings) > 1:
        stream = f"camera {origin.stream}, " if origin.stream else ""
        place = f"{stream}{clock(first)} to {clock(last)}"
    return _located(exhibit, place, began(history, track))


def of_picture(history: History, origin: StoredOrigin) -> str:
    """The same for one picture. A gallery's photo is no exhibit, and goes by its name."""
    if (exhibit := history.exhibits.get(origin.sha256)) is None:
        return picture_name(history, origin)
    return _located(exhibit, origin.live().place, exhibit.true_time(origin))


def _located(exhibit: ExhibitState, place: str, time: datetime | None) -> str:
    name = f"{exhibit.label} ({exhibit.camera})" if exhibit.camera else exhibit.label
    return ", ".join(filter(None, (name, place, f"at {time:%Y-%m-%d %H:%M:%S}" if time else "")))


def summary(history: History, unknown: Unknown) -> str:
    """The first few files that show them."""
    files = dict.fromkeys(track.origin.sha256 for _, track in in_order(history, unknown))
    names = [history.exhibits[sha256].file.name for sha256 in files]
    more = f" and {counted(len(names) - _MOST_NAMED, 'other')}" if names[_MOST_NAMED:] else ""
    return ", ".join(names[:_MOST_NAMED]) + more
