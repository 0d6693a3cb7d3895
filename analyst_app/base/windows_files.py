"""The calls on Windows' files and access lists that Python's own library does not make."""

import ctypes
import sys
from ctypes import byref, wintypes
from functools import cache
from pathlib import Path

assert sys.platform == "win32"

_kernel = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel.CreateFileW.restype = wintypes.HANDLE
_security = ctypes.WinDLL("advapi32", use_last_error=True)

_NO_HANDLE = wintypes.HANDLE(-1).value
_THIS_PROCESS_TOKEN, _TOKEN_USER = wintypes.HANDLE(-4), 1
_WRITE_DATA, _DELETE = 0x2, 0x10000
"""Rights. On a folder the first is that of adding a file."""
_SHARE_ALL, _FOLDERS_TOO = 0x7, 0x2000000
_CREATE_NEW, _OPEN_EXISTING = 1, 3
_ACCESS_DENIED, _WRITE_PROTECTED, _SHARING_VIOLATION = 5, 19, 32
_FILE_OBJECT, _LIST_WITHOUT_INHERITANCE = 1, wintypes.DWORD(0x80000004)


class _SecurityAttributes(ctypes.Structure):
    _fields_ = (
        ("size", wintypes.DWORD),
        ("descriptor", wintypes.LPVOID),
        ("inherit_handle", wintypes.BOOL),
    )


def create_private(path: Path) -> None:
    attributes = _SecurityAttributes(ctypes.sizeof(_SecurityAttributes), _owner_only(""), False)
    if code := _try_opening(path, _WRITE_DATA, _CREATE_NEW, attributes):
        raise OSError(None, ctypes.FormatError(code).rstrip("."), str(path), code)


def make_private(folder: Path) -> None:
    """A FAT stick has no access lists, and a share may keep its own. Both are used all the same."""
    entries, unused = wintypes.LPVOID(), wintypes.BOOL()
    descriptor = _owner_only("OICI")  # Files and folders inside inherit it.
    _require(
        _security.GetSecurityDescriptorDacl(
            descriptor, byref(unused), byref(entries), byref(unused)
        )
    )
    _security.SetNamedSecurityInfoW(
        str(folder), _FILE_OBJECT, _LIST_WITHOUT_INHERITANCE, None, None, entries, None
    )


def denies_writing(path: Path) -> bool:
    return _try_opening(path, _WRITE_DATA) in (_ACCESS_DENIED, _WRITE_PROTECTED)


def is_held_open(path: Path) -> bool:
    return _try_opening(path, _DELETE) == _SHARING_VIOLATION


def _try_opening(
    path: Path, rights: int, how: int = _OPEN_EXISTING, new: _SecurityAttributes | None = None
) -> int:
    """Gives Windows' error code, or 0. Nothing is written, so no date changes."""
    attributes, flags = (byref(new), 0) if new else (None, _FOLDERS_TOO)
    handle = _kernel.CreateFileW(str(path), rights, _SHARE_ALL, attributes, how, flags, None)
    if handle == _NO_HANDLE:
        return ctypes.get_last_error()
    _kernel.CloseHandle(wintypes.HANDLE(handle))
    return 0


@cache
def _owner_only(inheritance: str) -> wintypes.LPVOID:
    """A security descriptor that takes nothing from the parent and gives this user everything."""
    text, descriptor = f"D:P(A;{inheritance};FA;;;{_user()})", wintypes.LPVOID()
    parse = _security.ConvertStringSecurityDescriptorToSecurityDescriptorW
    _require(parse(text, 1, byref(descriptor), None))
    return descriptor


def _user() -> str | None:
    """The account's identifier. Its name may also be that of another, or of the computer."""
    found, size, text = (wintypes.LPVOID * 32)(), wintypes.DWORD(), wintypes.LPWSTR()
    _require(
        _security.GetTokenInformation(
            _THIS_PROCESS_TOKEN, _TOKEN_USER, found, ctypes.sizeof(found), byref(size)
        )
    )
    _require(_security.ConvertSidToStringSidW(wintypes.LPVOID(found[0]), byref(text)))
    return text.value


def _require(succeeded: int) -> None:
    if not succeeded:
        raise ctypes.WinError(ctypes.get_last_error())
