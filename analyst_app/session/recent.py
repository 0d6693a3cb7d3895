"""The galleries and cases that this user has opened."""

from pathlib import Path
from typing import Literal, Protocol

FolderKind = Literal["gallery", "case"]
CaseList = Literal["watched", "alerted"]
"""The cases that were opened and not closed, and those with alerts that await an opinion."""


class RecentFolders(Protocol):
    def recent(self, kind: FolderKind) -> list[Path]:
        """Absolute paths, newest first."""

    def remember(self, kind: FolderKind, folder: Path) -> None: ...

    def listed(self, name: CaseList) -> list[Path]:
        """However many there are."""

    def set_listed(self, name: CaseList, folder: Path, is_listed: bool) -> None: ...
