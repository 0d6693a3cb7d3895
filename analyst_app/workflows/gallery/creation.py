"""Make a gallery, in a place where one may be."""

import os
from functools import partial
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.storage.case import is_case
from analyst_app.storage.gallery import Gallery, Location, ServerAddress, is_gallery
from analyst_app.storage.gallery.store import store_at

_NO_KEYRING = (
    "This computer has no keyring, or it is locked, so the password is kept only until you quit."
)


def open_or_create_gallery(
    location: Location, model: Path | None = None, progress: Progress = silent
) -> Gallery:
    require_place_for_gallery(location)
    return Gallery.create(location, model, progress)


def connect_to_gallery(
    address: ServerAddress, password: str, set_up: bool, progress: Progress = silent
) -> tuple[Gallery, str]:
    """Gives a warning too, or "". A password that works goes into the keyring."""
    connect = partial(Gallery.create if set_up else Gallery.open, address, progress=progress)
    if not password:
        return connect(), ""
    store_at(address)  # It says so if the driver, and with it the keyring, is not installed.
    from analyst_app.storage.server.passwords import save_password, trying

    with trying(address, password):
        gallery = connect()
    return gallery, "" if save_password(address, password) else _NO_KEYRING


def require_place_for_gallery(folder: Location) -> None:
    """Within a gallery or a case, its people would be copied and handed over with that one."""
    if isinstance(folder, ServerAddress) or is_gallery(folder):
        return
    for parent in Path(os.path.realpath(folder)).parents:
        if is_gallery(parent) or is_case(parent):
            kind = "gallery" if is_gallery(parent) else "case"
            raise Refusal(
                f"{folder} is inside the {kind} {parent}. Choose another folder for a new gallery."
            )
