"""A pane with its title, and a strip to choose among several photos."""

from collections.abc import Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from analyst_app.ui.views.compare.pane import Pane
from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.layout import column
from analyst_app.ui.widgets.text import ElidedLabel

THUMBNAIL = (50, 60)


class ComparedSide(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.title = ElidedLabel(name, "heading")
        self.caption = ElidedLabel(role="caption")
        self.pane = Pane(name)
        self.strip = QListWidget()
        self.strip.setAccessibleName(f"{name} photos")
        self.strip.setFlow(QListView.Flow.LeftToRight)
        self.strip.setIconSize(QSize(*THUMBNAIL))
        self.strip.setFixedHeight(THUMBNAIL[1] + 12)
        self.strip.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        heading = column(self.title, self.caption, gap=0)
        self.setLayout(column(heading, self.pane, self.strip, grow=self.pane, gap=6))

    def offer(self, thumbnails: Sequence[QImage]) -> None:
        """The first is chosen, silently."""
        with QSignalBlocker(self.strip):
            self.strip.clear()
            for number, image in enumerate(thumbnails, 1):
                item = QListWidgetItem(photo_icon(image), "", self.strip)
                item.setSizeHint(QSize(THUMBNAIL[0] + 14, THUMBNAIL[1] + 10))
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Photo {number}")
            self.strip.setCurrentRow(0)
