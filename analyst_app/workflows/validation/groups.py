"""The ways in which a trial's probes can be grouped, to compare the groups' rates."""

from bisect import bisect

from analyst_app.storage.gallery.people.booking import sort_key
from analyst_app.workflows.validation.trial import Trial

_EYE_DISTANCE, _PERSON = "Eye distance", "Person"
_EYE_LIMITS = (12, 20, 30, 60)
_EYE_BANDS = ("0–11 px", "12–19 px", "20–29 px", "30–59 px", "60 px or more")
_BLANK = "(none)"


def columns(trial: Trial) -> list[str]:
    """The extra columns of the probe and gallery lists, and two that every trial has."""
    entries = (*trial.entries, *(each.entry for each in trial.gallery))
    listed = (column for entry in entries for column in entry.details)
    return list(dict.fromkeys((*listed, _EYE_DISTANCE, _PERSON)))


def groups(trial: Trial, column: str) -> dict[str, list[int]]:
    """The places in `trial.entries` of the probes that have each value."""
    members: dict[str, list[int]] = {}
    for index, value in enumerate(_values(trial, column)):
        members.setdefault(value or _BLANK, []).append(index)
    return {value: members[value] for value in sorted(members, key=sort_key)}


def _values(trial: Trial, column: str) -> list[str]:
    """A probe's own cell counts first, and then that of its person in the gallery."""
    known = {each.entry.subject: each.entry.details.get(column, "") for each in trial.gallery}
    listed = [entry.details.get(column) or known.get(entry.subject, "") for entry in trial.entries]
    if column == _PERSON and not any(listed):
        return [entry.subject for entry in trial.entries]
    if column == _EYE_DISTANCE and not any(listed):
        return [
            *(
                _EYE_BANDS[bisect(_EYE_LIMITS, each.landmarks.eye_distance)]
                for each in trial.probes
            ),
            *(_BLANK for _ in trial.failed),
        ]
    return listed
