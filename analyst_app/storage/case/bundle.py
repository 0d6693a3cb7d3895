"""A disclosure bundle: a zip of a case's report, log and files, with their checksums."""

import hashlib
import json
import os
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO

import msgspec

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.storage.audit import Event
from analyst_app.storage.case.files import chunks, open_kept

FORMAT_VERSION = 2
MANIFEST, CHECKSUMS, LOG, REPORT = "bundle.json", "SHA256SUMS", "log.jsonl", "report.pdf"
README = "README.txt"
FIXED_FILES = (MANIFEST, CHECKSUMS, LOG, REPORT, README)
REPORT_EXPORT = "report in a disclosure bundle"
"""The kind of export that ends a bundle's log, and ties the report to it."""
MOST_EXPANSION = 200
MAX_LINE = 64 << 20
UNREADABLE = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError)
"""What reading a damaged or encrypted member raises."""
_LITTER = (".DS_Store", "Thumbs.db")
_GUIDE = """\
Disclosure bundle from Face Analyst. A candidate is an investigative lead, not an identification.

report.pdf   the case report; each page gives the head of the audit log
log.jsonl    the audit log, one entry a line; its last entry holds the report's SHA-256
evidence/    the probes and the gallery photos that were reviewed, byte for byte
derived/     face crops, video frames and charts, each named by its SHA-256
SHA256SUMS   a checksum for every other file

To check everything:        analyst-app verify BUNDLE.zip
To check the files alone:   unzip it, then run  sha256sum -c SHA256SUMS
"""

Members = Mapping[str, Callable[[], IO[bytes]]]
"""How to open each file of a bundle, by its name."""


class BundleWriter:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self._checksums: list[str] = []

    def add_file(self, name: str, file: IO[bytes]) -> str:
        """Gives the SHA-256 of what was written. Photos and videos are compressed already."""
        return self._add(name, chunks(file), zipfile.ZIP_STORED)

    def finish(self, report: bytes, events: Iterable[Event]) -> None:
        manifest = {"format": FORMAT_VERSION, "software": __version__}
        self._add(REPORT, [report])
        self._add(LOG, (json.dumps(asdict(event)).encode() + b"\n" for event in events))
        self._add(MANIFEST, [json.dumps(manifest).encode()])
        self._add(README, [_GUIDE.encode()])
        self._add(CHECKSUMS, ["".join(self._checksums).encode()])

    def _add(self, name: str, content: Iterable[bytes], method: int = zipfile.ZIP_DEFLATED) -> str:
        member = zipfile.ZipInfo(name, time.localtime()[:6])
        member.compress_type, member.external_attr = method, 0o100400 << 16
        digest = hashlib.sha256()
        with self._archive.open(member, "w", force_zip64=True) as target:
            for chunk in content:
                digest.update(chunk)
                target.write(chunk)
        self._checksums.append(f"{digest.hexdigest()}  {name}\n")
        return digest.hexdigest()


def is_bundle(path: Path) -> bool:
    """A zip file, or the folder that one was unpacked into."""
    return (path / LOG).is_file() or (path.is_file() and zipfile.is_zipfile(path))


@contextmanager
def open_bundle(path: Path) -> Iterator[Members]:
    """Nothing is unpacked, so no name in a stranger's zip can reach the disk."""
    try:
        with _members(path) as members:
            if MANIFEST not in members:
                raise Refusal(f"{path} is not a disclosure bundle: it has no {MANIFEST}.")
            if (
                json.loads(b"".join(islice(lines(members, MANIFEST), 20)))["format"]
                > FORMAT_VERSION
            ):
                raise Refusal(f"{path} was made by a newer Face Analyst. Upgrade to check it.")
            yield members
    except (ValueError, LookupError, TypeError, *UNREADABLE) as error:
        raise Refusal(f"{path} is damaged, or is not a disclosure bundle ({error}).") from error


def lines(members: Members, name: str) -> Iterator[bytes]:
    with members[name]() as file:
        for line in iter(partial(file.readline, MAX_LINE), b""):
            if len(line) == MAX_LINE:
                raise ValueError(f"{name} has a line of over {MAX_LINE >> 20} MB")
            yield line


def read_log(members: Members, problems: list[str]) -> list[Event]:
    events = []
    for number, line in enumerate(lines(members, LOG), 1):
        try:
            events.append(msgspec.json.decode(line, type=Event))
        except (ValueError, RecursionError):
            problems.append(f"Line {number} of {LOG} is not a log entry: the rest was not read.")
            break
    return events


def read_checksums(members: Members) -> dict[str, str]:
    rows = (line.decode(errors="replace").rstrip("\r\n") for line in lines(members, CHECKSUMS))
    return {row[66:]: row[:64] for row in rows if row}


@contextmanager
def _members(path: Path) -> Iterator[Members]:
    if path.is_dir():
        found = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
        names = [file.relative_to(path).as_posix() for file in found if file.name not in _LITTER]
        yield {name: partial(open_kept, path, name) for name in names}
        return
    with zipfile.ZipFile(path) as archive:
        files = [member for member in archive.infolist() if not member.is_dir()]
        if sum(member.file_size for member in files) > MOST_EXPANSION * path.stat().st_size:
            raise ValueError(f"it unpacks to over {MOST_EXPANSION} times its size")
        if {member.compress_type for member in files} - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ValueError("it is compressed in a way that no bundle is")
        if len({member.filename for member in files}) < len(files):
            raise ValueError("two of its files have the same name")
        yield {member.filename: partial(archive.open, member) for member in files}
