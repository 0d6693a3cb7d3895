"""The galleries and cases that this user has opened."""

from pathlib import Path
from typing import Literal, Protocol

FolderKind = Literal["gallery", "case"]


class RecentFolders(Protocol):
    def recent(self, kind: FolderKind) -> list[Path]:
        """Absolute paths, newest first."""

    def remember(self, kind: FolderKind, folder: Path) -> None: ...
