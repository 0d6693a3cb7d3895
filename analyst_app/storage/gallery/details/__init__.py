"""What records' details mean, and which people meet conditions on them."""

from analyst_app.storage.gallery.details.columns import DetailColumn
from analyst_app.storage.gallery.details.conditions import Condition
from analyst_app.storage.gallery.details.index import DetailIndex

__all__ = ["Condition", "DetailColumn", "DetailIndex"]
