"""Above the photo: the file's other pages or members, its damage, and the recorder's clock."""

from collections.abc import Iterator
from pathlib import Path

from PySide6.QtCore import QStringListModel
from PySide6.QtWidgets import QComboBox, QListView, QWidget

from analyst_app.evidence.picture import Origin, Picture, aspect_in_words
from analyst_app.evidence.reading import read_still, still_places
from analyst_app.session import Session
from analyst_app.session.draft import Draft
from analyst_app.ui.widgets.controls import action
from analyst_app.ui.widgets.layout import column
from analyst_app.ui.widgets.text import label, restyle, tooltip

_LISTING, _READING = "probe-places", "probe-place"


class SourceBar(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._jobs, self._probe = session.jobs, session.probe
        self._origin: Origin | None = None
        self._listed: Path | None = None
        self._places: list[Origin] = []
        self._names = QStringListModel(self)
        self.places = QComboBox(minimumContentsLength=10)
        self.places.setModel(self._names)
        self.places.setView(QListView(uniformItemSizes=True))
        self.places.setSizeAdjustPolicy(
            QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
        )
        self.places.setAccessibleName("Picture in the file")
        self.places.setToolTip(tooltip("This file holds several pictures. Choose one to search."))
        self.places.activated.connect(self._choose)
        self.facts = label(role="caption", wrap=True)
        self.menu_actions = [
            action(self, "Previous picture in the file", lambda: self._step(-1), "Alt+Left"),
            action(self, "Next picture in the file", lambda: self._step(1), "Alt+Right"),
        ]
        self.setLayout(column(self.places, self.facts, gap=4))
        self._refresh()

    def show_origin(self, origin: Origin | None) -> None:
        if origin == self._origin:
            return
        self._origin = origin
        self._jobs.cancel(_READING)
        path = origin.path if origin and any(_place(origin)) else None
        if path != self._listed:
            self._listed = path
            self._jobs.cancel(_LISTING)
            self._offer([])
            if path:
                self._jobs.start(
                    "", lambda progress: still_places(path, progress), self._offer, key=_LISTING
                )
        self._refresh()

    def _offer(self, places: list[Origin]) -> None:
        self._places, count = places, len(places)
        self._names.setStringList(
            [f"{n} of {count} pictures: {at.place}" for n, at in enumerate(places, 1)]
        )
        self._refresh()

    def _refresh(self) -> None:
        origin, several = self._origin, len(self._places) > 1
        shown = (n for n, at in enumerate(self._places) if origin and _place(at) == _place(origin))
        self.places.setCurrentIndex(next(shown, -1))
        self.places.setVisible(several)
        for each in self.menu_actions:
            each.setEnabled(several)
        facts = " ".join(_facts(origin)) if origin else ""
        self.facts.setText(facts)
        self.facts.setVisible(bool(facts))
        restyle(self.facts, "role", "warning" if origin and origin.damage else "caption")
        self.setVisible(several or bool(facts))

    def _step(self, by: int) -> None:
        if 0 <= (index := self.places.currentIndex() + by) < len(self._places):
            self.places.setCurrentIndex(index)
            self._choose(index)

    def _choose(self, index: int) -> None:
        """A page that cannot be shown stays chosen, so that the next step passes it."""
        at, path = self._places[index], self._listed
        if path:
            self._jobs.start(
                "Opening the picture",
                lambda progress: read_still(path, at.record, member=at.member, page=at.page),
                self._show_picture,
                key=_READING,
            )

    def _show_picture(self, picture: Picture) -> None:
        """It takes the place of the picture on screen. On its own, it may be another person."""
        if len(self._probe.drafts) > 1:
            self._probe.edit(Draft(picture))
            self._probe.find_faces()
        else:
            self._probe.load(lambda progress: [picture])


def _place(origin: Origin) -> tuple[str | None, int | None, int | None]:
    return origin.member, origin.page, origin.record


def _facts(origin: Origin) -> Iterator[str]:
    if origin.damage:
        yield origin.damage.sentence
        if origin.damage.lost:
            yield "The lost part is striped."
    if origin.recorded_at:
        yield f"{'Camera' if origin.frame is None else 'Recorder'}’s clock: {origin.own_clock}."
    if origin.aspect and origin.aspect_assumed:
        shape = aspect_in_words(origin.aspect)
        yield f"The file states no shape, so {shape} is assumed. Change it under Options."
