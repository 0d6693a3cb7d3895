"""Make a gallery, in a place where one may be."""

import os
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.storage.case import is_case
from analyst_app.storage.gallery import Gallery, is_gallery


def open_or_create_gallery(
    folder: Path, model: Path | None = None, progress: Progress = silent
) -> Gallery:
    require_place_for_gallery(folder)
    return Gallery.create(folder, model, progress)


def require_place_for_gallery(folder: Path) -> None:
    """Within a gallery or a case, its people would be copied and handed over with that one."""
    if is_gallery(folder):
        return
    for parent in Path(os.path.realpath(folder)).parents:
        if is_gallery(parent) or is_case(parent):
            kind = "gallery" if is_gallery(parent) else "case"
            raise Refusal(
                f"{folder} is inside the {kind} {parent}. Choose another folder for a new gallery."
            )
