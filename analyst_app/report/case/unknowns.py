"""Every unknown person, and where they were seen."""

from analyst_app.report import text_layout as styles
from analyst_app.report.figures import Figures
from analyst_app.report.pages import Pages
from analyst_app.storage.case import records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.unknowns import Unknown
from analyst_app.workflows.evidence.search_all import best_faces
from analyst_app.workflows.findings.sightings import ABOUT_GROUPING, sighting_lines

_PORTRAIT = (30.0, 36.0)


def write(pages: Pages, figures: Figures, history: History) -> None:
    sorting = history.sorting
    if not sorting.unknowns:
        return
    pages.heading("Unknown people")
    pages.paragraph(ABOUT_GROUPING, styles.LABEL)
    if waiting := len(sorting.waiting):
        pages.paragraph(f"Faces that are not grouped yet: {waiting:,}.", styles.NOTICE)
    for unknown in sorting.unknowns.values():
        lines = sighting_lines(history, unknown.number, history.findings.get(unknown.number, ()))
        with pages.beside(*_PORTRAIT) as area:
            figures.portrait(area, best_faces(history, unknown.number)[0].crop)
            left = area.right() + 8
            pages.paragraph(f"{unknown.label} · {_state(history, unknown)}", styles.STRONG, 1, left)
            for line in lines:
                status = f"{line.status}: " * (lines[0].compared)
                pages.paragraph(status + line.where, styles.SMALL, 0, left)
        pages.skip(5)


def _state(history: History, unknown: Unknown) -> str:
    searches = [str(run.number) for run in history.runs if run.unknown == unknown.number]
    parts = [f"search {', '.join(searches)}" if searches else "not searched"]
    if not any(each.person for each in history.findings.get(unknown.number, ())):
        parts.append("no sighting was compared")
    if unknown.dismissed:
        said = (it for it in history.backwards(records.Dismissed) if unknown.number in it.unknowns)
        reason = next(said).reason
        parts.append(f"dismissed: {reason}" if reason else "dismissed")
    return " · ".join(parts)
