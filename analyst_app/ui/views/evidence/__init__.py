"""The Evidence view: from a folder of footage to a list of unknown people."""

from analyst_app.ui.views.evidence.view import EvidenceView

__all__ = ["EvidenceView"]
