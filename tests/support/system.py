"""What differs between the file systems of Unix and Windows."""

import ctypes
import re
import sys
from contextlib import suppress

import pytest

WINDOWS = sys.platform == "win32"
WINE = WINDOWS and hasattr(ctypes.windll.ntdll, "wine_get_version")
only_on_windows = pytest.mark.skipif(not WINDOWS, reason="is about Windows")
_EVERYBODY = {"WD", "BU", "AU", "IU"}
"""Everyone, Users, Authenticated Users and Interactive, as access lists abbreviate them."""


def is_private(path):
    """Wine keeps an access list as a mode, and so shows whether one was set but not inheritance."""
    if not WINDOWS:
        return path.stat().st_mode & 0o077 == 0
    security, descriptor, text = ctypes.windll.advapi32, ctypes.c_void_p(), ctypes.c_wchar_p()
    unwanted = [None] * 4
    assert not security.GetNamedSecurityInfoW(str(path), 1, 4, *unwanted, ctypes.byref(descriptor))
    spell = security.ConvertSecurityDescriptorToStringSecurityDescriptorW
    assert spell(descriptor, 1, 4, ctypes.byref(text), None)
    allowed = set(re.findall(r"\(A;[^)]*;([^;)]+)\)", text.value))
    return bool(allowed) and allowed.isdisjoint(_EVERYBODY)


def not_private(folder):
    """The folder and whatever is in it, less those that only their owner can read."""
    inheriting = ("-wal", "-shm") if WINE else ()  # SQLite makes these.
    paths = (path for path in (folder, *folder.rglob("*")) if not path.name.endswith(inheriting))
    return [path for path in paths if not is_private(path)]


def link(path, target):
    """Make a symbolic link, or skip the rest of the test."""
    with suppress(OSError if WINDOWS else ()):
        path.symlink_to(target)
    if not path.is_symlink():
        pytest.skip("Wine makes no symbolic links, and Windows only for some accounts")
