"""Keeps a `Board` of the open case up to date while somebody looks at it."""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.session.evidence.board import Board, prepare
from analyst_app.session.session import Session
from analyst_app.storage.case import Case
from analyst_app.workflows.evidence.look_alikes import alike_within
from analyst_app.workflows.loaded_models import load_models

_PREPARING, _COMPARING = "evidence-board", "evidence-alike"
_LARGE, _HEAD_START = 500, 0.3
"""Comparing so many tracks keeps the interpreter busy, so the wall is painted ahead of it."""


class LiveBoard:
    changed = Signal()
    compared = Signal()
    """`alike` and `lacks_network` are new."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.board: Board | None = None
        """None with no case, and while the first one for this case and review is made."""
        self.alike: list[tuple[int, int]] = []
        """Pairs of unknowns that may be one person, closest first."""
        self.lacks_network = False
        self._in_sight = False
        self._compared: object = None
        """The grouping that `alike` is about."""
        session.case.changed.connect(self._start_over)
        session.case.edited.connect(self._follow)
        session.review.changed.connect(self._start_over)
        session.gallery.updated.connect(self._compare_afresh)
        session.scans.changed.connect(self._compare)

    @property
    def editable(self) -> bool:
        """Not during a review: a refusal, or the step that Undo names, could tell of a lead."""
        case = self._session.case.current
        return bool(case and case.writable and self.board and self.board.presented.is_whole)

    def set_in_sight(self, in_sight: bool) -> None:
        self._in_sight = in_sight
        self._follow()

    def edit(
        self, step: Callable[[Case], Any], then: Callable[[Any], object] | None = None
    ) -> None:
        if self.editable:
            self._session.case.record(step, then)

    def _start_over(self) -> None:
        for key in (_PREPARING, _COMPARING):
            self._session.jobs.cancel(key)
        self.board, self.alike, self._compared = None, [], None
        self.changed.emit()
        self.compared.emit()
        self._follow()

    def _follow(self) -> None:
        """A board in the making is never superseded, or a busy scan would show nothing."""
        session, case = self._session, self._session.case.current
        if case is None:
            return
        presented = session.review.present(case.history)
        if self.board and self.board.presented.is_whole != presented.is_whole:
            self._start_over()
        elif self.board and self.board.history is presented.history:
            self._compare()
        elif self._in_sight and not session.jobs.running(_PREPARING):
            session.jobs.start("", partial(prepare, presented), self._show, key=_PREPARING)

    def _show(self, board: Board) -> None:
        case = self._session.case.current
        if case and board.presented.is_whole == self._session.review.present(case.history).is_whole:
            self.board = board
            self.changed.emit()
        self._follow()

    def _compare_afresh(self) -> None:
        self._compared = None
        self._compare()

    def _compare(self) -> None:
        session, case, board = self._session, self._session.case.current, self.board
        if not (case and board and self._in_sight) or session.scans.job:
            return
        if board.grouping == self._compared:
            return
        self._compared = board.grouping

        def work(progress: Progress) -> tuple[list[tuple[int, int]], bool]:
            if len(board.stays) > _LARGE:
                time.sleep(_HEAD_START)
            pairs = alike_within(case, progress) if board.presented.is_whole else []
            numbers = [(one.unknown.number, other.unknown.number) for one, other in pairs]
            return numbers, load_models().network is None

        session.jobs.start("", work, self._suggest, key=_COMPARING)

    def _suggest(self, found: tuple[list[tuple[int, int]], bool]) -> None:
        self.alike, self.lacks_network = found
        self.compared.emit()
