"""What a view says when it has nothing to show."""

from analyst_app.ui.widgets.controls import button
from analyst_app.ui.widgets.notices import EmptyState
from analyst_app.ui.workspace import SEARCH, Workspace


def why_no_candidates(workspace: Workspace) -> tuple[str, str, tuple[str, ...]]:
    """Why there are no candidates: a heading, advice, and which buttons help."""
    state = workspace.gallery_state
    if state is None:
        advice = "A gallery holds the known people to search among."
        return "No gallery is open", advice, ("open", "enrol")
    if not state.faces:
        return "The gallery has no faces yet", "Add photos of known people to search.", ("enrol",)
    if not workspace.probe.drafts:
        return "No face to search for yet", "Open a photo or video of the person.", ()
    if not workspace.probe.views:
        return "No face is marked yet", "The search runs as soon as both eyes are marked.", ()
    if workspace.jobs.running(SEARCH):
        return "Searching…", "", ()
    if workspace.search_problem:
        return "The search could not be run", workspace.search_problem, ("again",)
    return "This face has not been searched", "", ("again",)


def hidden_while_blind(workspace: Workspace, what: str) -> EmptyState:
    return EmptyState(
        "blind",
        f"{what} is hidden during blind review",
        "It would put names to the candidates’ faces.",
        button("Leave blind review", lambda: workspace.set_blind(False)),
    )
