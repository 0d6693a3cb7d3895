"""Find the faces in a still, or follow them through a video."""

from analyst_app.workflows.evidence.scanning.scanner import Checkpoint, Scanner

__all__ = ["Checkpoint", "Scanner"]
