"""The Validate view: error rates on the analyst's own photos."""

from analyst_app.ui.views.validate.view import ValidateView

__all__ = ["ValidateView"]
