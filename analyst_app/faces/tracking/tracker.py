"""All the faces in view: which detection continues which trail, and when a trail is over."""

import math
from collections.abc import Sequence

from analyst_app.base.arrays import Pixels
from analyst_app.faces.tracking.trail import Find, Trail

_PATIENCE = 1.2
"""Seconds that a face may go undetected and still continue its trail."""
LONGEST_PIECE = 30.0
"""Seconds. A longer stay is handed over in pieces, which bounds memory and repeated work."""


class Tracker:
    def __init__(self) -> None:
        self.trails: list[Trail] = []

    @property
    def is_following(self) -> bool:
        return any(trail.is_followed for trail in self.trails)

    def follow(self, frame: int, seconds: float, grey: Pixels) -> None:
        """For every frame, before any `update` with it."""
        for trail in self.trails:
            trail.follow(frame, seconds, grey)

    def update(self, seconds: float, finds: Sequence[Find]) -> list[Trail]:
        """Take the faces detected in a frame. Gives the trails that are now over."""
        pairs, over = self._pairs(finds), []
        for find in finds:
            trail = pairs.get(find)
            if trail is None:
                self.trails.append(Trail(find))
            elif trail.is_followed and seconds - trail.began >= LONGEST_PIECE:
                over.append(trail)
                self.trails[self.trails.index(trail)] = trail.hand_over(find)
            else:
                trail.extend(find)
        over += [trail for trail in self.trails if seconds - trail.last.seconds > _PATIENCE]
        self.trails = [trail for trail in self.trails if trail not in over]
        return over

    def _pairs(self, finds: Sequence[Find]) -> dict[Find, Trail]:
        costs = [(trail.cost(find), find, trail) for find in finds for trail in self.trails]
        pairs: dict[Find, Trail] = {}
        for cost, find, trail in sorted(costs, key=lambda option: option[0]):
            if cost < math.inf and find not in pairs and trail not in pairs.values():
                pairs[find] = trail
        return pairs
