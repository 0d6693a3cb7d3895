"""The controls under a video probe."""

from pathlib import Path

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QHideEvent
from PySide6.QtWidgets import QComboBox, QSpinBox, QWidget

from analyst_app.base.wording import counted
from analyst_app.evidence.picture import Adjustments, Origin, Viewing, clock
from analyst_app.faces.tracking.track import BEST_FRAMES
from analyst_app.session.jobs import Jobs
from analyst_app.ui import theme
from analyst_app.ui.views.video.display_menu import DisplayMenu
from analyst_app.ui.views.video.player import Player
from analyst_app.ui.views.video.timeline import Timeline
from analyst_app.ui.views.video.track_list import TrackList
from analyst_app.ui.widgets.controls import action, action_button, menu_button, tool_button
from analyst_app.ui.widgets.layout import column, holder, row
from analyst_app.ui.widgets.text import label, tooltip
from analyst_app.workflows.tracks import ChosenFrame, Scan, best_views, find_tracks

_SCANNING, _CHOOSING = "video-scan", "video-track"


class VideoStrip(QWidget):
    picture_changed = Signal(object)
    """A `Picture`: the analyst moved to another frame."""
    views_chosen = Signal(object)
    """A track's best frames, best first, each a `ChosenFrame`; see `scan.viewing` too."""
    scanned = Signal()
    failed = Signal(str)

    def __init__(self, jobs: Jobs) -> None:
        super().__init__()
        self._jobs = jobs
        self.scan: Scan | None = None
        self._adjustments = Adjustments()
        self.player = Player(jobs, self)
        self.timeline = Timeline()
        self.tracks = TrackList()
        self.frame_box = QSpinBox(prefix="Frame ")
        self.frame_box.setKeyboardTracking(False)
        self.frame_box.setAccessibleName("Frame")
        self.frame_box.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.cameras = QComboBox()
        self.cameras.setAccessibleName("Camera")
        self.cameras.setToolTip(tooltip("This file holds several cameras. Choose one."))
        self.time, self.summary = label(role="caption"), label(role="caption", wrap=True)
        self.time.setFont(theme.font(12))
        self.time.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.display_menu = DisplayMenu(self.player, self)
        tip = f"Search with up to {BEST_FRAMES} frames of a track, not just its best one"
        self.pool = action(self, "Pool a track's best frames", self._choose_track, tip=tip)
        self.pool.setCheckable(True)
        self.pool.setChecked(True)
        self.display_menu.addSeparator()
        self.display_menu.addAction(self.pool)
        self.menu_actions = self._make_actions()
        self._lay_out()
        self._connect()
        self._show_video()

    def open(self, path: Path | None, at: Origin | None = None) -> None:
        """Show a video's first frame, unless `at` is on screen already. None closes the video."""
        self.player.open(path, at)

    def follow(self, origin: Origin, adjustments: Adjustments | None = None) -> None:
        """Learn what is on screen, which undo may have changed. A scan sees it the same way."""
        self._adjustments = adjustments or Adjustments()
        self.player.follow(origin)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.open(None)

    def hideEvent(self, event: QHideEvent) -> None:
        if self.player.playing:
            self.player.toggle_playing()

    def _make_actions(self) -> list[QAction]:
        player = self.player
        self.back = action(self, "Previous frame", lambda: player.step(-1), ",", "previous")
        self.forward = action(self, "Next frame", lambda: player.step(1), ".", "next")
        self.play = action(self, "Play or pause", player.toggle_playing, "K", "play")
        self.find_faces = action(
            self,
            "Find faces in the video",
            self._find_faces,
            "Ctrl+Shift+F",
            "detect",
            "Scan between the timeline's grips, and offer each face's best frames",
        )
        self.next_camera = action(self, "Next camera in the file", self._next_camera, "Alt+Down")
        actions = [
            self.play,
            self.back,
            self.forward,
            action(self, "Back one second", lambda: player.skip(-1), "J"),
            action(self, "Forward one second", lambda: player.skip(1), "L"),
            action(self, "Start the scan at this frame", self._start_here, "["),
            action(self, "End the scan at this frame", self._end_here, "]"),
            self.find_faces,
            self.next_camera,
            self.display_menu.menuAction(),
        ]
        self.addActions(actions)
        return actions

    def _lay_out(self) -> None:
        tip = "Correct a squeezed picture, or separate interlaced fields"
        options = menu_button("Options", self.display_menu, tip)
        steps = [tool_button(step) for step in (self.back, self.play, self.forward)]
        steps[0].setAutoRepeat(True)
        steps[2].setAutoRepeat(True)
        controls = row(
            row(*steps, gap=0),
            self.frame_box,
            None,
            options,
            action_button(self.find_faces, text="Find faces"),
            gap=4,
        )
        self._found = holder(row(self.tracks, self.summary, grow=self.tracks))
        position = row(self.cameras, self.timeline, self.time, grow=self.timeline, gap=4)
        self.setLayout(column(position, controls, self._found, gap=4))

    def _connect(self) -> None:
        self.player.opened.connect(self._show_video)
        self.player.changed.connect(self._show_position)
        self.player.picture_ready.connect(self.picture_changed)
        self.player.failed.connect(self.failed)
        self.cameras.activated.connect(lambda index: self.player.set_camera(index + 1))
        self.timeline.valueChanged.connect(self.player.go_to)
        self.frame_box.valueChanged.connect(self.player.go_to)
        self.tracks.currentRowChanged.connect(self._mark_tracks)
        self.tracks.itemClicked.connect(self._choose_track)
        self.tracks.itemActivated.connect(self._choose_track)

    def _show_video(self) -> None:
        video = self.player.video
        self._jobs.cancel(_SCANNING)
        self._jobs.cancel(_CHOOSING)
        self.scan = None
        self.tracks.clear()
        self._found.hide()
        self.setEnabled(video is not None)
        for each in self.menu_actions:
            each.setEnabled(video is not None)
        count = video.cameras if video else 1
        self.cameras.clear()
        self.cameras.addItems([f"Camera {n} of {count}" for n in range(1, count + 1)])
        self.cameras.setVisible(count > 1)
        self.next_camera.setEnabled(count > 1)
        with QSignalBlocker(self.timeline), QSignalBlocker(self.frame_box):
            self.timeline.reset(len(video) if video else 1)
            self.timeline.setPageStep(max(1, round(video.rate)) if video else 1)
            self.frame_box.setMaximum(self.timeline.maximum())
        self.frame_box.setToolTip(tooltip(f"Type a frame, from 0 to {self.timeline.maximum()}"))

    def _show_position(self) -> None:
        player = self.player
        for control in (self.timeline, self.frame_box):
            with QSignalBlocker(control):
                control.setValue(player.frame)
        self.cameras.setCurrentIndex((player.video.stream or 1) - 1 if player.video else 0)
        self.play.setIcon(theme.icon("pause" if player.playing else "play"))
        self.time.setText(clock(player.video.seconds(player.frame)) if player.video else "")

    def _next_camera(self) -> None:
        self.player.set_camera((self.cameras.currentIndex() + 1) % self.cameras.count() + 1)

    def _start_here(self) -> None:
        frame, end = self.player.frame, self.timeline.span[-1]
        self.timeline.set_span(frame, end if end >= frame else self.timeline.maximum())

    def _end_here(self) -> None:
        frame, start = self.player.frame, self.timeline.span[0]
        self.timeline.set_span(start if start <= frame else 0, frame)

    def _find_faces(self) -> None:
        if video := self.player.video:
            span = self.timeline.span
            viewing = Viewing(self.player.field, self.player.aspect, self._adjustments)
            self._jobs.start(
                "Scanning the video",
                lambda progress: find_tracks(video.path, span, viewing, progress, video.stream),
                self._show_scan,
                self.failed.emit,
                key=_SCANNING,
            )

    def _show_scan(self, scan: Scan) -> None:
        if video := self.player.video:
            self.tracks.clear()
            self.scan = scan
            self.tracks.show_tracks(scan.tracks, video)
            self.summary.setText(_summary(scan))
            self.tracks.setVisible(bool(scan.tracks))
            self._found.show()
            self._mark_tracks()
            self.scanned.emit()

    def _mark_tracks(self) -> None:
        spans = [range(t.first, t.last + 1) for t in self.scan.tracks] if self.scan else []
        chosen = self.tracks.currentRow()
        self.timeline.show_marks(spans, spans[chosen] if 0 <= chosen < len(spans) else None)

    def _choose_track(self) -> None:
        video, scan, chosen = self.player.video, self.scan, self.tracks.currentRow()
        if video and scan and chosen >= 0:
            count = BEST_FRAMES if self.pool.isChecked() else 1
            self._jobs.start(
                "Reading the best frames",
                lambda progress: best_views(video, scan, scan.tracks[chosen], count, progress),
                self._offer,
                self.failed.emit,
                key=_CHOOSING,
            )

    def _offer(self, views: list[ChosenFrame]) -> None:
        self.player.stop()
        self.player.follow(views[0].picture.origin)
        self.views_chosen.emit(views)


def _summary(scan: Scan) -> str:
    sentences = [f"{counted(len(scan.tracks), 'track')}."]
    if scan.damaged:
        sentences.append(f"{counted(scan.damaged, 'damaged frame')} skipped.")
    if not scan.tracks:
        return " ".join(["No face found. Step to one and click its eyes.", *sentences[1:]])
    return " ".join([*sentences, "Click one to search."])
