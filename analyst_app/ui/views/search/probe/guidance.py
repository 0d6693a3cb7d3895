"""The line under the photo: who placed the points, and what to do next."""

from analyst_app.base.wording import counted
from analyst_app.faces.placers import ANALYST, CASCADE, LIST, YUNET
from analyst_app.session.draft import Draft
from analyst_app.workflows.locate import Proposal

_PLACERS = {YUNET: "YuNet", CASCADE: "the face detector", LIST: "a list", ANALYST: "you"}
_PROFILE = "In a profile, click where it would be, next to this one, and then the mouth."
_MOUTH = "The mouth is estimated: click to set it, on a mask too. A profile needs it."
RESTARTING = "To mark this face instead, click its other eye. To keep the points, press Backspace."


def guidance(
    draft: Draft, proposals: list[Proposal] | None, finding: bool, asked: bool
) -> tuple[str, str]:
    """(sentence, label role). `asked` says that the analyst has just pressed Faces."""
    if asked and len(draft.points) > 1:
        if finding or proposals is None:
            return "Looking for faces in the whole picture." if finding else "Cancelled.", "muted"
        found = counted(len(proposals), "face was", "faces were") if proposals else "No face was"
        other = " Click an outlined one to search for it instead." * (len(proposals) > 1)
        return f"{found} found in the whole picture.{other}", "muted"
    if len(draft.points) == 1:
        return f"Now click the other eye. {_PROFILE}", "muted"
    if draft.landmarks and draft.picture.is_lost(draft.landmarks):
        return "This face reaches into the lost part, so it cannot be searched.", "error"
    if draft.points:
        placers = " and ".join(_PLACERS.get(by, by) for by in dict.fromkeys(draft.placed_by))
        if draft.proposed:
            return f"Points placed by {placers}. Check them; drag to correct.", "muted"
        advice = _MOUTH if len(draft.points) == 2 else ""
        return f"Points placed by {placers}. {advice}", "muted"
    if finding:
        return "Looking for faces. Or click the two eyes, in either order.", "muted"
    if proposals is None and draft.is_frame:
        return "Step to the face and click its eyes, or let Find faces scan the video.", "muted"
    if proposals is None:
        return "Click the two eyes, in either order.", "muted"
    if not proposals:
        return "No face was found. If there is one, click its two eyes.", "warning"
    if len(proposals) > 1:
        return f"{len(proposals)} faces were found. Click the one to search for.", "warning"
    return f"{proposals[0].doubt or ''} Click the outlined face to use it.".strip(), "warning"
