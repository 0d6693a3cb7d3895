"""Which components the probe shows at all, noted while no known face is in sight."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit

from analyst_app.storage.case.vocabulary import FacialComponent
from analyst_app.ui import theme
from analyst_app.ui.views.compare.checklist import Answer, Checklist, ComponentState
from analyst_app.ui.widgets.controls import action, action_button
from analyst_app.ui.widgets.layout import Card
from analyst_app.ui.widgets.text import label


class AnalysisCard(Card):
    finished = Signal(object, str)
    """(whether each component is visible, a note)."""

    def __init__(self) -> None:
        super().__init__("What the probe shows")
        self._visible: dict[FacialComponent, bool] = {}
        self.checklist = Checklist(
            "Components that the probe shows",
            Answer(True, "Visible", Qt.Key.Key_V, theme.ACCENT),
            Answer(False, "Not visible", Qt.Key.Key_N, theme.MUTED),
        )
        self.note = QLineEdit(placeholderText="Note on the probe")
        self.note.setAccessibleName("Note on the probe")
        self.done = action(self, "Record the probe’s features", self._finish, "Alt+0", "check")
        self.body.setSpacing(5)
        self.body.addWidget(label("Say which could be compared at all. Keys: V, N.", "caption"))
        self.body.addWidget(self.checklist, 1)
        self.body.addWidget(self.note)
        self.body.addWidget(action_button(self.done, "primary", "Record, and show the other face"))
        self.checklist.found.connect(self._choose)
        self.clear()

    def clear(self) -> None:
        self._visible = {}
        self.note.clear()
        self.checklist.selectionModel().clear()
        self._show()

    def _choose(self, component: FacialComponent, visible: bool | None) -> None:
        self._visible.pop(component, None)
        if visible is not None:
            self._visible[component] = visible
        self._show()

    def _show(self) -> None:
        self.checklist.show_states({part: ComponentState(it) for part, it in self._visible.items()})
        self.done.setEnabled(bool(self._visible))

    def _finish(self) -> None:
        self.finished.emit(dict(self._visible), self.note.text())
        self.clear()
