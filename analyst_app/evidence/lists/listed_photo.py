"""One photo of one person, as a source lists it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.evidence.picture import Picture
from analyst_app.evidence.reading import read_still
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
    doubt: str | None = field(default=None, compare=False)
    """Why its list may have been misread, as a sentence."""

    def read(self) -> Picture:
        if self.problem:
            raise Refusal(self.problem)
        return read_still(self.path, self.record)


def doubts(entries: Iterable[ListedPhoto]) -> list[str]:
    """Each doubt once."""
    return list(dict.fromkeys(entry.doubt for entry in entries if entry.doubt))
