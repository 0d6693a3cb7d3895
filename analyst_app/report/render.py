"""Lays out the whole report."""

from datetime import UTC, datetime

from analyst_app.base.progress import Progress, silent
from analyst_app.report import comparisons, reference, searches, summary
from analyst_app.report.figures import Figures
from analyst_app.report.pages import Margins, Pages
from analyst_app.report.pdf import print_pdf
from analyst_app.storage.case import Case
from analyst_app.storage.case.history import History
from analyst_app.storage.case.vocabulary import CAUTION
from analyst_app.workflows.export.case import Report


def render_report(case: Case, history: History, progress: Progress = silent) -> Report:
    """Needs a Qt application (see `fonts_loaded`), but not its thread."""
    number = history.details.number
    title = f"Face search report · Case {number}" if number else "Face search report"
    margins = Margins(title, CAUTION, f"Log head (entry {history.head.number}) {history.head.hash}")
    made = datetime.now(UTC).isoformat()

    def compose(pages: Pages, contents: list[tuple[str, int]]) -> None:
        figures = Figures(case, pages)
        summary.write(pages, history, made, contents)
        reference.write_evidence(pages, history)
        searches.write_probes(pages, figures, history)
        comparisons.write(pages, figures, history)
        reference.write_methods(pages, history)
        reference.write_validation(pages, figures, history)
        searches.write_earlier_runs(pages, figures, history)
        reference.write_log(pages, history)

    return print_pdf(margins, compose, progress)
