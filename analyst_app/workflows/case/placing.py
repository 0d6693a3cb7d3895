"""Which unknown a search is for: the one whose face was marked, or a new one."""

from collections import Counter
from contextlib import suppress

from msgspec.structs import replace

from analyst_app.storage.case import records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.records import Record
from analyst_app.storage.case.unknowns import Sorting
from analyst_app.workflows.case.joining import CannotJoin, as_if_reinstated, checked


def placed(
    history: History, search: records.Search | records.OneToOne, meant: int | None = None
) -> tuple[Record, ...]:
    """The entries that log a search or a one-to-one comparison, which is the last of them.

    Pooling the faces of several unknowns merges them, unless they cannot be one person or were
    told apart before. Such a search is nobody's, and takes no opinion.
    """
    sorting = history.sorting
    tracks = _tracks(as_if_reinstated(history).sorting, search, meant)
    owners = sorted({owner for track in tracks if (owner := sorting.owners.get(track))})
    if owners and not _told_apart(history, owners):
        with suppress(CannotJoin):
            keeper = survivor(history, owners)
            steps: list[Record] = [merger(sorting, owners, keeper)] if owners[1:] else []
            if sorting.unknowns[keeper].dismissed:
                steps.append(records.Dismissed((keeper,), dismissed=False))
            return checked(history, *steps, replace(search, tracks=tracks, unknown=keeper))
    return checked(history, replace(search, tracks=tracks, unknown=sorting.last_unknown + 1))


def survivor(history: History, unknowns: list[int]) -> int:
    """Whose letter a merged unknown keeps: the one that people have most likely quoted."""
    known = history.sorting.unknowns
    return min(unknowns, key=lambda n: (n not in history.findings, not known[n].name, n))


def merger(sorting: Sorting, unknowns: list[int], keeper: int) -> records.Regrouped:
    others = (sorting.unknowns[number] for number in unknowns if number != keeper)
    moved = tuple(track for other in others for track in other.tracks)
    return records.Regrouped("merged", (records.Move(moved, keeper),))


def _tracks(
    sorting: Sorting, search: records.Search | records.OneToOne, meant: int | None
) -> tuple[int, ...]:
    """A face may be in two tracks, such as the analyst's and a later scan's."""
    under = [sorting.tracks_under(view) for view in search.pooled_views]
    votes = Counter(owner for each in under for owner in {sorting.owners[n] for n in each} if owner)

    def preference(track: int) -> tuple[bool, int]:
        owner = sorting.owners[track] or 0
        return owner == meant, votes[owner]

    free = iter(range(len(sorting.tracks), len(sorting.tracks) + len(under)))
    return tuple(max(each, key=preference) if each else next(free) for each in under)


def _told_apart(history: History, owners: list[int]) -> bool:
    """Whether a search once pooled faces of two of these, which the analyst has since split."""
    now = history.sorting.owners
    pooled = history.sorting.searched.values()
    return any(len({now.get(n) for n in tracks} & set(owners)) > 1 for tracks in pooled)
