"""One photo of one person, as a source lists it."""

import json
import tempfile
import threading
import weakref
from array import array
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import overload

from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Picture, StillKey, still_key
from analyst_app.evidence.reading import only_picture, read_stills
from analyst_app.faces.face import Landmarks


@dataclass(frozen=True, slots=True)
class ListedPhoto:
    """Listing a source opens no photo, so a bad file shows only when it is read."""

    path: Path
    subject: str
    landmarks: Landmarks | None = None
    """None means "find them"."""
    details: dict[str, str] = field(default_factory=dict)
    record: int | None = None
    """Which face image of a NIST file, counted from 1."""
    problem: str | None = None
    """Why this entry cannot be used, as a sentence. It stops no other entry."""
    person_id: str = ""
    """The office's own id for the person, which decides who is who."""
    stands_alone: bool = False
    """Its name identifies nobody, so only the photos of that same file are one person."""
    source: str = field(default="", compare=False)
    """The name of the file, and of the sheet, that listed it."""
    member: str | None = None
    page: int | None = None
    """With `member`, as in an `Origin`."""
    missing: bool = field(default=False, compare=False)
    """The list's reader looked for the file and found none."""

    @property
    def still_key(self) -> StillKey:
        return still_key(self.member, self.page, self.record)

    def read(self) -> Picture:
        return only_picture(self.pictures())

    def pictures(self) -> Iterator[Picture]:
        """Several, if the entry leaves the page or the member unsaid."""
        if self.problem:
            raise Refusal(self.problem)
        return read_stills(self.path, self.record, member=self.member, page=self.page)


class SpooledPhotos(Sequence[ListedPhoto]):
    """Entries kept in a nameless temporary file: a million take 8 MB of memory."""

    def __init__(self, entries: Iterable[ListedPhoto] = ()) -> None:
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._lock = threading.Lock()
        self._offsets = array("q", [0])
        self.extend(entries)

    def extend(self, entries: Iterable[ListedPhoto]) -> None:
        """All of them, or none if listing them fails. Not while another thread reads."""
        self._file.seek(self._offsets[-1])
        sizes = array("q", (self._file.write(_packed(entry)) for entry in entries))
        self._offsets.extend(accumulate(sizes, initial=self._offsets.pop()))

    def __len__(self) -> int:
        return len(self._offsets) - 1

    @overload
    def __getitem__(self, at: int) -> ListedPhoto: ...

    @overload
    def __getitem__(self, at: slice) -> list[ListedPhoto]: ...

    def __getitem__(self, at: int | slice) -> ListedPhoto | list[ListedPhoto]:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at]
        with self._lock:
            self._file.seek(self._offsets[at])
            return _unpacked(self._file.read(self._offsets[at + 1] - self._offsets[at]))


def _packed(entry: ListedPhoto) -> bytes:
    path, subject, marks, *others = (getattr(entry, name) for name in entry.__slots__)
    points = marks and (marks.right_eye, marks.left_eye, marks.mouth)
    return json.dumps([str(path), subject, points, *others]).encode()


def _unpacked(packed: bytes) -> ListedPhoto:
    path, subject, points, *others = json.loads(packed)
    marks = points and Landmarks(*(point and tuple(point) for point in points))
    return ListedPhoto(Path(path), subject, marks, *others)
