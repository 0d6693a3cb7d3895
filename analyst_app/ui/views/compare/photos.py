"""The two sides together. Whatever is put on screen here is logged in the case as seen."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.base.progress import Progress
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Face
from analyst_app.report.qt_images import to_image
from analyst_app.session import Session
from analyst_app.session.comparing import PresentedComparison
from analyst_app.storage.case import Case
from analyst_app.storage.case.records import Side
from analyst_app.ui.views.compare.pane import Pane
from analyst_app.ui.views.compare.side import THUMBNAIL, ComparedSide
from analyst_app.ui.widgets.controls import action
from analyst_app.ui.widgets.layout import column, row
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.workflows.case import log_text
from analyst_app.workflows.case.examining.comparison import Offered, Shown
from analyst_app.workflows.search.query import ProbeView

_READING = "compare-photo"
_SIDES: tuple[Side, Side] = "probe", "known"
_COVERED = (
    "The other face is hidden",
    "First note which features the probe shows, so that the other face cannot suggest them.",
)


class ComparedPhotos(QWidget):
    changed = Signal()
    """A side shows another picture."""
    marked = Signal(object)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.faces: tuple[Face, ...] = ()
        self.covered = False
        self._shown: PresentedComparison | None = None
        self._loaded: object = None
        self._offers: list[Offered] = []
        self._recalled: object = None
        self._logged: object = None
        self._viewer: str | None = None
        """The second reviewer whose adjustments are on screen. The log may name a new one first."""
        self.probe = ComparedSide("Probe", "Alt+M")
        self.known = ComparedSide("Other face", "Alt+Shift+M")
        self.sides = self.probe, self.known
        self.notice = Banner()
        self._cover = QStackedWidget()
        self._cover.addWidget(self.known)
        self._cover.addWidget(EmptyState("blind", *_COVERED))
        both = row(self.probe, self._cover)
        both.setStretch(0, 1)
        both.setStretch(1, 1)
        self.setLayout(column(both, self.notice, grow=both))
        self._make_actions()
        for side in self.sides:
            side.pane.viewport_changed.connect(partial(self._follow, side.pane))
            side.pane.marked.connect(self.marked)
            side.adjusted.connect(self._settle)
        self.probe.strip.currentRowChanged.connect(self._show_probe)
        self.known.strip.currentRowChanged.connect(self._read_photo)

    def _make_actions(self) -> None:
        tip = "Zoom and pan both photos together"
        self.linked = action(self, "Link", lambda: None, "Ctrl+L", "link", tip)
        tip = "Turn each view so that its eyes are level"
        self.level = action(self, "Level", self._level, "Ctrl+T", "eyes", tip)
        tip = "Show both heads at the same size"
        self.heads = action(self, "Heads", self._frame_heads, "Ctrl+F", "person", tip)
        tip = "Show the whole of both photos"
        self.whole = action(self, "Whole photos", self._fit, "Ctrl+Shift+F", "fit", tip)
        tip = "Brightness, contrast and gamma for each side"
        self.adjust = action(self, "Adjust", self._show_sliders, "Ctrl+U", "adjust", tip)
        for each in (self.linked, self.level, self.adjust):
            each.setCheckable(True)
        self.linked.setChecked(True)
        self.viewing = [self.linked, self.level, self.heads, self.whole, self.adjust]

    @property
    def view(self) -> ProbeView | None:
        """The probe's, that is on screen."""
        views, index = self._shown.views if self._shown else (), self.probe.strip.currentRow()
        return views[index] if 0 <= index < len(views) else None

    def show_comparison(
        self, shown: PresentedComparison | None, covered: bool, afresh: bool
    ) -> None:
        """`afresh` drops the last reviewer's choice of photos, zoom and adjustments."""
        self._shown, self.covered, faces = shown, covered, shown.faces if shown else ()
        self._cover.setCurrentIndex(covered)
        if afresh:
            case = self._session.case.current
            self._viewer = case.history.second_reviewer if case else None
        if afresh or faces != self.faces:
            self.faces, self._recalled, self._logged = faces, None, None
            for side in self.sides:
                side.forget()
            self.probe.offer(_thumbnails(faces))
            self.probe.display(Shown.of_probe(self.view) if self.view else None)
            self._frame_heads()
        wanted = None if covered else shown
        if (key := (wanted and wanted.known_face, self._session.gallery.current)) != self._loaded:
            self._loaded = key
            self._load(wanted)
        elif afresh:
            self._load(wanted)
        self._settle()

    def _show_probe(self) -> None:
        self.probe.display(Shown.of_probe(self.view) if self.view else None)
        self._frame_heads()
        self._settle()

    def _load(self, shown: PresentedComparison | None) -> None:
        self._offers = []
        self.known.offer([])
        self.known.display(None)
        self._session.jobs.cancel(_READING)
        if shown is None:
            return

        def work(progress: Progress) -> tuple[list[Offered], list[QImage], Shown]:
            offers = shown.photos()
            return offers, _thumbnails(offer.face for offer in offers), offers[0].show()

        self._session.jobs.start("Reading the photos", work, self._offer, key=_READING)

    def _offer(self, loaded: tuple[list[Offered], list[QImage], Shown]) -> None:
        self._offers, thumbnails, first = loaded
        self.known.offer(thumbnails)
        self._show_photo(first)

    def _read_photo(self, index: int) -> None:
        if 0 <= index < len(self._offers):
            offer, jobs = self._offers[index], self._session.jobs
            jobs.start("Reading the photo", lambda _: offer.show(), self._show_photo, key=_READING)

    def _show_photo(self, photo: Shown) -> None:
        self.known.display(photo)
        self._frame_heads()
        self._settle()

    def _settle(self) -> None:
        self._recall()
        self._describe()
        self._log()
        self.changed.emit()

    def _recall(self) -> None:
        """Once for each examination: after that, the screen is newer than the log."""
        case, judging = self._session.case.current, self._shown and self._shown.judging
        if case and judging and judging != self._recalled:
            self._recalled, history = judging, case.history
            looks = judging.review(history).looks.get(history.second_reviewer, {})
            for name, side in zip(_SIDES, self.sides, strict=True):
                side.recall({key: look for (on, key), look in looks.items() if on == name})

    def _log(self) -> None:
        case, judging = self._session.case.current, self._shown and self._shown.judging
        photo, looks = self.known.pane.shown, [side.look for side in self.sides]
        # The photo may arrive when the view is hidden and the search has moved on.
        if not (self.isVisible() and case and case.writable and judging and photo):
            return

        viewer = self._viewer

        def write(case: Case) -> None:
            if case.history.second_reviewer != viewer:  # The screen was handed over meanwhile.
                return
            judging.look_at(case, photo)
            for name, look in zip(_SIDES, looks, strict=True):
                if look:
                    judging.display(case, name, look)

        if (judging, photo, looks) != self._logged:
            self._logged = judging, photo, looks
            self._session.case.record(write)

    def _describe(self) -> None:
        name, shown, photo = self._session.case.picture_label, self._shown, self.known.pane.shown
        source = name(self.view.picture.origin) if self.view else ""
        self.probe.caption.setText(_joined(log_text.look(self.probe.look), source))
        self.known.title.setText(shown.label if shown else "")
        told = [f"Photo {self.known.strip.currentRow() + 1} of {len(self._offers)}"]
        problem = photo.problem if photo else ""
        if shown and shown.details is not None:
            if photo and photo.original:
                told.append(name(photo.original.origin))
            told += [f"{title}: {value}" for title, value in shown.details.items()]
        else:  # A file's name or path may give away the person's.
            problem = problem and "The original cannot be read."
        self.known.caption.setText(_joined(log_text.look(self.known.look), *told) if photo else "")
        self.notice.say(problem and f"This is only the gallery's crop. {problem}", "warning")

    def _follow(self, leader: Pane, viewport: object) -> None:
        if self.linked.isChecked():
            next(side.pane for side in self.sides if side.pane is not leader).follow(leader)

    def _frame_heads(self) -> None:
        room = max(side.pane.useful_room for side in self.sides)
        for side in self.sides:
            side.pane.frame_head(room, self.level.isChecked())

    def _level(self) -> None:
        for side in self.sides:
            side.pane.set_level(self.level.isChecked())

    def _fit(self) -> None:
        for side in self.sides:
            side.pane.fit()
        self._level()

    def _show_sliders(self) -> None:
        for side in self.sides:
            side.tone.setVisible(self.adjust.isChecked())


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _thumbnails(faces: Iterable[Face]) -> list[QImage]:
    """At twice their size on screen, to be sharp on any display."""
    return [to_image(portrait(face, 2 * THUMBNAIL[0], 2 * THUMBNAIL[1])) for face in faces]
