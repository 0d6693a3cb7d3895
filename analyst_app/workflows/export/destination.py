"""Where a file or a new case may be written."""

import os
from dataclasses import dataclass
from pathlib import Path

from analyst_app.base.access import is_held_open
from analyst_app.base.errors import Refusal
from analyst_app.storage.case import is_case
from analyst_app.storage.case.case import DATABASE
from analyst_app.storage.gallery import is_gallery
from analyst_app.storage.sharing import COMPUTER

_KEPT_BY_A_CASE = ("evidence", "derived", ".lock", COMPUTER)


class AlreadyExists(Refusal):
    """A front end may add how to give consent."""


@dataclass(frozen=True)
class Destination:
    path: Path
    replace: bool = False
    """Whether the user has agreed that a file already there may be lost."""

    def check(self) -> None:
        require_outside_stores(self.path)
        if self.path.is_dir():
            raise Refusal(f"{self.path} is a folder. Give the name of a file.")
        if os.path.lexists(self.path) and not self.replace:
            raise AlreadyExists(f"{self.path} already exists, so it was not replaced.")
        if is_held_open(self.path):
            raise Refusal(f"{self.path} is open in another program. Close it there first.")


def require_outside_stores(path: Path) -> None:
    """Not in any gallery, nor among any case's own files. Beside those is allowed."""
    real = Path(os.path.realpath(path))
    for place in {real, Path(os.path.realpath(path.parent), path.name)}:
        for folder in (place, *place.parents):
            if is_gallery(folder):
                raise Refusal(
                    f"{path} is inside the gallery {folder}, where it would outlive a removal. "
                    "Choose another folder."
                )
            if folder != place and is_case(folder) and _is_the_cases(place.relative_to(folder)):
                raise Refusal(f"{path} is among the case's evidence. Choose another folder.")


def _is_the_cases(within: Path) -> bool:
    first = within.parts[0].casefold()
    return first in _KEPT_BY_A_CASE or first.startswith(DATABASE)
