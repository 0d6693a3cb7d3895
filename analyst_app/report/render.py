"""Lays out the full report and the lead report."""

from datetime import UTC, datetime

from analyst_app.base.progress import Progress, silent
from analyst_app.report.case import comparisons, leads, reference, searches, summary, unknowns
from analyst_app.report.figures import Figures
from analyst_app.report.pages import Margins, Pages
from analyst_app.report.pdf import print_pdf
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.vocabulary import CAUTION
from analyst_app.workflows.export.case import Report


def render_report(
    case: Case, history: History, progress: Progress = silent, explain: bool = False
) -> Report:
    """Needs a Qt application (see `fonts_loaded`), but not its thread."""
    made = datetime.now(UTC).isoformat()

    def compose(pages: Pages, contents: list[tuple[str, int]]) -> None:
        figures = Figures(case, pages)
        summary.write(pages, figures, history, made, contents)
        comparisons.write(pages, figures, history, explain)
        unknowns.write(pages, figures, history)
        searches.write_probes(pages, figures, history)
        reference.write_evidence(pages, history)
        reference.write_methods(pages, history)
        reference.write_validation(pages, figures, history)
        searches.write_other_runs(pages, figures, history)
        reference.write_log(pages, history)

    return print_pdf(_margins("Face search report", history), compose, progress)


def render_leads(case: Case, history: History, progress: Progress = silent) -> Report:
    made = datetime.now(UTC).isoformat()

    def compose(pages: Pages, contents: list[tuple[str, int]]) -> None:
        leads.write(pages, case, history, made)

    return print_pdf(_margins("Lead report", history), compose, progress)


def _margins(kind: str, history: History) -> Margins:
    number, head = history.details.number, history.head
    title = f"{kind} · Case {number}" if number else kind
    return Margins(title, CAUTION, f"Log head (entry {head.number}) {head.hash}")
