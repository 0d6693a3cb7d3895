"""Who may read and write a file: by its mode, or on Windows by its access list."""

import os
import sys
from pathlib import Path

if sys.platform == "win32":
    from analyst_app.base import windows_files


def create_private(path: Path) -> None:
    """A new, empty file, which is its owner's alone from the first moment."""
    if sys.platform == "win32":
        windows_files.create_private(path)
    else:
        path.touch(0o600, exist_ok=False)


def make_private(folder: Path) -> None:
    if sys.platform == "win32":
        windows_files.make_private(folder)
    else:
        folder.chmod(0o700)


def may_write(path: Path) -> bool:
    if sys.platform == "win32":
        # There `os.access` sees only a file's read-only flag, and passes every folder.
        return os.access(path, os.W_OK) and not windows_files.denies_writing(path)
    return os.access(path, os.W_OK, effective_ids=True)


def is_held_open(path: Path) -> bool:
    """Whether a program keeps the file from being replaced, as only Windows lets it."""
    if sys.platform == "win32":
        return windows_files.is_held_open(path)
    return False
