"""What a gallery would refuse this user, so that the window need not offer it."""

from collections.abc import Callable
from dataclasses import dataclass

from analyst_app.base.errors import Refusal
from analyst_app.storage.gallery import Gallery


@dataclass(frozen=True)
class Denied:
    """Each is the reason for the refusal, or empty. The store still enforces them itself."""

    editing: str = ""
    erasing: str = ""


def denied_in(gallery: Gallery) -> Denied:
    """It may ask the server, since a role can be granted at any time."""
    return Denied(
        _refusal(gallery.database.require_writable), _refusal(gallery.store.require_eraser)
    )


def _refusal(require: Callable[[], None]) -> str:
    try:
        require()
    except Refusal as refusal:
        return str(refusal)
    return ""
