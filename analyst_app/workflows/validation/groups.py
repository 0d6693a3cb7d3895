"""The ways in which a trial's searches can be grouped, to compare the groups' rates."""

import re
from bisect import bisect
from collections.abc import Sequence
from dataclasses import dataclass, field

from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.storage.gallery.people.booking import sort_key
from analyst_app.workflows.validation.trial import Trial, TrialPhoto

FEWEST_IN_PRINT = 5
"""People. A report pools smaller groups, whose value could point at somebody."""
_EYE_DISTANCE, _PERSON = "Eye distance", "Person"
_EYE_LIMITS = (12, 20, 30, 60)
_EYE_BANDS = ("0–11 px", "12–19 px", "20–29 px", "30–59 px", "60 px or more")
_BLANK, _POOLED = "(none)", "(smaller groups)"
_NAMING = re.compile(
    r"(sur|fore|first|last|middle|given|family|full|nick|maiden|other)[\W_]*name|^names?$|alias",
    re.IGNORECASE,
)
_MOST_UNASKED = 12


@dataclass
class Group:
    probes: list[int] = field(default_factory=list)
    """Places in `trial.entries`."""
    non_mated: list[int] = field(default_factory=list)
    """Places in `trial.non_mated`."""
    people: set[str] = field(default_factory=set)


def columns(trial: Trial) -> list[str]:
    """The extra columns of the lists or of the gallery's records, and two that every trial has."""
    entries = (*trial.entries, *(each.entry for each in (*trial.gallery, *trial.strangers)))
    listed = (column for entry in entries for column in entry.details)
    return list(dict.fromkeys((*listed, _EYE_DISTANCE, _PERSON)))


def groups(trial: Trial, column: str) -> dict[str, Group]:
    """A photo's own cell counts first, and then that of its person in the gallery."""
    known = {
        it.entry.subject: cell for it in trial.gallery if (cell := it.entry.details.get(column))
    }
    found: dict[str, Group] = {}

    def group_of(entry: ListedPhoto, photo: TrialPhoto | None) -> Group:
        value = entry.details.get(column) or known.get(entry.subject) or _own(column, entry, photo)
        group = found.setdefault(value, Group())
        group.people.add(entry.subject)
        return group

    loaded: Sequence[TrialPhoto | None] = [*trial.probes, *(None for _ in trial.failed)]
    for index, probe in enumerate(zip(trial.entries, loaded, strict=True)):
        group_of(*probe).probes.append(index)
    for index, photo in enumerate(trial.non_mated):
        group_of(photo.entry, photo).non_mated.append(index)
    return {value: found[value] for value in sorted(found, key=sort_key)}


def _own(column: str, entry: ListedPhoto, photo: TrialPhoto | None) -> str:
    if column == _EYE_DISTANCE and photo:
        return _EYE_BANDS[bisect(_EYE_LIMITS, photo.landmarks.eye_distance)]
    return entry.subject if column == _PERSON else _BLANK


def nameless_groups(trial: Trial, column: str) -> dict[str, Group]:
    """For print. Empty if the column holds names, or no value of it is shared by enough people."""
    kept, pooled = {}, Group()
    for value, group in groups(trial, column).items():
        if len(group.people) >= FEWEST_IN_PRINT:
            kept[value] = group
        else:
            pooled.probes += group.probes
            pooled.non_mated += group.non_mated
            pooled.people |= group.people
    if _NAMING.search(column) or not kept.keys() - {_BLANK}:
        return {}
    return kept | ({_POOLED: pooled} if pooled.people else {})


def printed_columns(trial: Trial, asked: str | None = None) -> dict[str, dict[str, Group]]:
    """The column that was asked for, and every other that sorts people into a few groups."""
    found = {column: nameless_groups(trial, column) for column in columns(trial)}
    few = (
        column for column in found if 2 <= len(found[column].keys() - {_POOLED}) <= _MOST_UNASKED
    )
    return {column: found[column] for column in filter(None, (asked, *few))}
