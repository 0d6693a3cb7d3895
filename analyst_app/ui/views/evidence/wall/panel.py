"""One unknown: their frame, their best frames, and where and when they appear."""

from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QWidget

from analyst_app.session import Session
from analyst_app.session.evidence.board import WallEntry
from analyst_app.session.evidence.lanes import Stay
from analyst_app.session.evidence.live_board import LiveBoard
from analyst_app.ui.views.common.thumbnails import Thumbnails
from analyst_app.ui.views.evidence.wall.card_list import CardList
from analyst_app.ui.views.evidence.wall.cards import FRAME, paint_frame
from analyst_app.ui.views.evidence.wall.viewer import FrameViewer
from analyst_app.ui.views.evidence.wall.whereabouts import LANE, WhereaboutsChart
from analyst_app.ui.widgets.layout import column, scrolling

_LANES_IN_SIGHT = 3


class UnknownPanel(QWidget):
    def __init__(self, session: Session, live: LiveBoard, faces: Thumbnails) -> None:
        super().__init__()
        self._live = live
        self.entry: WallEntry | None = None
        self.viewer = FrameViewer(session, live)
        self.frames = CardList("Best frames", FRAME, partial(paint_frame, faces), wrap=False)
        self.chart = WhereaboutsChart()
        self._lanes = scrolling(self.chart)
        self.setLayout(column(self.viewer, self.frames, self._lanes, grow=self.viewer, gap=2))
        faces.loaded.connect(self.frames.viewport().update)
        self.frames.chosen_changed.connect(self._open_frame)
        self.frames.clicked.connect(self._open_frame)
        self.chart.picked.connect(self._open_stay)

    @property
    def chosen_tracks(self) -> list[int]:
        return list(dict.fromkeys(each.stay.number for each in self.frames.chosen))

    def show_entry(self, entry: WallEntry | None) -> None:
        """The frame stays while its track is still this entry's."""
        before, self.entry, board = self.entry, entry, self._live.board
        if entry is before:
            return
        followed, chosen = self.viewer.stay, {id(each.kept) for each in self.frames.chosen}
        self.chart.show_entry(entry)
        self._lanes.setFixedHeight(min(self.chart.height(), _LANES_IN_SIGHT * LANE))
        if not (entry and board):
            self.frames.fill((), ())
            self.viewer.open(None)
            return
        holder = board.by_track.get(followed.number) if followed else None
        moved_on = entry.key[0] == "found" and not (before and before.key == entry.key)
        if followed and holder and holder.stays is entry.stays and not moved_on:
            rows = [row for row, each in enumerate(entry.frames) if id(each.kept) in chosen]
            self.frames.fill(entry.frames, entry.captions, rows)
            self.viewer.keep_up(board.stays[followed.number])
            self.chart.follow(self.viewer.stay)
        else:
            self.frames.fill(entry.frames, entry.captions)
            self.follow(entry.best, entry.best.track.origin.frame)

    def follow(self, stay: Stay, frame: int | None) -> None:
        own = [(row, it) for row, it in enumerate(self.frames.items) if it.stay is stay]
        with QSignalBlocker(self.frames):
            self.frames.choose(
                [row for row, each in own if each.frame == frame or own[0][0] == row][-1:]
            )
        self.viewer.open(stay, frame)
        self.chart.follow(stay)

    def _open_frame(self) -> None:
        if (index := self.frames.currentIndex()).isValid():
            frame = self.frames.items[index.row()]
            self.viewer.open(frame.stay, frame.frame)
            self.chart.follow(frame.stay)

    def _open_stay(self, stay: Stay, through: float) -> None:
        sightings = stay.track.sightings
        self.follow(stay, sightings[round(through * (len(sightings) - 1))].frame)
