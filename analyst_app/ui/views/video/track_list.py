"""The faces that a scan found, one tile a track."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem

from analyst_app.base.wording import counted
from analyst_app.evidence.picture import clock
from analyst_app.report.qt_images import to_image
from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.text import tooltip
from analyst_app.workflows.tracks import THUMBNAIL, ListedTrack

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

_FACE = QSize(*THUMBNAIL) / 2
_SCROLL_BAR = 14


class TrackList(QListWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Faces found in the video")
        self.setFlow(QListWidget.Flow.LeftToRight)
        self.setIconSize(_FACE)
        self.setHorizontalScrollMode(QListWidget.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setFixedHeight(_FACE.height() + _SCROLL_BAR)

    def show_tracks(self, tracks: list[ListedTrack], video: "Video") -> None:
        self.clear()
        for track in tracks:
            start, end = (clock(video.seconds(frame)) for frame in (track.first, track.last))
            item = QListWidgetItem(photo_icon(to_image(track.thumbnail)), "", self)
            item.setSizeHint(_FACE + QSize(10, 2))
            best = ", ".join(str(sighting.frame) for sighting in track.best)
            about = f"{start} to {end}, seen {counted(track.sightings, 'time')}"
            item.setToolTip(tooltip(f"{about}\nBest frames: {best}"))
            item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Face from {about}")
