"""Noticing that a colleague has enrolled faces in a server's gallery."""

import time

from psygnal import Signal

from analyst_app.session.gallery import OpenGallery
from analyst_app.session.jobs import Jobs

_LOOKING = "newcomers"
_PAUSE, _LONGEST_WAIT = 15.0, 600.0
"""Seconds. An enrolment is taken to be over after a pause, but it may go on for hours."""


class Newcomers:
    arrived = Signal()
    """Again at each poll, until they are accounted for."""

    def __init__(self, jobs: Jobs, gallery: OpenGallery) -> None:
        self._jobs, self._gallery = jobs, gallery
        self._known = self._latest = ""
        """The digests of the state that is accounted for, and of the one seen last."""
        self._first_change = self._last_change = 0.0
        self.unaccounted = False
        """Some came while the window was closed, or the link was lost in accounting for them."""
        gallery.changed.connect(self.account_for)
        gallery.polled.connect(self._follow)

    def account_for(self) -> None:
        """Whoever is in the gallery now is no newcomer."""
        self._jobs.cancel(_LOOKING)
        gallery, self.unaccounted = self._gallery.current, False
        self._known = self._latest = gallery.last_state.digest if gallery else ""

    def _follow(self) -> None:
        gallery, state, now = self._gallery.current, self._gallery.state, time.monotonic()
        if self.unaccounted:
            self.arrived.emit()
            return
        if not (gallery and state) or state.digest == self._known:
            return
        if self._latest == self._known:
            self._first_change = now
        if self._latest != state.digest:
            self._latest, self._last_change = state.digest, now
        if now - self._last_change >= _PAUSE or now - self._first_change >= _LONGEST_WAIT:
            known, latest = self._known, self._latest
            self._jobs.start(
                "",
                lambda _: (latest, gallery.enrolled_since(known)),
                self._looked,
                lambda _: None,  # The next poll asks again.
                key=_LOOKING,
            )

    def _looked(self, found: tuple[str, bool]) -> None:
        latest, enrolled = found
        if enrolled:
            self.arrived.emit()
        else:
            self._known = latest
