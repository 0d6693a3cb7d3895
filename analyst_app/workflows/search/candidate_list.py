"""A search's candidates as a spreadsheet."""

from collections.abc import Sequence
from pathlib import Path

from analyst_app.evidence.lists.spreadsheet import write_csv
from analyst_app.recognition.open_set import in_words
from analyst_app.workflows.search.cautions import filter_of
from analyst_app.workflows.search.query import Candidate, SearchResult
from analyst_app.workflows.search.score_text import estimates_note


def write_candidates(result: SearchResult, path: Path) -> None:
    """The details are those of each matched photo's record, a column for each."""
    assert not result.checking
    titles = list(dict.fromkeys(title for each in result.candidates for title in each.details))
    header = [
        *("rank", "subject", "photo", "sha256"),
        *(f"{name} {what}" for name in result.methods for what in ("score", "rank")),
        *("a stranger scores this high in", "person_id", "other names", "about this search"),
        *(f"record: {title}" for title in titles),
    ]
    write_csv(path, header, (_row(result, each, titles) for each in result.candidates))


def _row(result: SearchResult, who: Candidate, titles: Sequence[str]) -> list[object]:
    row: list[object] = [who.rank, who.subject, who.path, who.sha256]
    for name in result.methods:
        row += (round(who.scores[name], 4), who.ranks[name]) if name in who.ranks else ("", "")
    chance = result.chance(who)
    row += ("" if chance is None else in_words(chance), who.identifier, "\n".join(who.other_names))
    notes = (filter_of(result), estimates_note(result.exact_ranks), result.why_no_figure)
    about = " ".join(filter(None, (*notes, *result.warnings)))
    return [*row, about, *(who.details.get(title, "") for title in titles)]
