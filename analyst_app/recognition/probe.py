"""The unknown person as the methods see them, for the length of one search."""

from collections.abc import Sequence
from functools import cached_property

from analyst_app.base.arrays import Array
from analyst_app.base.memo import Memo
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.faces.quality import resolution
from analyst_app.faces.stacking import stacks
from analyst_app.recognition.people import People
from analyst_app.recognition.protocols import Encoder


class Sample:
    """One picture of the probe. What one method makes of it is kept for the others."""

    def __init__(self, face: Face) -> None:
        self.face = face
        self.memo = Memo()

    @cached_property
    def resolution(self) -> float:
        return resolution(self.face)

    def template(self, encoder: Encoder) -> Array:
        """(width,) made as the gallery's are."""
        template: Array = self.memo.get(encoder, encoder.encode, [self.face])[0]
        return template


class PooledProbe:
    """Views of one person, and the people among whom they are sought.

    The views' scores are averaged by the detail that each one holds. A stack of frames is one more
    sample, which counts for as much as its frames together.
    """

    def __init__(self, views: Sequence[Face], among: People, progress: Progress = silent) -> None:
        self.among, self.progress, self.memo = among, progress, Memo()
        self.views = [Sample(face) for face in dict.fromkeys(views)]
        self.resolution = max(view.resolution for view in self.views)
        detail = {view.face: view.resolution**2 for view in self.views}
        weights = {view: detail[view.face] for view in self.views}
        for stack, frames in stacks(views) if len(views) > 1 else ():
            weights[Sample(stack)] = sum(detail[frame] for frame in frames)
        self.shares = {sample: weight / sum(weights.values()) for sample, weight in weights.items()}
