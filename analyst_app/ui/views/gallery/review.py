"""The review queue: two clicks finish a photo and bring up the next."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QStackedWidget, QWidget

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Picture
from analyst_app.faces.alignment import portrait
from analyst_app.faces.face import Landmarks, Points
from analyst_app.faces.placers import ANALYST
from analyst_app.session import Session
from analyst_app.storage.gallery import Gallery, Location, Photo
from analyst_app.ui import theme
from analyst_app.ui.views.gallery import edits
from analyst_app.ui.views.gallery.eyes_dialog import correct_eyes
from analyst_app.ui.widgets.controls import action, action_button, allow
from analyst_app.ui.widgets.images import ImageBox
from analyst_app.ui.widgets.layout import Card, column, holder, row
from analyst_app.ui.widgets.marking import MarkingCanvas, landmarks_of
from analyst_app.ui.widgets.notices import Banner, EmptyState
from analyst_app.ui.widgets.text import ElidedLabel, label
from analyst_app.workflows.gallery.curate import place_eyes
from analyst_app.workflows.gallery.originals import read_original

_LISTING, _READING = "review-list", "review-photo"
_STEPS = ("Click the centre of one pupil.", "Click the other pupil to save and go on.")
_PAUSE_MS = 15_000
"""After this long with no photo finished, the rest of the queue is not waited for."""


@dataclass(frozen=True)
class _WaitingPhoto:
    photo: Photo
    original: Picture | None
    problem: str = ""


class _ReviewCanvas(MarkingCanvas):
    """The detector's guess is only drawn, so that two clicks always mean two new eyes."""

    proposed: Landmarks | None = None

    def paint_over(self, painter: QPainter) -> None:
        if self.proposed and not self.points:
            radius = max(5.0, 0.16 * self.proposed.eye_distance * self.viewport.zoom)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for eye in (self.proposed.right_eye, self.proposed.left_eye):
                centre = self.to_widget(eye)
                painter.setPen(QPen(theme.colour("black", 0.55), 3.5))
                painter.drawEllipse(centre, radius, radius)
                painter.setPen(QPen(theme.colour(theme.WARNING), 1.5, Qt.PenStyle.DashLine))
                painter.drawEllipse(centre, radius, radius)
        super().paint_over(painter)


class ReviewTab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.queue: list[int] = []
        self.item: _WaitingPhoto | None = None
        self._wanted = self._newest = 0
        self._saving: set[int] = set()
        self._last: int | None = None
        self._grown: Location | None = None
        self._rechecking = QTimer(self, singleShot=True)
        self._rechecking.timeout.connect(lambda: session.rechecks.run(self._grown))
        self.canvas = _ReviewCanvas("The photo to review")
        self.canvas.edited.connect(self._clicked)
        self.accept = action(self, "Accept proposed eyes", self._accept, "Ctrl+Return", "check")
        self.previous = action(self, "Previous photo", lambda: self.step(-1), "PgUp", "previous")
        self.skip = action(self, "Skip photo", lambda: self.step(1), "PgDown", "next")
        self.discard = action(self, "Remove from the queue…", self._discard, "Del", "remove")
        self.redo = action(self, "Correct the last photo…", self._redo, "Ctrl+Shift+K", "eyes")
        self.commands = [self.accept, self.previous, self.skip, self.discard, self.redo]
        self.position, self.step_text = label(role="caption"), label(wrap=True)
        self.name, self.file = ElidedLabel(role="title"), ElidedLabel(role="muted")
        self.reason = Banner()
        self.canvas.refused.connect(self.reason.say)
        self.saved = ImageBox("The face saved last", 104, 120)
        self.saved.setFixedHeight(120)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.canvas)
        self._pages.addWidget(
            EmptyState(
                "check",
                "Nothing waits for review",
                "Photos with no face, several faces or doubtful eyes come here when you add them.",
            )
        )
        self.setLayout(row(self._pages, self._side(), grow=self._pages))
        self.clear()

    def _side(self) -> QWidget:
        self._current = Card(
            "",
            *(self.position, self.name, self.file, self.reason, self.step_text),
            action_button(self.accept, "primary"),
            row(
                action_button(self.previous, text="Previous"), action_button(self.skip, text="Skip")
            ),
            action_button(self.discard),
        )
        self._done = Card("Saved last", self.saved, action_button(self.redo, text="Correct…"))
        side = holder(column(self._current, self._done, None))
        side.setFixedWidth(310)
        return side

    def clear(self) -> None:
        for key in (_LISTING, _READING):
            self._session.jobs.cancel(key)
        self.queue, self._saving, self._last = [], set(), None
        self._open(0)

    def reload(self) -> None:
        if gallery := self._session.gallery.current:
            last = self._last

            def read(_: object) -> tuple[list[int], Pixels | None]:
                return gallery.waiting(), _saved_face(gallery, last)

            self._session.jobs.start("", read, self._listed, key=_LISTING)

    def begin_with_newest(self, count: int) -> None:
        """At the first of so many, once the queue is next listed."""
        self._newest = count

    def step(self, by: int) -> None:
        if self.queue:
            self._open(self.queue[(bisect_left(self.queue, self._wanted) + by) % len(self.queue)])

    def enable(self) -> None:
        shown, denied = self.isVisible(), self._session.gallery.denied
        allow(self.accept, shown and self.canvas.proposed is not None, denied.editing)
        allow(self.discard, shown and self.item is not None, denied.erasing)
        allow(self.redo, shown and self._last is not None, denied.editing)
        self.canvas.setEnabled(not denied.editing)
        self.step_text.setText(denied.editing or _STEPS[bool(self.canvas.points)])
        for command in (self.previous, self.skip):
            command.setEnabled(shown and len(self.queue) > 1)

    def _listed(self, result: tuple[list[int], Pixels | None]) -> None:
        waiting, face = result
        self.queue = [number for number in waiting if number not in self._saving]
        self.saved.set_pixels(face)
        if self._last in self.queue:  # Its save was refused.
            self._last = None
        newest, self._newest = self._newest, 0
        if newest and self.queue:
            self._open(self.queue[-newest:][0])
        elif self._wanted not in self.queue or (self.item and self.item.problem):
            self._open_nearest()
        self._describe()

    def _open_nearest(self) -> None:
        if self.queue:
            self.step(0)
        else:
            self._open(0)

    def _open(self, photo_id: int) -> None:
        """The old photo goes at once, so that a quick click can never land on it."""
        self._wanted, self.item, self.canvas.proposed = photo_id, None, None
        self.canvas.set_photo(None)
        self._session.jobs.cancel(_READING)
        if photo_id and (gallery := self._session.gallery.current):
            self._session.jobs.start(
                "", lambda _: _read(gallery, photo_id), self._show, key=_READING
            )
        self._describe()

    def _show(self, item: _WaitingPhoto) -> None:
        self.item, review = item, item.photo.review
        self.name.setText(item.photo.subject)
        self.file.setText(item.photo.origin.label)
        if item.original and review:
            self.canvas.proposed = review.proposed
            self.canvas.set_photo(item.original.pixels)
            self.canvas.set_points((review.first_click,) if review.first_click else ())
            self.reason.say(review.reason, "warning")
        else:
            self.reason.say(item.problem, "error")
        self._describe()

    def _describe(self) -> None:
        self._pages.setCurrentIndex(int(not self.queue))
        self._current.setVisible(bool(self.queue))
        self._done.setVisible(self._last is not None)
        place = bisect_left(self.queue, self._wanted) + 1
        self.position.setText(f"Photo {place:,} of {len(self.queue):,} waiting")
        self.enable()

    def _clicked(self, points: Points) -> None:
        if marks := landmarks_of(points):
            self._finish(marks, ANALYST)
        elif self.item and (gallery := self._session.gallery.current):
            photo_id, point = self.item.photo.id, next(iter(points), None)
            edits.edit(self._session, "", gallery, lambda e: e.save_click(photo_id, point))
            self._describe()

    def _accept(self) -> None:
        review = self.item.photo.review if self.item else None
        if review and review.proposed and review.proposed_by:
            self._finish(review.proposed, review.proposed_by)

    def _finish(self, marks: Landmarks, placed_by: str) -> None:
        item, gallery, saving = self.item, self._session.gallery.current, self._saving
        if not (gallery and item and item.original):
            return
        photo_id, photo, original = item.photo.id, item.photo, item.original

        def place() -> None:
            try:
                place_eyes(gallery, photo, original, marks, placed_by)
            except Exception:
                saving.discard(photo_id)  # Back into the queue.
                raise

        self._last = photo_id
        saving.add(photo_id)
        self.queue.remove(photo_id)
        self._open_nearest()
        edits.save(self._session, "Saving the eyes", place, then=partial(self._saved, gallery))

    def _saved(self, gallery: Gallery) -> None:
        """Only now can the person be found, so the recheck after their enrolment missed them."""
        self._grown = gallery.location
        self._rechecking.start(_PAUSE_MS if self.queue else 0)

    def _discard(self) -> None:
        if self.item and (gallery := self._session.gallery.current):
            edits.remove_photo(self._session, gallery, self.item.photo, self)

    def _redo(self) -> None:
        if self._last and (gallery := self._session.gallery.current):
            correct_eyes(self._session, gallery, self._last, self)


def _read(gallery: Gallery, photo_id: int) -> _WaitingPhoto:
    photo = gallery.photo(photo_id)
    try:
        return _WaitingPhoto(
            photo, read_original(photo), "" if photo.review else "It has eyes now."
        )
    except Refusal as refusal:
        return _WaitingPhoto(photo, None, str(refusal))


def _saved_face(gallery: Gallery, photo_id: int | None) -> Pixels | None:
    try:
        return portrait(gallery.face(photo_id), 208, 240) if photo_id else None
    except Refusal:  # Not saved yet, or removed since.
        return None
