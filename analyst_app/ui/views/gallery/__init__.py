"""The Gallery view: its people, the review queue and the log."""

from analyst_app.ui.views.gallery.view import GalleryView

__all__ = ["GalleryView"]
