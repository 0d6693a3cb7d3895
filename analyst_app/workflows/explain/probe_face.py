"""Which picture of the probe an explanation works on."""

from analyst_app.faces.brightening import brightening_note
from analyst_app.faces.face import Face
from analyst_app.workflows.loaded_models import shipped_covering
from analyst_app.workflows.search.query import SearchResult


def explained_face(result: SearchResult) -> Face:
    """The first view that was pooled, as the methods saw it: with an average face for its paint."""
    return without_paint(result.pooled_faces[0])


def without_paint(face: Face) -> Face:
    return shipped_covering().without_painted(face)[0] if face.painted_out else face


def explained_caption(result: SearchResult) -> str:
    first = result.pooled[0]
    view = f", view {first + 1}" if len(result.faces) > 1 else ""
    face = result.faces[first]
    return f"Probe{view}{', paint filled in' if face.painted_out else ''}{brightening_note(face)}"
