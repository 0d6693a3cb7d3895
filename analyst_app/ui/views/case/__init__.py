"""The Case view, and the dialogs that write to a case."""

from analyst_app.ui.views.case.view import CaseView

__all__ = ["CaseView"]
