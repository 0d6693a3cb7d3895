"""Who placed a point. Galleries and cases store these names, so they never change."""

from analyst_app.faces.face import Landmarks

ANALYST = "analyst"
LIST = "list"
YUNET = "yunet"
CASCADE = "cascade"


def all_placed_by(placer: str, landmarks: Landmarks) -> dict[str, str]:
    """The `placed_by` of a view whose points all have one placer."""
    return dict.fromkeys(landmarks.named, placer)
