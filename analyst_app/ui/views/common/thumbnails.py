"""Portraits of the open case's faces, read in the background as they come into sight."""

from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QWidget

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.report.portraits import legible_portrait
from analyst_app.session import Session
from analyst_app.storage.case.records import StoredFace
from analyst_app.ui.widgets.listening import listen
from analyst_app.workflows.case.restore import restore_face

SIZE = 102, 119
_PER_JOB, _KEPT = 24, 1200


class Thumbnails(QObject):
    loaded = Signal()
    """Whoever asked should paint again."""

    def __init__(self, session: Session, owner: QWidget) -> None:
        super().__init__(owner)
        self._session, self._owner = session, owner
        self._key = f"thumbnails of {type(owner).__name__}"
        self._images: dict[StoredFace, QImage] = {}
        self._wanted: dict[StoredFace, None] = {}
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._load)
        listen(self._forget, session.case.changed)

    def of(self, crop: StoredFace) -> QImage:
        """Null until it is read, and for a crop that is damaged."""
        if crop not in self._images:
            self._wanted[crop] = None
            self._soon.start()
        return self._images.get(crop, QImage())

    def _load(self) -> None:
        """Only the last few: whatever is still in sight is asked for again."""
        case, jobs = self._session.case.current, self._session.jobs
        if not (case and self._wanted) or jobs.running(self._key):
            return
        crops, self._wanted = list(self._wanted)[-_PER_JOB:], {}
        width, height = (round(side * self._owner.devicePixelRatioF()) for side in SIZE)

        def read(progress: Progress) -> dict[StoredFace, QImage]:
            images = dict.fromkeys(crops, QImage())
            for crop in crops:
                with suppress(Refusal):
                    images[crop] = legible_portrait(restore_face(case, crop), width, height)
            return images

        jobs.start("", read, self._keep, key=self._key)

    def _keep(self, images: dict[StoredFace, QImage]) -> None:
        self._images.update(images)
        self._wanted.clear()
        for crop in list(self._images)[:-_KEPT]:
            del self._images[crop]
        self.loaded.emit()

    def _forget(self) -> None:
        self._session.jobs.cancel(self._key)
        self._images, self._wanted = {}, {}
