"""The filter by details, offering the open gallery's columns."""

from functools import partial

from analyst_app.session import Session
from analyst_app.storage.gallery import DetailColumn, Gallery
from analyst_app.ui.views.common.filter import DetailFilter

LARGE = 10_000
"""People. Counting their details takes a moment."""


class GalleryFilter(DetailFilter):
    def __init__(self, session: Session, key: str) -> None:
        self._session, self._key = session, key
        self._counted: str | None = None
        """The digest of the gallery whose columns are known, or are being read."""
        super().__init__()

    @property
    def offered(self) -> bool:
        return self._only_when_asked or super().offered

    def forget_columns(self) -> None:
        self._session.jobs.cancel(self._key)
        self._counted = None
        self.set_columns(())

    def follow_gallery(self) -> None:
        """Read the columns ahead, so that the dialog opens at once."""
        gallery, state = self._session.gallery.current, self._session.gallery.state
        if self._only_when_asked:
            self.set_columns(())
        elif gallery and state and state.digest != self._counted:
            self._counted = state.digest
            work = partial(_columns_of, gallery)
            self._session.jobs.start("", work, self.set_columns, key=self._key, ended=self._ended)

    @property
    def _only_when_asked(self) -> bool:
        """Or every workstation would have the server count again after each enrolment."""
        gallery, state = self._session.gallery.current, self._session.gallery.state
        return bool(gallery and state and gallery.shared and state.people > LARGE)

    def _ask(self) -> None:
        if self._only_when_asked and (gallery := self._session.gallery.current):
            work = partial(_columns_of, gallery)
            self._session.jobs.start("Counting the details", work, self._open_with, key=self._key)
        else:
            super()._ask()

    def _open_with(self, columns: list[DetailColumn]) -> None:
        self.set_columns(columns)
        if not columns:
            self._session.report("The gallery's people have no details to filter by.", "info")
        elif self.isVisible() and self.edit.isEnabled():
            super()._ask()

    def _ended(self) -> None:
        if not (self._columns or self._session.jobs.running(self._key)):
            self._counted = None  # If it was cancelled, the next showing tries again.


def _columns_of(gallery: Gallery, _: object) -> list[DetailColumn]:
    return gallery.details().columns()
