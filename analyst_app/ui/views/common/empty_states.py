"""What a view says when it has nothing to show."""

from psygnal import SignalInstance

from analyst_app.session import Session
from analyst_app.session.review import ReviewMode
from analyst_app.session.search import SearchState
from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.notices import EmptyState


def why_no_candidates(session: Session) -> tuple[str, str, tuple[str, ...]]:
    """Why there are no candidates: a heading, advice, and which buttons help."""
    state = session.gallery.state
    if state is None:
        advice = "A gallery holds the known people to search among."
        return "No gallery is open", advice, ("open", "enrol")
    if not state.faces:
        return "The gallery has no faces yet", "Add photos of known people to search.", ("enrol",)
    if not session.probe.drafts:
        return "No face to search for yet", "Open a photo or video of the person.", ()
    if not session.probe.views:
        return "No face is marked yet", "The search runs as soon as both eyes are marked.", ()
    if session.search.state is SearchState.RUNNING:
        return "Searching…", "", ()
    if session.search.state is SearchState.LACKS_NETWORK:
        return "This gallery needs its network", session.search.problem, ("install", "without")
    if session.search.state is SearchState.FAILED:
        return "The search could not be run", session.search.problem, ("again",)
    return "This face has not been searched", "", ("again",)


def absence_signals(session: Session) -> tuple[SignalInstance, ...]:
    """After these, `why_no_candidates` may give another answer."""
    gallery = session.gallery
    return session.search.state_changed, session.probe.changed, gallery.changed, gallery.updated


def hidden_while_blind(review: ReviewMode, view: str) -> EmptyState:
    return EmptyState(
        "blind",
        f"The {view} view is hidden during blind review",
        "It would put names to the candidates’ faces.",
        button("Leave blind review", lambda: review.set_blind(False)),
    )
