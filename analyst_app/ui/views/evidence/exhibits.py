"""The case's files: their cameras and clocks, how far each is scanned, and what was refused."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.session import Session
from analyst_app.session.evidence.board import Board
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.storage.case.exhibits import ExhibitState
from analyst_app.ui.widgets.controls import action, action_button
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.table import TextTable
from analyst_app.ui.widgets.text import label
from analyst_app.workflows.case.evidence_text import clock_offset
from analyst_app.workflows.evidence import exhibits

CAMERA, OFFSET, START, REASON = "Camera", "Clock offset", "Clock at the start", "Reason"
_COLUMNS = {
    **{"No.": 52, "File": 0, "SHA-256": 116, CAMERA: 120, OFFSET: 104, START: 152},
    **{"Tracks": 62, "State": 180, "Faults": 0},
}
_EXAMPLES = {CAMERA: "Front door", OFFSET: "+1:00:00", START: "2026-03-14 21:05:30"}
_CLOCKS = (
    "The offset is what to add to the recorder's clock to get the true time. Give the clock's "
    "reading at the first frame only if the file does not hold it. What you leave alone stays."
)


class ExhibitsTab(QWidget):
    def __init__(self, session: Session, live: LiveBoard) -> None:
        super().__init__()
        self._session, self._live = session, live
        self.table = TextTable("Exhibits", _COLUMNS)
        self.table.setSelectionMode(TextTable.SelectionMode.ExtendedSelection)
        self.refused = TextTable("Files that were not taken in", {"File": 420, "Cause": 0})
        self.refused.setFixedHeight(150)
        new = partial(action, self)
        self.describe = new("Camera and clock…", self._describe, "F2", "edit")
        tip = "Look through it yourself, and mark any face"
        self.open = new("Open in Search", self._open, "Ctrl+D", "search", tip)
        tip = "Find every face in a file that was opened by hand"
        self.scan = new("Scan for faces", self._scan, "Ctrl+Shift+S", "detect", tip)
        tip = "It stays in the log and the bundle, and leaves the findings"
        self.withdraw = new("Withdraw…", self._withdraw, "Del", "remove", tip)
        self.reinstate = new("Reinstate", self._reinstate, "Shift+Del", "redo")
        self.commands = [self.describe, self.open, self.scan, self.withdraw, self.reinstate]
        heading = label(self.refused.accessibleName(), "heading")
        self._refusals = holder(column(heading, self.refused))
        hint = label("Hold Ctrl or Shift to choose several.", "caption")
        buttons = row(*map(action_button, self.commands), None, hint)
        self.setLayout(column(self.table, buttons, self._refusals, grow=self.table))
        self.refused.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        self.table.activated.connect(self.describe.trigger)
        listen(self._refresh, live.changed)
        self._refresh()

    @property
    def chosen(self) -> list[ExhibitState]:
        board = self._live.board
        return [board.exhibits[at] for at in self.table.all_chosen] if board else []

    def _refresh(self) -> None:
        board = self._live.board
        refused = board.refused if board else []
        self.table.fill(range(len(board.exhibits) if board else 0), partial(_cells, board))
        self.refused.fill(refused, _refusal_cells)
        self._refusals.setVisible(bool(refused))
        self._enable()

    def _enable(self) -> None:
        chosen, editable = self.chosen, self._live.editable
        standing = [each for each in chosen if each.withdrawn is None]
        self.describe.setEnabled(editable and bool(chosen))
        self.open.setEnabled(len(chosen) == len(standing) == 1)
        self.scan.setEnabled(editable and not all(each.scanned for each in standing))
        self.withdraw.setEnabled(editable and bool(standing))
        self.reinstate.setEnabled(editable and len(standing) < len(chosen))

    def _open(self) -> None:
        if case := self._session.case.current:
            self._session.probe.open([case.folder / self.chosen[0].file.file])
            self._session.show_view("search")

    def _scan(self) -> None:
        self._session.scans.scan([each.file.sha256 for each in self.chosen])

    def _describe(self) -> None:
        chosen, case = self.chosen, self._session.case.current
        form = FormDialog(self, f"Camera and clock of {_named(chosen)}", _CLOCKS, "Save")
        shared = {name: {_stated(each)[name] for each in chosen} for name in _stated(chosen[0])}
        before = {name: "" if len(texts) > 1 else texts.pop() for name, texts in shared.items()}
        for name, example in _EXAMPLES.items():
            form.line(name, before[name], required=False).setPlaceholderText(f"Such as {example}")

        def save() -> None:
            new = {name: form.text(name) for name in before if form.text(name) != before[name]}
            try:
                offset = exhibits.parse_clock_offset(new[OFFSET]) if OFFSET in new else None
                start = exhibits.parse_clock_start(new[START]) if START in new else None
            except Refusal as refusal:
                form.problem.setText(str(refusal))
                return
            hashes = [each.file.sha256 for each in chosen]
            if new and case is self._session.case.current:
                self._live.edit(
                    lambda case: exhibits.describe(
                        case, hashes, camera=new.get(CAMERA), clock_offset=offset, clock_start=start
                    )
                )
            form.accept()

        form.ask(save, stay=True)

    def _withdraw(self) -> None:
        chosen = [each for each in self.chosen if each.withdrawn is None]
        case = self._session.case.current

        def save() -> None:
            for each in chosen if case is self._session.case.current else ():
                reason = form.text(REASON)
                self._live.edit(partial(exhibits.withdraw, exhibit=each.file.sha256, reason=reason))

        advice = (
            "It stays in the log and the disclosure bundle. Its faces, and every search and "
            "opinion that rests on them, leave the findings until it is reinstated."
        )
        form = FormDialog(self, f"Withdraw {_named(chosen)}", advice, "Withdraw")
        form.paragraph(REASON)
        form.ask(save)

    def _reinstate(self) -> None:
        for each in self.chosen:
            if each.withdrawn is not None:
                self._live.edit(partial(exhibits.reinstate, exhibit=each.file.sha256))


def _refusal_cells(refused: tuple[str, str]) -> tuple[str, str]:
    """A long path would push the cause out of sight."""
    path, cause = refused
    return path, cause.replace(path, Path(path).name)


def _named(chosen: list[ExhibitState]) -> str:
    return counted(len(chosen), "exhibit") if chosen[1:] else f"exhibit {chosen[0].number}"


def _stated(exhibit: ExhibitState) -> dict[str, str]:
    return {
        CAMERA: exhibit.camera,
        OFFSET: clock_offset(exhibit.clock_offset) if exhibit.clock_offset else "",
        START: exhibit.clock_start.replace("T", " "),
    }


def _cells(board: Board | None, at: int) -> tuple[str, ...]:
    assert board
    exhibit = board.exhibits[at]
    state = "Scanned" if exhibit.scanned else "Opened by hand, not scanned"
    shown = _stated(exhibit)
    if start := board.clocks.get(exhibit.file.sha256):
        shown[START] = f"{start:%Y-%m-%d %H:%M:%S}"
    return (
        str(exhibit.number),
        board.presented.exhibit_label(exhibit.file),
        exhibit.file.sha256,
        *shown.values(),
        f"{board.faces_in[exhibit.file.sha256]:,}",
        board.presented.reason_withdrawn(exhibit)
        or ("Not scanned to its end" if exhibit.owes_a_scan else state),
        " ".join(exhibit.faults),
    )
