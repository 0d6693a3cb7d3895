"""Keeps other candidates' names out of a lead's pages, even where an examiner typed them."""

import re
from collections.abc import Callable, Iterable

from analyst_app.storage.case.history import History
from analyst_app.workflows.search.namesakes import Named

_INSTEAD = "[another person]"
_SHORTEST_PART = 3
_NOT_IN_A_DATE = r"(?<!\d[-/.]){}(?![-/.]\d)"


def without_others(
    history: History, own: Named | None, in_part: bool = True
) -> Callable[[str], str]:
    """Takes out the whole name or id of anybody listed, and any part of an examined one's name.

    Turn `in_part` off for a record, whose "Eyes: Brown" is no Mr Brown.
    """
    known = [each.pair.known for each in history.pairings]
    listed = [each for run in history.runs for each in run.search.candidates]
    examined = [each.person for each in history.reviews.values() if each.person and in_part]
    kept = _names([own] if own else [])
    spared = {word.casefold() for name in kept for word in _words(name)}
    whole = {
        _NOT_IN_A_DATE.format(name) if name.isdigit() else r"[\W_]+".join(map(re.escape, words))
        for name in _names([*listed, *known]) - kept
        if (words := _words(name)) and not spared.issuperset(map(str.casefold, words))
    }
    # With its capital only, or a Mr Brown would take every brown hair with him.
    parts = {
        f"{re.escape(word[0].upper())}(?i:{re.escape(word[1:])})"
        for name in _names(examined)
        for word in _words(name)
        if len(word) >= _SHORTEST_PART and word.isalpha() and word.casefold() not in spared
    }
    choices = [*(f"(?i:{each})" for each in sorted(whole, key=len, reverse=True)), *sorted(parts)]
    pattern = re.compile(rf"(?<![^\W_])(?:{'|'.join(choices) or '(?!)'})(?![^\W_])")
    return lambda text: pattern.sub(_INSTEAD, text)


def _names(people: Iterable[Named]) -> set[str]:
    """A short number is left alone: it is more likely a time or a count than somebody's id."""
    names = (name for it in people for name in (it.subject, it.identifier, *it.other_names))
    return {name for name in names if len(name) > (3 if name.isdigit() else 1)}


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)
