"""The Gabor view: which parts of two faces correspond, and the filters that found them."""

from analyst_app.ui.views.gabor.view import GaborView

__all__ = ["GaborView"]
