"""What a view says when there is no search result to show."""

from analyst_app.ui.workspace import SEARCH, Workspace


def absence(workspace: Workspace) -> tuple[str, str, str]:
    """Why there are no candidates: a heading, advice, and which button helps."""
    state = workspace.gallery_state
    if state is None:
        return "No gallery is open", "A gallery holds the known people to search among.", "open"
    if not state.faces:
        return "The gallery has no faces yet", "Add photos of known people to search.", "enrol"
    if not workspace.probe.views:
        return "No face to search for yet", "Open a photo, and mark the person’s eyes.", ""
    if workspace.jobs.running(SEARCH):
        return "Searching…", "", ""
    if workspace.search_problem:
        return "The search could not be run", workspace.search_problem, "again"
    return "This face has not been searched", "", "again"
