"""Export what one side or both show, as a picture that says where it came from."""

from PySide6.QtWidgets import QWidget

from analyst_app.report.as_seen import AsSeen
from analyst_app.report.stills import Captioned, still_png
from analyst_app.session import Session
from analyst_app.storage.case.history import History
from analyst_app.storage.stored import StoredOrigin
from analyst_app.ui.views.common import commands
from analyst_app.ui.views.compare.side import ComparedSide
from analyst_app.workflows.case import log_text
from analyst_app.workflows.evidence import whereabouts
from analyst_app.workflows.export.writing import COMPARISON_CHART, STILL


def export_picture(session: Session, parent: QWidget, *sides: ComparedSide) -> None:
    case = session.case.current
    pictures = [_captioned(side, case.history if case else None) for side in sides]
    if not all(pictures):
        session.report("Only a photo whose original is at hand can be exported.", "warning")
        return
    kind = COMPARISON_CHART if sides[1:] else STILL
    title = kind.name.capitalize() + (f" · Case {case.title}" if case else "")
    name = f"{kind.name.replace(' ', '-')}.png"
    if to := commands.ask_destination(parent, f"Export a {kind.name}", name, "PNG files (*.png)"):
        ready = [each for each in pictures if each]
        session.case.export(kind, to, lambda path: path.write_bytes(still_png(title, ready)))


def _captioned(side: ComparedSide, history: History | None) -> Captioned | None:
    pane, look = side.pane, side.look
    if not (look and pane.shown and pane.shown.original):
        return None
    origin = pane.shown.original.origin
    is_kept = history and origin.sha256 in history.kept_files
    marks = [(str(component.number), mark.point) for component, mark in pane.marks]
    legend = sorted({(component.number, component) for component, _ in pane.marks})
    return Captioned(
        side.title.text(),
        AsSeen(pane.shown.pixels, pane.shown.landmarks, marks, look, pane.corners),
        (
            whereabouts.of_picture(history, StoredOrigin.of(origin))
            if history and is_kept
            else origin.label,
            f"Adjustments: {log_text.look(look) or 'none'}. Cropped and scaled.",
            "; ".join(f"{number} {component}" for number, component in legend),
        ),
        origin.sha256,
    )
