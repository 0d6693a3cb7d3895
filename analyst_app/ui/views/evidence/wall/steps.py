"""What the analyst can do with the chosen unknowns."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from analyst_app.session import Session
from analyst_app.session.evidence.board import WallEntry
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.session.reopen import open_unknown
from analyst_app.ui.views.common.commands import compare_one_to_one
from analyst_app.ui.widgets.controls import action
from analyst_app.ui.widgets.form import FormDialog
from analyst_app.workflows.evidence import curating


class UnknownSteps(QObject):
    made = Signal(int)
    """The unknown that a merge or a split gave."""

    def __init__(self, session: Session, live: LiveBoard, owner: QWidget) -> None:
        super().__init__(owner)
        self._session, self._live, self._owner = session, live, owner
        self._chosen: dict[int, WallEntry] = {}
        self._tracks: Sequence[int] = ()
        new = partial(action, self)
        tip = "Their recorded search, or else a new one with their best views"
        self.open = new("Open in Search", self._open, "Ctrl+D", "search", tip)
        tip = "Compare them one to one with a photo or a gallery person, with no search"
        self.compare = new("Compare one to one…", self._compare, "Ctrl+Shift+C", "compare", tip)
        self.name = new("Name…", self._name, "F2", "edit", "Describe them, such as “red cap”")
        self.merge = new("Merge into one", self._merge, "Ctrl+Shift+M", "merge")
        tip = "Make a new unknown of the chosen frames, each with its whole track"
        self.split = new("Split off", self._split, "Ctrl+Shift+S", "split", tip)
        tip = "A bystander, or no face: they stay in the case, but are not searched"
        self.dismiss = new("Dismiss", self._dismiss, "Del", "remove", tip)
        self.bring_back = new("Bring back", self._bring_back, "Shift+Del", "redo")
        self.dismiss.setAutoRepeat(False)
        self.commands = [self.open, self.compare, self.name, self.merge, self.split]
        self.commands += [self.dismiss, self.bring_back]

    def offer(self, entries: Sequence[WallEntry], tracks: Sequence[int]) -> None:
        """`tracks` are those chosen among a single entry's."""
        self._chosen = chosen = {each.unknown: each for each in entries if each.unknown}
        self._tracks, editable, one = tracks, self._live.editable, len(chosen) == 1
        self.open.setEnabled(one)
        self.compare.setEnabled(editable and one)
        self.name.setEnabled(editable and one)
        self.merge.setEnabled(editable and len(chosen) > 1)
        self.split.setEnabled(editable and one and 0 < len(tracks) < len(entries[0].stays))
        self.dismiss.setEnabled(editable and not all(it.dismissed for it in chosen.values()))
        self.bring_back.setEnabled(editable and any(it.dismissed for it in chosen.values()))

    def _open(self) -> None:
        open_unknown(self._session, next(iter(self._chosen)))

    def _compare(self) -> None:
        compare_one_to_one(self._session, self._owner, unknown=next(iter(self._chosen)))

    def _name(self) -> None:
        ((number, entry),), case = self._chosen.items(), self._session.case.current

        def save() -> None:
            if case is self._session.case.current:
                self._live.edit(partial(curating.name, unknown=number, text=form.text("Name")))

        advice = "A few words to know them by, such as “red cap”. They keep their letter."
        form = FormDialog(self._owner, f"Name {entry.title}", advice, "Save")
        form.line("Name", entry.name, required=False).setMaxLength(curating.LONGEST_NAME)
        form.ask(save)
        form.fields["Name"].setFocus()

    def _merge(self) -> None:
        self._live.edit(partial(curating.merge, unknowns=list(self._chosen)), self.made.emit)

    def _split(self) -> None:
        self._live.edit(partial(curating.split, tracks=self._tracks), self.made.emit)

    def _dismiss(self) -> None:
        active = [number for number, each in self._chosen.items() if not each.dismissed]
        self._live.edit(partial(curating.dismiss, unknowns=active))

    def _bring_back(self) -> None:
        dismissed = [number for number, each in self._chosen.items() if each.dismissed]
        self._live.edit(partial(curating.bring_back, unknowns=dismissed))
