"""The galleries and cases that this user has opened."""

from pathlib import Path
from typing import Literal, Protocol

from analyst_app.storage.server.address import Location

FolderKind = Literal["gallery", "case"]
CaseList = Literal["watched", "alerted"]
"""The cases that were opened and not closed, and those with alerts that await an opinion."""


class RecentFolders(Protocol):
    def recent(self, kind: FolderKind) -> list[Location]:
        """Absolute paths or servers' addresses, newest first."""

    def remember(self, kind: FolderKind, location: Location) -> None: ...

    def listed(self, name: CaseList) -> list[Path]:
        """However many there are."""

    def set_listed(self, name: CaseList, folder: Path, is_listed: bool) -> None: ...
