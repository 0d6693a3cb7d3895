"""The frame in which a face was seen: stepping through it, adding a face, and cutting a track."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QSlider, QStackedWidget, QWidget

from analyst_app.session import Session
from analyst_app.session.draft import Draft
from analyst_app.session.evidence.lanes import Stay
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.session.evidence.shots import ShotReader
from analyst_app.ui.views.evidence.wall.frame_canvas import FrameCanvas, OutlinedFace
from analyst_app.ui.widgets.controls import action, action_button, button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.listening import listen
from analyst_app.ui.widgets.text import ElidedLabel, restyle
from analyst_app.workflows.evidence import curating

_MARKING = "Click both eyes of the face that was missed."


class FrameViewer(QWidget):
    made = Signal(int)
    """The unknown that an added face or a cut went to."""

    def __init__(self, session: Session, live: LiveBoard) -> None:
        super().__init__()
        self._live = live
        self.reader = ShotReader(session.jobs, session.case)
        self.stay: Stay | None = None
        self.canvas = FrameCanvas()
        self.caption = ElidedLabel(role="caption")
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setAccessibleName("Frame")
        self._make_actions()
        self._lay_out()
        self.slider.valueChanged.connect(self._go_to)
        self.canvas.edited.connect(self.refresh)
        self.canvas.refused.connect(partial(self._say, role="error"))
        listen(self._show_shot, self.reader.changed)

    def _make_actions(self) -> None:
        new, slider = partial(action, self), self.slider
        self.back = new(
            "Previous frame", lambda: slider.setValue(slider.value() - 1), ",", "previous"
        )
        self.forward = new("Next frame", lambda: slider.setValue(slider.value() + 1), ".", "next")
        self.fit = new("Whole picture or face", self._toggle_zoom, "F", "fit")
        tip = "Mark a face in this picture that the scan missed"
        self.add = new("Add a missed face", self._toggle_marking, "Ctrl+Shift+A", "eyes", tip)
        self.add.setIconText("Add a face")
        self.add.setCheckable(True)
        tip = "The outline slid onto somebody else: make a new unknown of it from this frame on"
        self.cut = new("Cut the track at this frame", self._cut, "Ctrl+Shift+X", "split", tip)
        self.cut.setIconText("Cut here")
        self.commands = [self.back, self.forward, self.fit, self.add, self.cut]

    def _lay_out(self) -> None:
        steps = [tool_button(each) for each in (self.back, self.forward)]
        for step in steps:
            step.setAutoRepeat(True)
        tools = tool_button(self.fit), tool_button(self.add, True), tool_button(self.cut, True)
        self.as_new = button("Add as a new unknown", partial(self._add_face, own=False))
        self.as_own = button("", partial(self._add_face, own=True))
        marking = row(None, self.as_own, self.as_new, action_button(self.add, text="Cancel"))
        self._controls = QStackedWidget()
        self._controls.addWidget(holder(row(*steps, self.slider, *tools, grow=self.slider, gap=2)))
        self._controls.addWidget(holder(marking))
        self.setLayout(column(self.canvas, self.caption, self._controls, grow=self.canvas, gap=2))

    def open(self, stay: Stay | None, frame: int | None = None) -> None:
        self.stay = stay
        if stay is None:
            self.reader.clear()
        else:
            self.reader.show(stay.number, frame)

    def keep_up(self, stay: Stay) -> None:
        """The same track on a newer board, on which the frame's other faces may have changed."""
        self.stay = stay
        self.reader.outline_again()

    def refresh(self) -> None:
        shot, stay, editable = self.reader.shot, self.stay, self._live.editable
        frame, board = shot.picture.origin.frame if shot else None, self._live.board
        marking = bool(editable and shot and self.add.isChecked())
        self.add.setChecked(marking)
        if marking != self.canvas.marking:
            self.canvas.set_marking(marking)
        self._controls.setCurrentIndex(marking)
        for each in (self.back, self.forward, self.slider):
            each.setEnabled(bool(stay and stay.track.origin.frame is not None and not marking))
        self.fit.setEnabled(shot is not None)
        self.add.setEnabled(editable and shot is not None)
        first, last = (stay.track.sightings[at].frame or 0 if stay else 0 for at in (0, -1))
        self.cut.setEnabled(editable and not marking and first < (frame or 0) <= last)
        entry = board.by_track.get(stay.number) if board and stay else None
        self.as_own.setText(f"Add to {entry.title}" if entry else "")
        self.as_own.setVisible(bool(entry and entry.unknown))
        for each_button in (self.as_own, self.as_new):
            each_button.setEnabled(len(self.canvas.points) > 1)
        if self.reader.problem:
            self._say(self.reader.problem, "error")
        else:
            self._say(*((_MARKING, "accent") if marking else (shot.caption if shot else "",)))

    def _say(self, text: str, role: str = "caption") -> None:
        self.caption.setText(text)
        restyle(self.caption, "role", role)

    def _show_shot(self) -> None:
        shot, board, canvas = self.reader.shot, self._live.board, self.canvas
        pixels = shot.picture.pixels if shot else None
        if pixels is not canvas.pixels:
            known = canvas.pixels is not None and pixels is not None
            canvas.set_photo(pixels, keep_viewport=known)
            canvas.set_points(())
        canvas.faces = (
            [
                OutlinedFace(track, points, board.by_track[track].tag, track == shot.track)
                for track, points in shot.faces.items()
                if track in board.by_track
            ]
            if shot and board
            else []
        )
        canvas.update()
        if shot and not self.reader.busy:
            with QSignalBlocker(self.slider):
                self.slider.setRange(0, max(shot.frames - 1, 0))
                self.slider.setValue(shot.picture.origin.frame or 0)
        self.refresh()

    def _go_to(self, frame: int) -> None:
        if self.stay:
            self.reader.show(self.stay.number, frame)

    def _toggle_zoom(self) -> None:
        before = self.canvas.viewport
        self.canvas.fit()
        face = next((each for each in self.canvas.faces if each.followed), None)
        if face and self.canvas.viewport == before:
            self.canvas.frame_face(face.landmarks)

    def _toggle_marking(self) -> None:
        self.refresh()
        self.canvas.setFocus()

    def _add_face(self, own: bool) -> None:
        shot, board = self.reader.shot, self._live.board
        if shot and board and (view := Draft(shot.picture).edited(self.canvas.points).view):
            unknown = board.by_track[shot.track].unknown if own else None
            self._live.edit(partial(curating.add_face, view=view, unknown=unknown), self._added)

    def _added(self, unknown: int) -> None:
        self.add.setChecked(False)
        self.refresh()
        self.made.emit(unknown)

    def _cut(self) -> None:
        if (shot := self.reader.shot) and (frame := shot.picture.origin.frame):
            self._live.edit(partial(curating.cut, track=shot.track, frame=frame), self.made.emit)
