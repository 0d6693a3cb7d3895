"""A gallery: a folder with a database of people, records and photos, and a template cache."""

from analyst_app.storage.gallery.details import Condition, DetailColumn
from analyst_app.storage.gallery.editor import Editor, Marked
from analyst_app.storage.gallery.gallery import Gallery, is_gallery
from analyst_app.storage.gallery.records import (
    Change,
    GalleryState,
    PendingEyes,
    Person,
    PersonRecord,
    Photo,
)
from analyst_app.storage.gallery.snapshot import Snapshot

__all__ = [
    "Change",
    "Condition",
    "DetailColumn",
    "Editor",
    "Gallery",
    "GalleryState",
    "Marked",
    "PendingEyes",
    "Person",
    "PersonRecord",
    "Photo",
    "Snapshot",
    "is_gallery",
]
