"""What is open in the window and what the analyst may see, with no Qt.

Everything here belongs to one thread, the event loop's. Workers answer it through `Jobs`, and no
worker emits a signal.
"""

from analyst_app.session.session import Session, Severity

__all__ = ["Session", "Severity"]
