"""The unknown person: their views, the faces proposed in each, and undo."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from weakref import WeakKeyDictionary

from psygnal import Signal

from analyst_app.base.progress import Progress
from analyst_app.evidence.kinds import is_video
from analyst_app.evidence.picture import Picture
from analyst_app.faces.face import Landmarks
from analyst_app.faces.placers import LIST
from analyst_app.session.draft import Draft
from analyst_app.session.jobs import Jobs
from analyst_app.workflows.choosing import pictures_to_open
from analyst_app.workflows.locate import Locator, Proposal
from analyst_app.workflows.search.query import ProbeView

_READING, _FINDING = "probe", "probe-faces"
_UNDO_STEPS = 200


class Probe:
    changed = Signal()
    """The drafts, the current one or its proposals changed."""
    views_changed = Signal()
    """What would be searched for this person changed."""
    edited = Signal(object)
    """A `Draft` that is new or has changed."""
    replaced = Signal()
    """The work has moved on to another person."""
    video_changed = Signal()

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self.drafts: tuple[Draft, ...] = ()
        self.index = 0
        self.video: Path | None = None
        self._past: deque[tuple[tuple[Draft, ...], int]] = deque(maxlen=_UNDO_STEPS)
        self._future: deque[tuple[tuple[Draft, ...], int]] = deque()
        self._found: WeakKeyDictionary[Picture, dict[int, list[Proposal]]] = WeakKeyDictionary()

    @property
    def current(self) -> Draft | None:
        return self.drafts[self.index] if self.drafts else None

    @property
    def views(self) -> tuple[ProbeView, ...]:
        return tuple(draft.view for draft in self.drafts if draft.view)

    @property
    def proposals(self) -> list[Proposal] | None:
        """The faces in the current picture, in its unturned pixels; None until looked for."""
        return self._faces_in(self.current) if self.current else None

    @property
    def finding(self) -> bool:
        return self._jobs.running(_FINDING)

    @property
    def can_undo(self) -> bool:
        return bool(self._past)

    @property
    def can_redo(self) -> bool:
        return bool(self._future)

    def open(
        self, paths: Sequence[Path], add: bool = False, landmarks: Landmarks | None = None
    ) -> None:
        """Read photos, or one video, as a new probe or as more views of this one."""

        def read(progress: Progress) -> Path | list[Picture]:
            if len(paths) == 1 and is_video(paths[0]):
                return paths[0]
            return pictures_to_open(list(paths), progress)

        self.load(read, add, landmarks)

    def load(
        self,
        read: Callable[[Progress], Path | list[Picture]],
        add: bool = False,
        landmarks: Landmarks | None = None,
    ) -> None:
        """`read` runs on a worker, and gives pictures or the path of a video."""

        def show(source: Path | list[Picture]) -> None:
            if not add:
                self.reset()
            if isinstance(source, Path):
                self.video = source
                self.video_changed.emit()
            else:
                self.add([Draft(picture).marked(landmarks, LIST) for picture in source])

        self._jobs.start("Opening the evidence", read, show, key=_READING)

    def reset(self, drafts: Sequence[Draft] = ()) -> None:
        """Another person, whose drafts are neither searched nor recorded. Undo starts afresh."""
        self._jobs.cancel(_READING)
        self._jobs.cancel(_FINDING)
        self._past.clear()
        self._future.clear()
        self.video = drafts[0].picture.origin.path if drafts and drafts[0].is_frame else None
        self.drafts, self.index = tuple(drafts), 0
        self.replaced.emit()
        self.changed.emit()
        self.video_changed.emit()

    def add(self, drafts: Sequence[Draft], keep: bool = True) -> None:
        """More views; they stand in for the present ones unless `keep`."""
        kept = self.drafts if keep else ()
        self._commit((*kept, *drafts), len(kept))
        self.find_faces()

    def show_frame(self, picture: Picture) -> None:
        """Step through a video. Frames are pooled only once the analyst has asked for that."""
        current, origins = self.current, [draft.picture.origin for draft in self.drafts]
        if picture.origin in origins:
            self.choose(origins.index(picture.origin))
            return
        if name := next((it.copy_of for it in origins if it.path == picture.origin.path), None):
            picture = replace(picture, origin=replace(picture.origin, copy_of=name))
        draft = Draft(picture, current.adjustments) if current else Draft(picture)
        if current and current.view and len(self.drafts) == 1 and current.is_frame:
            self._past.append((self.drafts, self.index))
            self._future.clear()
            self._show((draft,), 0)
        else:
            kept = tuple(each for each in self.drafts if each.view or not each.is_frame)
            self._show((*kept, draft), len(kept))

    def keep_frame(self) -> None:
        """Keep the marked frame as a view, and move on with an unmarked one."""
        if current := self.current:
            self._commit((*self.drafts, current.edited(())), len(self.drafts))

    def edit(self, draft: Draft) -> None:
        """Replace the current view."""
        before, after = self.drafts[: self.index], self.drafts[self.index + 1 :]
        self._commit((*before, draft, *after), self.index)

    def remove(self) -> None:
        self._commit(tuple(draft for draft in self.drafts if draft is not self.current), self.index)

    def choose(self, index: int) -> None:
        self._show(self.drafts, index)

    def undo(self) -> None:
        if self._past:
            self._future.append((self.drafts, self.index))
            self._change(*self._past.pop())

    def redo(self) -> None:
        if self._future:
            self._past.append((self.drafts, self.index))
            self._change(*self._future.pop())

    def drop_proposals(self) -> None:
        """So that clicks in the current picture mark eyes, and pick no face."""
        self._jobs.cancel(_FINDING)
        if self.current:
            self._found.pop(self.current.picture, None)

    def find_faces(self, again: Draft | None = None) -> None:
        """Propose faces in unmarked views. A lone, undoubted one is taken; others are offered."""
        wanted = [
            draft
            for draft in self.drafts
            if draft is again or not (draft.points or self._faces_in(draft) is not None)
        ]

        def find(progress: Progress) -> list[list[Proposal]]:
            return [_propose(draft, progress) for draft in wanted]

        def offer(found: list[list[Proposal]]) -> None:
            taken = {}
            for draft, faces in zip(wanted, found, strict=True):
                self._found.setdefault(draft.picture, {})[draft.adjustments.quarter_turns] = faces
                if len(faces) == 1 and not faces[0].doubt and draft in self.drafts:
                    marked = draft.marked(faces[0].landmarks, faces[0].placed_by)
                    if marked.points != draft.points:
                        taken[draft] = marked
            if taken:
                self._commit(tuple(taken.get(draft, draft) for draft in self.drafts), self.index)

        if wanted:
            self._jobs.start("Finding faces", find, offer, key=_FINDING, ended=self.changed.emit)
            self.changed.emit()

    def _faces_in(self, draft: Draft) -> list[Proposal] | None:
        return self._found.get(draft.picture, {}).get(draft.adjustments.quarter_turns)

    def _commit(self, drafts: tuple[Draft, ...], index: int) -> None:
        if self.drafts:
            self._past.append((self.drafts, self.index))
        self._future.clear()
        self._change(drafts, index)

    def _change(self, drafts: tuple[Draft, ...], index: int) -> None:
        for draft in drafts:
            if draft not in self.drafts:
                self.edited.emit(draft)
        self._show(drafts, index)

    def _show(self, drafts: tuple[Draft, ...], index: int) -> None:
        before = self.views
        self.drafts, self.index = drafts, max(0, min(index, len(drafts) - 1))
        if self.views != before:
            self.views_changed.emit()
        self.changed.emit()


def _propose(draft: Draft, progress: Progress) -> list[Proposal]:
    adjustments, picture = draft.adjustments, draft.picture
    return [
        replace(face, landmarks=adjustments.to_original(face.landmarks, picture.size))
        for face in Locator.load().find(adjustments.apply(picture.pixels), progress)
    ]
