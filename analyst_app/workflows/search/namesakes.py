"""Tell a list's candidates apart. A name is not an identity."""

from collections.abc import Iterable, Mapping
from typing import Protocol


class Named(Protocol):
    """A candidate, live or as a case recorded them."""

    @property
    def subject(self) -> str: ...
    @property
    def identifier(self) -> str: ...
    @property
    def other_names(self) -> tuple[str, ...]: ...
    @property
    def details(self) -> Mapping[str, str]: ...


def namesakes(who: Named, listed: Iterable[Named]) -> list[Named]:
    """The others on the list who have this name."""
    name = who.subject.casefold()
    return [
        each
        for each in listed
        if each.identifier != who.identifier and each.subject.casefold() == name
    ]


def told_apart(who: Named, listed: Iterable[Named]) -> str:
    """The name, with the person's id where the list has that name twice."""
    return f"{who.subject} ({who.identifier})" if namesakes(who, listed) else who.subject


def particulars(who: Named) -> list[str]:
    """Who the person is, and what the record of the matched photo says."""
    facts = [f"Person id: {who.identifier}"] if who.identifier else []
    if who.other_names:
        facts.append(f"Also named {', '.join(who.other_names)}")
    return facts + [f"{title}: {value}" for title, value in who.details.items()]
