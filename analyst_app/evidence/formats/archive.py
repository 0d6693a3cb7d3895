"""The members of a zip, and of the zips in it, read in memory and within limits."""

import struct
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from io import SEEK_END, BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import HEAD, MEGABYTE, open_file

MAX_MEMBERS = 50_000
MAX_DEPTH = 3
MAX_MEMBER_BYTES = 500 * MEGABYTE
"""Of a member that is read into memory, which a video is not."""
MAX_EXPANSION = 100
"""Times its own size, for a zip that unpacks to more than `MAX_MEMBER_BYTES`."""

_CLUTTER = ("__macosx", "thumbs.db", "desktop.ini", ".ds_store")
_OFFICE_MARKS = {"[Content_Types].xml", "META-INF/manifest.xml"}
_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, struct.error)
_TAIL = 66_000
"""The directory's summary lies before a comment of at most 65,535 bytes."""

Opener = Callable[[], AbstractContextManager[IO[bytes]]]


class OverLimit(Refusal):
    """It refuses the whole file, where other faults refuse one member."""


@dataclass(frozen=True)
class Member:
    name: str
    """Its path from the outermost zip, as in `day 1/stills.zip/3.jpg`."""
    size: int
    open: Opener
    """Good only until the next member is taken."""
    reopen: Opener
    """Good at any time, but reads the zip's directory again."""
    in_document: bool
    """Word and its kin save zips, in which only the pictures matter."""

    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD)

    def read(self) -> bytes:
        if self.size > MAX_MEMBER_BYTES:
            raise Refusal(
                f"{self.name} is {self.size / MEGABYTE:,.0f} MB; the limit inside a zip is "
                f"{MAX_MEMBER_BYTES // MEGABYTE} MB."
            )
        with self.open() as file:
            return file.read(self.size)


def is_zip(head: bytes) -> bool:
    return head.startswith((b"PK\x03\x04", b"PK\x05\x06"))


class Archive:
    """One file's zips, which share its limits."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._members_left = MAX_MEMBERS
        self._bytes_left = max(MAX_MEMBER_BYTES, MAX_EXPANSION * path.stat().st_size)

    def members(self, inner: Member | None = None, depth: int = 1) -> Iterator[Member]:
        """Of the file itself, or of a zip that is its member, in the order stored."""
        name = f"{self._path}, {inner.name}" if inner else str(self._path)
        if depth > MAX_DEPTH:
            raise Refusal(f"{name} is nested too deep: the limit is {MAX_DEPTH} zips.")
        source = partial(BytesIO, inner.read()) if inner else partial(open_file, self._path)
        with source() as file:
            self._spend(_stated_count(file), 0)
            with _directory(file, name) as archive:
                entries = archive.infolist()
                self._spend(len(entries), sum(entry.file_size for entry in entries), keep=True)
                in_document = not _OFFICE_MARKS.isdisjoint(archive.namelist())
                for own, entry in _named(entries):
                    yield Member(
                        f"{inner.name}/{own}" if inner else own,
                        entry.file_size,
                        partial(_unpacking, archive, entry, f"{name}, {own}"),
                        partial(_reopening, source, entry, f"{name}, {own}"),
                        in_document,
                    )

    def _spend(self, members: int, size: int, keep: bool = False) -> None:
        if members > self._members_left:
            raise OverLimit(f"{self._path} has more than {MAX_MEMBERS:,} members. Split it.")
        if size > self._bytes_left:
            raise OverLimit(
                f"{self._path} would unpack to more than {MAX_EXPANSION} times its size, which "
                "photos and video do not."
            )
        if keep:
            self._members_left -= members
            self._bytes_left -= size


def _stated_count(file: IO[bytes]) -> int:
    """From the zip's last bytes, since reading a directory of millions takes a long time."""
    file.seek(max(0, file.seek(0, SEEK_END) - _TAIL))
    before, _, summary = file.read().rpartition(b"PK\x05\x06")
    if before[-76:].startswith(b"PK\x06\x06"):  # Zip64.
        return int.from_bytes(before[-44:-36], "little")
    return int.from_bytes(summary[6:8], "little") if before else 0


def _directory(file: IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(file)
    except (*_FAULTS, OSError) as error:
        raise Refusal(f"{name} is a truncated or damaged zip: it has no list of files.") from error


def _named(entries: list[zipfile.ZipInfo]) -> Iterator[tuple[str, zipfile.ZipInfo]]:
    """Files only, each under a name that no other has: a zip may hold one name twice."""
    seen: Counter[str] = Counter()
    for entry in entries:
        name = entry.filename.replace("\\", "/")
        parts = PurePosixPath(name.lower()).parts
        clutter = not parts or parts[-1].startswith("._") or any(part in _CLUTTER for part in parts)
        if not (clutter or name.endswith("/")):
            while seen[name]:
                seen[name] += 1
                name = f"{name} ({seen[name]})"
            seen[name] += 1
            yield name, entry


@contextmanager
def _unpacking(archive: zipfile.ZipFile, entry: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    if entry.flag_bits & 1:
        raise Refusal(f"{name} is locked with a password. Unpack the zip first.")
    # Python unpacks the other methods with no bound on memory.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refusal(f"{name} is packed by an unusual method. Unpack the zip first.")
    try:
        if entry.header_offset < 0:
            raise zipfile.BadZipFile
        with archive.open(entry) as file:
            yield file
    except _FAULTS as error:
        raise Refusal(f"{name} is damaged, and cannot be unpacked.") from error


@contextmanager
def _reopening(source: Opener, entry: zipfile.ZipInfo, name: str) -> Iterator[IO[bytes]]:
    with (
        source() as file,
        _directory(file, name) as archive,
        _unpacking(archive, entry, name) as member,
    ):
        yield member
