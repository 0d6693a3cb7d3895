"""A pane with its title, its adjustments, and a strip to choose among several photos."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QListView, QListWidget, QListWidgetItem, QWidget

from analyst_app.evidence.picture import Adjustments
from analyst_app.storage.case.records import Look
from analyst_app.storage.stored import StoredAdjustments
from analyst_app.ui.views.compare.pane import Pane
from analyst_app.ui.views.search.probe.adjust import AdjustPanel
from analyst_app.ui.widgets.controls import action, tool_button
from analyst_app.ui.widgets.images import photo_icon
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.text import ElidedLabel
from analyst_app.workflows.case.examining.comparison import Shown

THUMBNAIL = (50, 60)


class ComparedSide(QWidget):
    adjusted = Signal()
    """The reviewer changed `look`."""

    def __init__(self, name: str, mirror_keys: str) -> None:
        super().__init__()
        self._looks: dict[str, Look] = {}
        self.title = ElidedLabel(name, "heading")
        self.caption = ElidedLabel(role="caption")
        self.pane = Pane(name)
        self.tone = AdjustPanel()
        self.tone.hide()
        self.mirror = action(
            self, f"Mirror the {name.lower()}", self._mirror, mirror_keys, "mirror"
        )
        self.mirror.setCheckable(True)
        self.strip = QListWidget()
        self.strip.setAccessibleName(f"{name} photos")
        self.strip.setFlow(QListView.Flow.LeftToRight)
        self.strip.setIconSize(QSize(*THUMBNAIL))
        self.strip.setFixedHeight(THUMBNAIL[1] + 12)
        self.strip.setHorizontalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.strip.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        words = column(self.title, self.caption, gap=0)
        heading = row(words, tool_button(self.mirror), grow=words)
        self.setLayout(column(heading, self.pane, self.tone, self.strip, grow=self.pane, gap=6))
        self.tone.moving.connect(lambda tone: self.pane.set_look(tone, self.pane.mirrored))
        self.tone.settled.connect(lambda tone: self._change(tone, self.pane.mirrored))

    def offer(self, thumbnails: Sequence[QImage]) -> None:
        """The first is chosen, silently."""
        with QSignalBlocker(self.strip):
            self.strip.clear()
            for number, image in enumerate(thumbnails, 1):
                item = QListWidgetItem(photo_icon(image), "", self.strip)
                item.setSizeHint(QSize(THUMBNAIL[0] + 14, THUMBNAIL[1] + 10))
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"Photo {number}")
            self.strip.setCurrentRow(0)

    @property
    def look(self) -> Look | None:
        """None with no original, since the log could not say what was adjusted."""
        shown = self.pane.shown
        if not (shown and shown.key):
            return None
        own = Look(shown.key, StoredAdjustments.of(shown.adjustments), False)
        return self._looks.get(shown.key, own)

    def display(self, shown: Shown | None) -> None:
        self.pane.display(shown)
        self._apply()

    def recall(self, looks: Mapping[str, Look]) -> None:
        """A picture that is not among these keeps the look that it last had."""
        self._looks |= looks
        self._apply()

    def forget(self) -> None:
        self._looks = {}

    def _apply(self) -> None:
        look = self.look
        tone, mirrored = (
            (look.adjustments.live(), look.mirrored) if look else (Adjustments(), False)
        )
        self.pane.set_look(tone, mirrored)
        self.tone.show_adjustments(tone)
        self.mirror.setChecked(mirrored)
        for control in (self.tone, self.mirror):
            control.setEnabled(look is not None)

    def _mirror(self) -> None:
        if look := self.look:
            self._change(look.adjustments.live(), not look.mirrored)

    def _change(self, tone: Adjustments, mirrored: bool) -> None:
        if look := self.look:
            self.recall({look.picture: Look(look.picture, StoredAdjustments.of(tone), mirrored)})
            self.adjusted.emit()
