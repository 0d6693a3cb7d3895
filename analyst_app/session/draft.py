"""One view of the probe while it is being marked."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from analyst_app.evidence.picture import Adjustments, Picture
from analyst_app.faces.face import Disc, Landmarks, Points, points_of
from analyst_app.faces.placers import ANALYST
from analyst_app.workflows.search.query import ProbeView


@dataclass(frozen=True, eq=False)
class Draft:
    """Points are in the picture as it was read, so that a turn leaves them on the face."""

    picture: Picture
    adjustments: Adjustments = field(default_factory=Adjustments)
    points: Points = ()
    placed_by: tuple[str, ...] = ()
    """Who placed each of `points`."""
    painted_out: tuple[Disc, ...] = ()

    @classmethod
    def of(cls, view: ProbeView) -> "Draft":
        points = points_of(view.adjustments.to_original(view.landmarks, view.picture.size))
        placers = tuple(view.placed_by.get(name, ANALYST) for name in view.landmarks.named)
        return cls(view.picture, view.adjustments, points, placers, view.painted_out)

    def marked(self, landmarks: Landmarks | None, placed_by: str) -> "Draft":
        points = points_of(landmarks)
        return replace(self, points=points, placed_by=(placed_by,) * len(points))

    def edited(self, points: Points) -> "Draft":
        """A point that has not moved keeps whoever placed it; the rest are the analyst's."""
        placers = dict(zip(self.points, self.placed_by, strict=True))
        placed_by = tuple(placers.get(point, ANALYST) for point in points)
        return replace(self, points=points, placed_by=placed_by)

    @property
    def proposed(self) -> bool:
        """Whether there are points, and the analyst has placed none of them."""
        return bool(self.points) and ANALYST not in self.placed_by

    @property
    def is_frame(self) -> bool:
        return self.picture.origin.frame is not None

    @cached_property
    def view(self) -> ProbeView | None:
        """What to search; None until both eyes are marked."""
        if len(self.points) < 2:
            return None
        turned = points_of(self.adjustments.to_adjusted(Landmarks(*self.points), self.picture.size))
        landmarks = Landmarks.ordered(*turned)
        placers = dict(zip(turned, self.placed_by, strict=True))
        placed_by = {name: placers[point] for name, point in landmarks.named.items()}
        return ProbeView(self.picture, landmarks, placed_by, self.adjustments, self.painted_out)

    @property
    def landmarks(self) -> Landmarks | None:
        """The searched points, in the picture as it was read."""
        view = self.view
        return self.adjustments.to_original(view.landmarks, self.picture.size) if view else None
