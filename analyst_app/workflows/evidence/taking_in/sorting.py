"""Put newly found faces into a case's unknowns. The program only proposes."""

from collections.abc import Iterator
from functools import partial
from itertools import count

from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.grouping import group
from analyst_app.storage.case import Case, records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.tracks import seen_together, shows
from analyst_app.workflows.case.joining import as_if_reinstated
from analyst_app.workflows.evidence.scanning import Scanner
from analyst_app.workflows.evidence.stored_tracks import summaries, trusted
from analyst_app.workflows.evidence.whereabouts import appearance

NO_NETWORK = (
    "With no face network, a face is followed through a clip but not recognised again, so one "
    "person may be several unknowns. Merge them by eye, or install a network."
)


def sort_faces(case: Case, scanner: Scanner, progress: Progress = silent) -> None:
    """An unknown that was judged or dismissed gains nothing: that is the analyst's to decide."""
    while (history := case.history).sorting.waiting:
        moves = tuple(_moves(history, _groups(case, history, scanner, progress)))
        case.decide(partial(_unless_changed, history, records.Regrouped("proposed", moves)))


def _unless_changed(then: History, said: records.Regrouped, now: History) -> list[records.Record]:
    same = (then.sorting.unknowns, then.sorting.owners) == (
        now.sorting.unknowns,
        now.sorting.owners,
    )
    untouched = then.sorting.last_unknown == now.sorting.last_unknown
    return [said] if same and untouched and then.findings.keys() == now.findings.keys() else []


def _groups(
    case: Case, history: History, scanner: Scanner, progress: Progress
) -> list[tuple[int | None, list[int]]]:
    """Waiting tracks that go together, each set with the unknown that it joins, if any."""
    sorting = history.sorting
    waiting = sorted(
        sorting.waiting, key=lambda number: appearance(history, sorting.tracks[number])
    )
    marked = _marked_already(history, waiting)
    judged = history.findings.keys() | as_if_reinstated(history).findings.keys()
    growing = [each for each in sorting.active if each.number not in judged]
    numbers = [
        *(track for each in growing for track in each.tracks),
        *(track for track in waiting if track not in marked),
    ]
    tracks = summaries(case, [sorting.tracks[each] for each in numbers], scanner, progress)
    settled = [sorting.owners[each] for each in numbers]
    groups: dict[int, list[int]] = {}
    for track, owner, label in zip(
        numbers, settled, group(trusted(tracks), settled, scanner.scale), strict=True
    ):
        if owner is None:
            groups.setdefault(label, []).append(track)
    existing = set(settled)
    return [
        *((owner, [track]) for track, owner in marked.items()),
        *((label if label in existing else None, own) for label, own in groups.items()),
    ]


def _moves(history: History, groups: list[tuple[int | None, list[int]]]) -> Iterator[records.Move]:
    sorting = history.sorting
    fresh = count(sorting.last_unknown + 1)
    held = {number: list(each.tracks) for number, each in sorting.unknowns.items()}
    for owner, tracks in groups:
        together = held[owner] if owner else []
        if seen_together(sorting.tracks[each] for each in (*together, *tracks)):
            yield from (records.Move((track,), next(fresh)) for track in tracks)
        else:
            together += tracks
            yield records.Move(tuple(tracks), owner or next(fresh))


def _marked_already(history: History, waiting: list[int]) -> dict[int, int]:
    """The tracks that run through a face which the analyst had marked, with its unknown."""
    sorting = history.sorting
    marked = [
        (owner, kept.view)
        for number, owner in sorting.owners.items()
        if owner and (kept := sorting.tracks[number].faces[0]).quality is None
    ]
    return {
        track: owner
        for owner, view in reversed(marked)
        for track in waiting
        if shows(sorting.tracks[track], view)
    }
