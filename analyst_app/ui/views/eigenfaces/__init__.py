"""The Eigenfaces view: the axes that the subspace methods compare along, and one pair on them."""

from analyst_app.ui.views.eigenfaces.view import EigenfacesView

__all__ = ["EigenfacesView"]
