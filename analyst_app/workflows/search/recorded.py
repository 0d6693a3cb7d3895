"""A search with its record in a case, and its exported list."""

from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import replace

from analyst_app.base.progress import Progress, silent
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.workflows.case.log_text import set_aside
from analyst_app.workflows.case.recording import record_search
from analyst_app.workflows.export.destination import Destination
from analyst_app.workflows.export.writing import CANDIDATE_LIST, exporting
from analyst_app.workflows.search.candidate_list import write_candidates
from analyst_app.workflows.search.query import Query, SearchResult
from analyst_app.workflows.search.searcher import Searcher


def search_and_record(
    searcher: Searcher,
    query: Query,
    case: Case | None,
    csv: Destination | None = None,
    progress: Progress = silent,
) -> SearchResult:
    """In one go. The window takes the same steps apart, to show the list while it is saved."""
    with exporting(CANDIDATE_LIST, csv, case) if csv else nullcontext() as export:
        result = searcher.search(query, progress, case)
        if case:
            before = case.history
            number = record_search(case, result, searcher.gallery)
            told = _consequences(before, case.history, number)
            result = replace(result, warnings=(*result.warnings, *told))
        if export:
            write_candidates(result, export.file)
    return result


def _consequences(before: History, after: History, search: int) -> Iterator[str]:
    """What recording a search did that the analyst may not expect."""
    run = after.run(search)
    if run.unknown is None:
        yield f"Search {search} is no part of the case's findings. {set_aside(run)}"
    elif len(owners := set(filter(None, map(before.sorting.owners.get, run.tracks)))) > 1:
        labels = " and ".join(before.sorting.unknowns[each].label for each in sorted(owners))
        keeper = after.sorting.unknowns[run.unknown]
        yield f"Pooling their faces merged {labels} into {keeper.label}."
