"""Every search: its marked probe, what it ran on, and its candidates."""

from collections.abc import Iterator
from dataclasses import replace

from PySide6.QtCore import QRectF

from analyst_app.base.wording import counted
from analyst_app.report import text_layout as styles
from analyst_app.report.case import grid
from analyst_app.report.figures import Figures
from analyst_app.report.pages import LEFT, WIDTH, Pages, StyledCell
from analyst_app.report.text_layout import TextLines
from analyst_app.storage.case import records
from analyst_app.storage.case.history import History
from analyst_app.storage.case.runs import Run
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.log_text import moment
from analyst_app.workflows.evidence import whereabouts
from analyst_app.workflows.search.namesakes import particulars
from analyst_app.workflows.search.score_text import both_names, estimates_note

_PROBE_HEIGHT, _VIEW_HEIGHT, _FACTS_HEIGHT = 200.0, 100.0, 230.0
_FEW = 3
"""With more unjudged searches than this, all of them are printed in brief."""


def write_probes(pages: Pages, figures: Figures, history: History) -> None:
    pages.heading("Searches")
    if not history.runs:
        pages.paragraph("No search has been made.", styles.LABEL)
        return
    in_full = _in_full(history)
    _overview(pages, history, in_full)
    repeats: dict[int, list[tuple[str, StyledCell]]] = {}
    for each in history.every(records.Repeated):
        said = f"{moment(each.time)} UTC. {log_text.repetition(each.record)}"
        repeats.setdefault(each.record.search, []).append(("Repeated", said))
    for run in history.runs:
        if run.number in in_full:
            pages.subheading(_title(history, run), keep=_PROBE_HEIGHT + _FACTS_HEIGHT)
            for index in range(len(run.search.views)):
                _view(pages, figures, history, run.search, index)
            pages.facts(
                [
                    ("Not a finding", log_text.set_aside(run)),
                    *_parameters(run),
                    *repeats.get(run.number, ()),
                ]
            )
            room = grid.room(run.search, grid.FULL)
            pages.subheading(f"Candidates of search {run.number}", keep=room)
            grid.write(pages, figures, run.search, grid.FULL)
            _records(pages, run)


def write_other_runs(pages: Pages, figures: Figures, history: History) -> None:
    in_full = _in_full(history)
    others = [run for run in history.runs if run.number not in in_full]
    if others:
        pages.heading("Other searches", keep=240)
        pages.paragraph(
            "Nothing was judged on these searches. Moving a point or changing a setting runs a "
            "search again, so some were followed by another for the same unknown and gallery. "
            "A parameter is given where it differs from the search above.",
            styles.LABEL,
        )
    before: list[str] = []
    for run in others:
        pages.subheading(_title(history, run), keep=110)
        search = run.search
        told = [
            log_text.set_aside(run),
            *(_view_in_brief(history, run, n) for n in range(len(search.views))),
        ]
        facts = [f"{name}: {_text(value)}" for name, value in _parameters(run) if value]
        # A warning is repeated every time, unless it only repeats a view's quality.
        fresh = [it for it in facts if it not in before or it.startswith(("Warning", "Filter"))]
        notes = [note for view in search.quality for note in view]
        told.append(" · ".join(it for it in fresh if not it.endswith(tuple(notes))))
        if any(it.startswith("Filter") for it in before) and not search.where:
            told.append("No filter.")
        before = facts
        pages.paragraph("\n".join(filter(None, told)), styles.SMALL, after=3)
        if len(others) > _FEW:
            grid.write_strip(pages, figures, search)
        else:
            grid.write(pages, figures, search, grid.COMPACT)


def _in_full(history: History) -> set[int]:
    unjudged = history.principal - history.looked_into
    return history.principal if len(unjudged) <= _FEW else history.looked_into


def _view_in_brief(history: History, run: Run, index: int) -> str:
    view = run.search.views[index]
    told = (
        whereabouts.of_picture(history, view.source.origin),
        "left out" * (index not in run.search.pooled),
        view.adjustments.live().label,
        log_text.paint(view),
    )
    warned = " ".join(run.search.warnings)
    notes = (it for it in run.search.quality[index] if it.startswith("Eye") or it in warned)
    return f"{'; '.join(filter(None, told))}. {' '.join(notes)}"


def _overview(pages: Pages, history: History, in_full: set[int]) -> None:
    if len(in_full) < len(history.runs):
        pages.paragraph(
            "Those in bold follow this table in full, and they include each that was judged or "
            "repeated. The rest are under “Other searches”.",
            styles.LABEL,
        )
    rows = (
        [
            (text, replace(styles.SMALL, bold=run.number in in_full))
            for text in (
                str(run.number),
                moment(run.time),
                f"{log_text.unknown_name(history, run)}: {log_text.probe_name(history, run)}",
                run.search.provenance.gallery,
                str(len(run.search.candidates)),
            )
        ]
        for run in history.runs
    )
    pages.table(
        ("No.", "Time (UTC)", "Probe", "Gallery", "Listed"), (6, 15, 56, 16, 7), rows, dense=True
    )


def _records(pages: Pages, run: Run) -> None:
    """A name alone could be taken for a namesake's."""
    rows = [
        (str(each.rank), each.subject, " · ".join(particulars(each)))
        for each in run.search.candidates
    ]
    if any(facts for _, _, facts in rows):
        pages.subheading(f"Who the candidates of search {run.number} are")
        pages.table(
            ("Rank", "Name", "Id, and the matched photo's record"), (8, 27, 65), rows, dense=True
        )


def _title(history: History, run: Run) -> str:
    return f"Search {run.number} · {log_text.unknown_name(history, run)}"


def _view(
    pages: Pages, figures: Figures, history: History, search: records.Search, index: int
) -> None:
    view, origin = search.views[index], search.views[index].source.origin.live()
    height = _PROBE_HEIGHT if len(search.views) == 1 else _VIEW_HEIGHT
    pages.need(height + 100)
    close = QRectF(LEFT + WIDTH - height, pages.y, height, height)
    whole = QRectF(LEFT, pages.y, WIDTH - height - 8, height)
    figures.marked_probe(whole, close, view)
    which = f"View {index + 1} of {len(search.views)}" if len(search.views) > 1 else "The probe"
    fate = "as searched" if view in search.pooled_views else "left out"
    doubt = ": it seemed to show somebody else" if index in search.disagreeing else ""
    for area, caption in ((whole, f"{which}, {fate}{doubt}"), (close, "The points")):
        pages.put(TextLines(caption, styles.CAPTION, area.width()), area.x(), area.bottom() + 2)
    pages.y += height + 18
    pages.facts(
        [
            ("Picture", whereabouts.of_picture(history, view.source.origin)),
            ("Its own clock", origin.own_clock),
            ("Damage", origin.damage.sentence if origin.damage else ""),
            ("SHA-256", (origin.sha256, styles.HASH)),
            ("Points", "; ".join(log_text.points(view.landmarks, view.placed_by))),
            ("Adjustments", view.adjustments.live().label or "None"),
            ("Not face", f"{log_text.paint(view)}, tinted above" if view.painted_out else ""),
            ("Quality", " ".join(search.quality[index])),
        ]
    )
    pages.skip(6)


def _parameters(run: Run) -> Iterator[tuple[str, StyledCell]]:
    search, ran, settings = run.search, run.search.provenance, run.search.settings
    people, faces = counted(ran.gallery_people, "person", "people"), ran.gallery_faces
    yield "Searched", f"{moment(run.time)} UTC, with Face Analyst {ran.software}"
    if ran.platform:
        yield "Computer", ran.platform
    yield "Gallery", f"{ran.gallery} ({people}, {counted(faces, 'photo')})"
    if search.where:
        yield "Filter", (log_text.filtering(search), styles.NOTICE)
    yield "Gallery state", (ran.gallery_digest, styles.HASH)
    yield "Generic model", (ran.model_sha256, styles.HASH)
    yield "Network", f"{ran.network} ({ran.network_fingerprint})" if ran.network else "None"
    yield (
        "Parameters",
        f"Top {search.top} by {both_names(search.ranked_by)}; m = {settings.features}, "
        f"eta = {settings.eta:g}, {counted(settings.drop, 'leading eigenface')} dropped",
    )
    for method, people_kept in search.shortlisted.items():
        yield "Shortlist", f"{both_names(method)} ranks only {people_kept:,} people"
    if note := estimates_note(search.exact_ranks):
        yield "Ranks", note
    for method, reason in search.unavailable.items():
        yield "Not available", f"{both_names(method)}: {reason}"
    for warning in search.warnings:
        yield "Warning", (warning, styles.NOTICE)


def _text(cell: StyledCell) -> str:
    return cell if isinstance(cell, str) else cell[0]
