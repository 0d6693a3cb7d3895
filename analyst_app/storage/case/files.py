"""A case's files: read-only, named by their content, and checked whenever they are read."""

import errno
import hashlib
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import IO

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.base.private import refuse_links, replacing
from analyst_app.base.progress import Progress, silent
from analyst_app.evidence.files import hash_file, open_file, read_whole
from analyst_app.evidence.formats.archive import Opener
from analyst_app.evidence.photos import MAX_BYTES, decode_pixels
from analyst_app.evidence.picture import Picture
from analyst_app.storage.case.history import derived_file
from analyst_app.storage.case.records import Exhibit, Role


class NoRoom(Refusal):
    """The fault is the case's disk's, and no reason to give up on a piece of evidence."""


class CaseFiles:
    def __init__(self, folder: Path, require_writable: Callable[[], None]) -> None:
        self._folder = folder
        self._require_writable = require_writable
        self._encoded: dict[tuple[bytes, tuple[int, ...]], str] = {}

    def copy_evidence(self, picture: Picture, role: Role, file: str | None = None) -> Exhibit:
        """Copy in the file behind a picture, which must still be what was read."""
        origin = picture.origin
        file = file or evidence_file(origin.name, origin.sha256)
        if not (self.holds(file) and hash_file(self._folder / file) == origin.sha256):
            path, pasted = origin.path, partial(BytesIO, picture.content or b"")
            self.copy_in(
                partial(open_file, path) if path else pasted, file, origin.sha256, str(path)
            )
        size = (self._folder / file).stat().st_size
        return Exhibit(file, origin.sha256, size, role, origin.name, str(origin.path or ""))

    def copy_in(
        self, opener: Opener, file: str, sha256: str, name: str, progress: Progress = silent
    ) -> None:
        """The copy is kept only if it has this hash."""
        with opener() as original, self._adding(file) as unfinished:
            with unfinished.open("wb") as copy:
                for chunk in chunks(original):
                    progress(f"Copying {name}", 0, 0)
                    copy.write(chunk)
            if hash_file(unfinished) != sha256:
                raise Refusal(f"{name} has changed since it was read. Open it again.")

    def keep_pixels(self, pixels: Pixels) -> str:
        """Keep a picture losslessly, once however often it is given. Gives its file's SHA-256."""
        key = hashlib.sha256(np.ascontiguousarray(pixels).data).digest(), pixels.shape
        if key not in self._encoded:
            content = cv2.imencode(".png", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR))[1].tobytes()
            sha256 = hashlib.sha256(content).hexdigest()
            if not self.holds(derived_file(sha256)):
                with self._adding(derived_file(sha256)) as unfinished:
                    unfinished.write_bytes(content)
            self._encoded[key] = sha256
        return self._encoded[key]

    def path(self, file: str) -> Path:
        return _place(self._folder, file)

    def holds(self, file: str) -> bool:
        return self.path(file).is_file()

    def derived(self, sha256: str) -> Pixels:
        return self.pixels(derived_file(sha256), sha256)

    def pixels(self, file: str, sha256: str) -> Pixels:
        path = self.path(file)
        with open_file(path) as opened:
            content = read_whole(opened, MAX_BYTES, "a photo")
        if hashlib.sha256(content).hexdigest() != sha256:
            raise Refusal(changed(path))
        return decode_pixels(content, str(path))

    @contextmanager
    def _adding(self, file: str) -> Iterator[Path]:
        self._require_writable()
        path = self.path(file)
        path.parent.mkdir(mode=0o700, exist_ok=True)
        try:
            with replacing(path) as unfinished:
                yield unfinished
                if path.exists():  # A damaged copy. Windows replaces no file that is read-only.
                    path.chmod(0o600)
        except Refusal as refusal:
            if getattr(refusal.__cause__, "errno", None) in (
                errno.ENOSPC,
                errno.EDQUOT,
                errno.EFBIG,
            ):
                raise NoRoom(f"{refusal} Make room for the case, and try again.") from refusal
            raise
        path.chmod(0o400)


def chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, 1 << 22), b"")


def changed(file: Path | str) -> str:
    return f"{file} has changed since it was recorded: its SHA-256 is different."


def open_kept(folder: Path, file: str) -> BufferedReader:
    return open_file(_place(folder, file))


def _place(folder: Path, file: str) -> Path:
    """Where a file that the log names lies. No link may lead out of the case."""
    path = folder / file
    refuse_links((path.parent, path) if path.parent != folder else (path,))
    return path


def evidence_file(name: str, sha256: str) -> str:
    """A name that is recognisable, and the same on every file system and in every zip tool."""
    stem = re.sub(r"[^A-Za-z0-9_]+", "-", Path(name).stem)[:40].strip("-")
    suffix = re.fullmatch(r"\.[a-z0-9]{1,8}", Path(name).suffix.lower())
    return f"evidence/{stem + '-' if stem else ''}{sha256[:16]}{suffix[0] if suffix else ''}"
