"""People who may be one, and people who may be two. It only proposes: the analyst decides."""

from analyst_app.workflows.gallery.duplicates.suspects import (
    Duplicates,
    Suspect,
    find_duplicates,
    unsettled,
)

__all__ = ["Duplicates", "Suspect", "find_duplicates", "unsettled"]
