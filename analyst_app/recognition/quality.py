"""How much detail a face really holds."""

from analyst_app.recognition.face import Face


def resolution(face: Face) -> float:
    """Pixels between the eyes of a sharp photo that would hold as much detail as this one."""
    return face.landmarks.size
