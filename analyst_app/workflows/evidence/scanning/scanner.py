"""From pictures to finished tracks, with their best faces and templates."""

import time
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from analyst_app.base.arrays import Array, Pixels
from analyst_app.base.parallel import CORES, one_blas_thread
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.picture import Picture, Viewing
from analyst_app.faces.face import Face
from analyst_app.faces.tracking.track import KeptFace, Sighting, Track, quality_of
from analyst_app.faces.tracking.trail import Find, Trail
from analyst_app.recognition.grouping import LikenessScale, track_template
from analyst_app.recognition.models import Network
from analyst_app.workflows.evidence.scanning.watching import Watch
from analyst_app.workflows.locate import Locator, Proposal, cut_face
from analyst_app.workflows.network_setup import likeness_scale, network_in_use

if TYPE_CHECKING:
    from analyst_app.evidence.video import Video

_CHECKPOINT_SECONDS = 1.0
_MOST_WAITING = 4 * CORES


@dataclass(frozen=True)
class Checkpoint:
    """What is new since the last one."""

    tracks: list[Track]
    resume_at: int
    """Every face that first appears before this frame has now been delivered."""
    damaged: int
    """Frames before `resume_at` that could not be decoded. They add up, across resuming too."""


@dataclass(frozen=True)
class Scanner:
    """Safe from several threads."""

    locator: Locator
    network: Network | None

    @classmethod
    def load(cls) -> "Scanner":
        return cls(Locator.load(), network_in_use())

    @cached_property
    def scale(self) -> LikenessScale | None:
        """For grouping and ranking this scanner's templates. None without a network."""
        return likeness_scale(self.network) if self.network else None

    def template(self, faces: Sequence[Face]) -> Array | None:
        """One person's faces as one vector. None without a network."""
        return track_template(self.network, faces) if self.network else None

    def still(self, picture: Picture) -> list[Track]:
        """From left to right."""
        found = self.locator.find(picture.pixels)
        proposals = [proposal for proposal in found if not picture.is_lost(proposal.landmarks)]
        faces = [_kept(None, picture.pixels, (0, 0), proposal) for proposal in proposals]
        return [Track((kept.sighting,), (kept,), self.template([kept.face])) for kept in faces]

    def video(
        self,
        video: "Video",
        start: int = 0,
        known: Sequence[Sequence[Sighting]] = (),
        progress: Progress = silent,
        *,
        stop: int | None = None,
        viewing: Viewing | None = None,
    ) -> Iterator[Checkpoint]:
        """Scan frames `start` to `stop`, which the last checkpoint has as its `resume_at`.

        To resume, give the sightings of the tracks already delivered as `known`. Only those
        that reach `start` matter. Faces are cut from the video's default pictures.
        """
        frames = range(start, len(video) if stop is None else stop)
        watch = Watch(video, frames, viewing, self.locator.detector, known)
        waiting: deque[tuple[int, Future[Track | None]]] = deque()

        def checkpoint(most_waiting: int) -> Checkpoint:
            tracks = []
            while waiting and (len(waiting) > most_waiting or waiting[0][1].done()):
                tracks.append(waiting.popleft()[1].result())
            resume_at = min([watch.settled_before, *(first for first, _ in waiting)])
            return Checkpoint([t for t in tracks if t], resume_at, watch.take_damaged(resume_at))

        due = time.monotonic() + _CHECKPOINT_SECONDS
        with (
            one_blas_thread(),
            ThreadPoolExecutor(CORES, "analyst-track") as pool,
            closing(watch.trails(progress)) as steps,
        ):
            for over in steps:
                waiting += [(trail.first, pool.submit(self._track, trail)) for trail in over]
                if time.monotonic() >= due or len(waiting) > 2 * _MOST_WAITING:
                    yield checkpoint(_MOST_WAITING)
                    due = time.monotonic() + _CHECKPOINT_SECONDS
            yield checkpoint(0)

    def _track(self, trail: Trail) -> Track | None:
        """None if, on a closer look, the trail was no face's."""
        faces = sorted(filter(None, map(self._refined, trail.best)), key=lambda k: -k.quality)
        if not faces:
            return None
        exact = {kept.sighting.frame: kept.sighting for kept in faces}
        sightings = tuple(exact.get(seen.frame, seen) for seen in trail.sightings)
        template = self.template([kept.face for kept in faces])
        return Track(sightings, tuple(faces), template, trail.goes_on)

    def _refined(self, find: Find) -> KeptFace | None:
        left, top = find.corner
        detection = replace(find.detection, landmarks=find.landmarks.moved(1, (-left, -top)))
        proposal = self.locator.refined(find.surroundings, detection)
        return _kept(find.frame, find.surroundings, find.corner, proposal) if proposal else None


def _kept(
    frame: int | None, pixels: Pixels, corner: tuple[int, int], proposal: Proposal
) -> KeptFace:
    """`proposal` is in `pixels`, which start at `corner` of the picture."""
    face = cut_face(pixels, proposal.landmarks)
    face = replace(face, offset=(face.offset[0] + corner[0], face.offset[1] + corner[1]))
    quality = quality_of(face, proposal.confidence * (0.25 if proposal.doubt else 1))
    sighting = Sighting(frame, proposal.landmarks.moved(1, corner))
    return KeptFace(sighting, face, quality, proposal.placed_by)
