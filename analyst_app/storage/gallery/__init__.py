"""A gallery: people, records, photos and their templates, in a folder or on a server."""

from analyst_app.storage.gallery.details import Condition, DetailColumn
from analyst_app.storage.gallery.editor import Editor, Marked
from analyst_app.storage.gallery.gallery import Gallery
from analyst_app.storage.gallery.people.browsing import PersonSummary
from analyst_app.storage.gallery.records import (
    Change,
    GalleryState,
    PendingEyes,
    Person,
    PersonRecord,
    Photo,
)
from analyst_app.storage.gallery.snapshot import Snapshot
from analyst_app.storage.gallery.store import is_gallery
from analyst_app.storage.server.address import Location, ServerAddress, located

__all__ = [
    "Change",
    "Condition",
    "DetailColumn",
    "Editor",
    "Gallery",
    "GalleryState",
    "Location",
    "Marked",
    "PendingEyes",
    "Person",
    "PersonRecord",
    "PersonSummary",
    "Photo",
    "ServerAddress",
    "Snapshot",
    "is_gallery",
    "located",
]
