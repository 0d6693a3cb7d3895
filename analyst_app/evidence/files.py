"""Opening evidence: regular files only, within a size limit."""

import hashlib
import os
import stat
from collections import deque
from io import BufferedReader
from pathlib import Path

from analyst_app.base.errors import Refusal, describe
from analyst_app.base.progress import Progress, silent

MEGABYTE = 1_000_000
HEAD = 512
"""As many of a file's first bytes as tell its kind."""
_CHUNK = 1 << 22

Version = tuple[Path, int, int, int]
"""A file as it is at one moment: any write changes it."""
_hashed: deque[tuple[Version, str]] = deque(maxlen=16)


def open_file(path: Path) -> BufferedReader:
    """A regular file with something in it. A pipe or a device could block for ever."""
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise Refusal(f"{path} is a folder, not a file.")
        if not stat.S_ISREG(status.st_mode):
            raise Refusal(f"{path} is a pipe or a device, not a file.")
        if status.st_size == 0:
            raise Refusal(f"{path} is empty (0 bytes).")
        return path.open("rb")
    except FileNotFoundError:
        raise Refusal(f"{path} does not exist.") from None
    except OSError as error:
        raise Refusal(describe(error)) from error
    except ValueError:
        raise Refusal(f"{str(path)!r} is not a possible file name.") from None


def size_of(file: BufferedReader) -> int:
    return os.fstat(file.fileno()).st_size


def check_size(file: BufferedReader, limit: int, kind: str) -> None:
    if (size := size_of(file)) > limit:
        raise Refusal(
            f"{file.name} is {size / MEGABYTE:,.0f} MB; "
            f"the limit for {kind} is {limit / MEGABYTE:,.0f} MB."
        )


def read_whole(file: BufferedReader, limit: int, kind: str) -> bytes:
    """All of an open file's bytes, unless there are more than `limit`."""
    check_size(file, limit, kind)
    file.seek(0)
    return file.read()


def hash_file(path: Path, progress: Progress = silent) -> str:
    """The SHA-256 of a file of any size."""
    digest = hashlib.sha256()
    with open_file(path) as file:
        size = size_of(file)
        while chunk := file.read(_CHUNK):
            progress(f"Hashing {path.name}", file.tell() // _CHUNK, size // _CHUNK)
            digest.update(chunk)
    return digest.hexdigest()


def version_of(path: Path) -> Version:
    status = path.stat()
    return path.absolute(), status.st_size, status.st_mtime_ns, status.st_ctime_ns


def known_hash(path: Path, progress: Progress = silent) -> str:
    """`hash_file`, remembered for a large file from which many pictures are taken."""
    version = version_of(path)
    if not (sha256 := dict(tuple(_hashed)).get(version)):
        sha256 = hash_file(path, progress)
        _hashed.append((version, sha256))
    return sha256
