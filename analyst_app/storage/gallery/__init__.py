"""A gallery: a folder with a database of people, photos and face crops, and a template cache."""

from analyst_app.storage.gallery.editor import Editor, Marked
from analyst_app.storage.gallery.gallery import Gallery, is_gallery
from analyst_app.storage.gallery.records import GalleryState, PendingEyes, Person, Photo
from analyst_app.storage.gallery.snapshot import Snapshot

__all__ = [
    "Editor",
    "Gallery",
    "GalleryState",
    "Marked",
    "PendingEyes",
    "Person",
    "Photo",
    "Snapshot",
    "is_gallery",
]
