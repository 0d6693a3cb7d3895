"""What a gallery holds, as plain values."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from typing import Self, TypeVar

import msgspec

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.text import tidy
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Landmarks, Point
from analyst_app.storage.stored import Stored, StoredLandmarks, StoredOrigin, StoredPoint, plain

T = TypeVar("T")

MAX_NAME = 1000


@dataclass(frozen=True)
class GalleryState:
    people: int
    faces: int
    waiting: int
    """Photos in the review queue."""
    digest: str
    """Changes with any change to the people, their photos or the model."""

    @property
    def summary(self) -> str:
        return f"{counted(self.people, 'person', 'people')} and {counted(self.faces, 'face')}"


@dataclass(frozen=True)
class Person:
    id: int
    subject: str
    details: dict[str, str]

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Person":
        return cls(row["id"], row["subject"], from_json(row["details"], dict[str, str]))


@dataclass(frozen=True)
class PendingEyes:
    """Why a photo waits for a person to place its eyes."""

    reason: str
    proposed: Landmarks | None = None
    proposed_by: str | None = None
    first_click: Point | None = None


class StoredReview(Stored, frozen=True):
    reason: str
    proposed: StoredLandmarks | None
    proposed_by: str | None
    first_click: StoredPoint | None

    @classmethod
    def of(cls, live: PendingEyes) -> Self:
        proposed = StoredLandmarks.of(live.proposed) if live.proposed else None
        return cls(live.reason, proposed, live.proposed_by, live.first_click)

    def live(self) -> PendingEyes:
        proposed = self.proposed.live() if self.proposed else None
        return PendingEyes(self.reason, proposed, self.proposed_by, self.first_click)


@dataclass(frozen=True)
class Photo:
    id: int
    person_id: int
    subject: str
    details: dict[str, str]
    origin: Origin
    landmarks: Landmarks | None
    """In the original's pixels. None while the photo waits for review."""
    placed_by: str | None
    review: PendingEyes | None

    QUERY = "SELECT photos.*, subject, details FROM photos JOIN people ON people.id = person"

    @classmethod
    def from_row(cls, row: sqlite3.Row) -> "Photo":
        return cls(
            row["id"],
            row["person"],
            row["subject"],
            from_json(row["details"], dict[str, str]),
            _origin(row["origin"]),
            row["landmarks"] and from_json(row["landmarks"], StoredLandmarks).live(),
            row["placed_by"],
            row["review"] and from_json(row["review"], StoredReview).live(),
        )


def to_json(value: Stored | dict[str, str]) -> str:
    return msgspec.json.encode(value, enc_hook=float).decode()  # The hook takes numpy's floats.


def from_json(text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, TypeError) as error:
        raise sqlite3.DatabaseError(f"a record cannot be read: {error}") from error


def origin_json(origin: Origin) -> str:
    """By the standard library, which can escape a file name that is not valid text."""
    fields = plain(StoredOrigin.of(origin)).items()
    return json.dumps(
        {name: value for name, value in fields if value is not None}, separators=(",", ":")
    )


def _origin(text: str) -> Origin:
    try:
        return msgspec.convert(json.loads(text), StoredOrigin).live()
    except (ValueError, TypeError) as error:
        raise sqlite3.DatabaseError(f"a photo's origin cannot be read: {error}") from error


def clean_name(subject: str) -> str:
    """One spelling for one name, even from a folder whose name is not valid text."""
    name = tidy(subject)
    if not name:
        raise Refusal("A person needs a name.")
    if len(name) > MAX_NAME:
        raise Refusal(f"A name may have at most {MAX_NAME:,} characters.")
    return name


def folded(text: str) -> str:
    """Without case or accents, so that "jose" finds "José"."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def sort_key(subject: str) -> str:
    """Puts s2 before s10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(12), folded(subject))
