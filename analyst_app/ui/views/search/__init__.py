"""The Search view: the probe on the left, its candidates on the right."""

from analyst_app.ui.views.search.view import SearchView

__all__ = ["SearchView"]
