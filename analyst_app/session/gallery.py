"""The open gallery: its counts, its searcher, and keeping its templates ready."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.session.jobs import Jobs
from analyst_app.session.recent import RecentFolders
from analyst_app.storage.gallery import Gallery, GalleryState, Location
from analyst_app.workflows.gallery.rights import Denied, denied_in
from analyst_app.workflows.gallery.templates import update_templates
from analyst_app.workflows.search.query import SearchResult
from analyst_app.workflows.search.searcher import Searcher

_OPENING, _COUNTING, _PREPARING = "open-gallery", "gallery-state", "templates"
_ASKING = "gallery-rights"
_LARGE, _HEAD_START = 10_000, 0.4
"""Checking this many templates takes every core, so the first thumbnails go ahead of it."""


class OpenGallery:
    switched = Signal(bool)
    """For the search, ahead of `changed`. True unless the list on screen is to stay."""
    faces_changed = Signal()
    """For the search, ahead of `updated`."""
    changed = Signal()
    """Another gallery, or none, is open."""
    updated = Signal()
    """`state` was read again, after an edit or a change of network; or `denied` changed."""
    polled = Signal()
    """A server gave its gallery's `state`, changed or not."""

    def __init__(self, jobs: Jobs, recent: RecentFolders) -> None:
        self._jobs, self._recent = jobs, recent
        self.current: Gallery | None = None
        self.state: GalleryState | None = None
        self.searcher: Searcher | None = None
        self.denied = Denied()
        self._out_of_reach = False

    def open(self, location: Location, search: bool = True) -> None:
        self.load(partial(Gallery.open, location), search)

    def load(self, opener: Callable[[Progress], Gallery], search: bool = True) -> None:
        """Open or create a gallery on a worker. Without `search`, the shown result stays."""
        adopt = partial(self.adopt, search=search)
        self._jobs.start("Opening the gallery", opener, adopt, key=_OPENING)

    def adopt(self, gallery: Gallery | None, search: bool = True) -> None:
        for key in (_OPENING, _COUNTING, _PREPARING, _ASKING):
            self._jobs.cancel(key)
        previous, self.current = self.current, gallery
        self.state = gallery.last_state if gallery else None
        self.searcher = Searcher(gallery) if gallery else None
        self.denied = Denied()
        self._ask_rights()
        if gallery:
            self._recent.remember("gallery", gallery.location)
        self.switched.emit(search)
        self.changed.emit()
        self._prepare()
        if previous and previous is not gallery:
            self._jobs.after_current(previous.close)

    def recount(self) -> None:
        """Call after changing the gallery."""
        if gallery := self.current:
            self._jobs.start("", lambda progress: gallery.state(), self._counted, key=_COUNTING)
            self._ask_rights()

    def follow_others(self) -> None:
        """Call now and then."""
        if self.current and self.current.shared and self._jobs.idle:
            self.catch_up()

    def catch_up(self) -> None:
        """With what another process has changed.

        A server's gallery may go on changing for hours. So there the list on screen stays, marked
        as out of date, and a failure is left for whatever the analyst does next to report.
        """

        def seen(state: GalleryState) -> None:
            if state != self.state or self._out_of_reach:  # Views may have failed to read it.
                self.state, self._out_of_reach = state, False
                self.updated.emit()
            self.polled.emit()

        def unseen(_: str) -> None:
            self._out_of_reach = True

        if not (gallery := self.current) or not gallery.shared:
            self.recount()
        elif not self._jobs.running(_COUNTING):
            self._jobs.start("", lambda _: gallery.state(), seen, unseen, key=_COUNTING)

    def count_growth(self) -> None:
        """Call while enrolling. The counts follow; the digest, and so searching, awaits the end."""
        if (gallery := self.current) and (state := self.state):
            digest = state.digest
            self._jobs.start(
                "", lambda _: replace(gallery.state(), digest=digest), self._counted, key=_COUNTING
            )

    def networks_changed(self) -> None:
        self._prepare()
        self.updated.emit()

    def is_source_of(self, result: SearchResult) -> bool:
        """Whether a result came from the open gallery as it now is."""
        # The digest alone decides, since a folder may be renamed.
        return self.state is not None and result.provenance.gallery_digest == self.state.digest

    def _counted(self, state: GalleryState) -> None:
        previous, self.state = self.state, state
        if previous and previous.digest != state.digest:
            self.faces_changed.emit()
            self._prepare()
        self.updated.emit()

    def _ask_rights(self) -> None:
        def told(denied: Denied) -> None:
            if denied != self.denied:
                self.denied = denied
                self.updated.emit()

        if gallery := self.current:
            self._jobs.start("", lambda _: denied_in(gallery), told, key=_ASKING)

    def _prepare(self) -> None:
        if self.current and self.state and self.state.faces:
            self._jobs.start("Updating templates", partial(_warm_up, self.current), key=_PREPARING)


def _warm_up(gallery: Gallery, progress: Progress) -> None:
    """Bring the templates up to date at once, so that the first search need not."""
    if gallery.state().faces > _LARGE:
        time.sleep(_HEAD_START)
    update_templates(gallery, progress)
