"""The menu that corrects a video's shape and separates its fields."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QInputDialog, QMenu, QWidget

from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import FieldChoice, parse_aspect
from analyst_app.ui.views.video.player import Player
from analyst_app.ui.widgets.controls import action

_ASPECTS = {
    "Shape as flagged, or as usual for its size": None,
    "Shape 16:9": 16 / 9,
    "Shape 4:3": 4 / 3,
}
_FIELDS: dict[str, FieldChoice] = {
    "Top field where interlaced": "auto",
    "Whole frame": None,
    "Top field only": "top",
    "Bottom field only": "bottom",
}
_SHAPE_TIP = "For faces that look squeezed: some recorders store 16:9 in half the width."
_FIELD_TIP = "Interlaced video weaves two moments together, which combs a moving face."


class DisplayMenu(QMenu):
    def __init__(self, player: Player, parent: QWidget) -> None:
        super().__init__("Video options", parent)
        self._player = player
        self.setToolTipsVisible(True)
        shapes, fields = QActionGroup(self), QActionGroup(self)
        self._shapes = {
            aspect: self._choice(shapes, text, partial(self._set_aspect, aspect), _SHAPE_TIP)
            for text, aspect in _ASPECTS.items()
        }
        self._square = self._choice(shapes, "Square pixels", self._set_square, _SHAPE_TIP)
        self._other = self._choice(shapes, "Another shape…", self._ask_aspect, _SHAPE_TIP)
        self.addSeparator()
        self._fields = {
            field: self._choice(fields, text, partial(self._set_field, field), _FIELD_TIP)
            for text, field in _FIELDS.items()
        }
        self.aboutToShow.connect(self._tick)

    def _choice(self, group: QActionGroup, text: str, run: Callable[[], None], tip: str) -> QAction:
        made = group.addAction(action(self, text, run, tip=tip))
        made.setCheckable(True)
        self.addAction(made)
        return made

    def _tick(self) -> None:
        video, aspect = self._player.video, self._player.aspect
        other = self._square if video and aspect == video.stored_aspect else self._other
        self._shapes.get(aspect, other).setChecked(True)
        self._fields[self._player.field].setChecked(True)

    def _set_aspect(self, aspect: float | None) -> None:
        self._player.set_display(self._player.field, aspect)

    def _set_square(self) -> None:
        if self._player.video:
            self._set_aspect(self._player.video.stored_aspect)

    def _set_field(self, field: FieldChoice) -> None:
        self._player.set_display(field, self._player.aspect)

    def _ask_aspect(self) -> None:
        text, accepted = QInputDialog.getText(
            self.parentWidget(), "Video shape", "Width to height of the whole picture:", text="5:4"
        )
        try:
            if accepted:
                self._set_aspect(parse_aspect(text))
        except Refusal as refusal:
            self._player.failed.emit(str(refusal))
