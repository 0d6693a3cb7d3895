"""Asking how to read a list whose own titles do not say, in the dialog that enrolment uses."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QWidget

from analyst_app.base.progress import Progress
from analyst_app.evidence.lists.options import ReadOptions
from analyst_app.session.jobs import Jobs
from analyst_app.ui.views.gallery.importing.source_dialog import ReadingDialog
from analyst_app.workflows.gallery.preview import needs_asking

Readings = Mapping[Path, ReadOptions]


class ListQuestions:
    """An answer stands until its list is chosen again, or a run is refused."""

    def __init__(self, jobs: Jobs, parent: QWidget) -> None:
        self._jobs, self._parent = jobs, parent
        self._answers: dict[Path, ReadOptions] = {}

    def forget(self, *paths: Path) -> None:
        """With none, every answer."""
        for path in paths or list(self._answers):
            self._answers.pop(path, None)

    def settle(
        self, lists: Callable[[], Sequence[Path]], then: Callable[[Readings], object]
    ) -> None:
        """Ask about each that needs it, in turn. `lists` runs on a worker."""
        known = set(self._answers)

        def find(progress: Progress) -> Path | None:
            unsettled = (it for it in lists() if it not in known and needs_asking(it, progress))
            return next(unsettled, None)

        def answered(path: Path, options: ReadOptions) -> None:
            self._answers[path] = options
            self.settle(lists, then)

        def ask(path: Path | None) -> None:
            if path is None:
                then(dict(self._answers))
            elif not self._parent.isVisible():  # It shows names, and review may be blind by now.
                self._jobs.problem.emit(f"{path.name} needs checking. Start again in Validate.")
            else:
                dialog = ReadingDialog(self._jobs, [path], self._parent.window())
                dialog.settled.connect(partial(answered, path))
                dialog.open()

        self._jobs.start("Reading the lists", find, ask, key="validate-lists")
