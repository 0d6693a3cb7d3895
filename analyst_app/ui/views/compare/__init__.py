"""The Compare view: the probe beside a candidate, and the examiner's findings."""

from analyst_app.ui.views.compare.view import CompareView

__all__ = ["CompareView"]
