"""A search with its record in a case, and its exported list."""

from contextlib import nullcontext

from analyst_app.base.progress import Progress, silent
from analyst_app.storage.case import Case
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
            record_search(case, result, searcher.gallery)
        if export:
            write_candidates(result, export.file)
    return result
