"""Files and folders that only their owner can read, written whole or not at all."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from analyst_app.base.access import create_private, make_private
from analyst_app.base.errors import Refusal

PARTIAL = ".partial"
"""Ends the name of a file that is still being written."""


def make_private_folder(folder: Path) -> None:
    """Create a folder, or take over an existing one, for its owner alone."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    make_private(folder)


def open_private(path: Path) -> BinaryIO:
    """Open a file to read and write in place, creating it for its owner alone."""
    with suppress(FileExistsError):
        create_private(path)
    return path.open("r+b")


def flush_to_disk(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A private, empty file beside `path`, which takes its place if the block succeeds."""
    partial = path.absolute().parent / f".{os.urandom(6).hex()}{PARTIAL}"
    try:
        create_private(partial)
    except OSError as error:
        raise Refusal(f"{path} cannot be written: {error.strerror}.") from error
    try:
        yield partial
        with partial.open("r+b") as file:
            flush_to_disk(file)
        partial.replace(path)
        _flush_folder(path.parent)
    except OSError as error:
        if error.filename not in (None, str(partial)):
            raise
        raise Refusal(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        partial.unlink(missing_ok=True)


def write_private(path: Path, content: bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content)


def _flush_folder(folder: Path) -> None:
    """A rename survives a power cut only once its folder is on disk."""
    if sys.platform != "win32":
        handle = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(handle)
        finally:
            os.close(handle)


def refuse_links(paths: Iterable[Path]) -> None:
    """A folder from a stranger must not lead our writes elsewhere."""
    for path in paths:
        if path.resolve() != path.parent.resolve() / path.name:
            raise Refusal(f"{path} is a link to somewhere else, which is not allowed here.")
