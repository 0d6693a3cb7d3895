"""What a gallery holds, as plain values."""

import json
import re
import sqlite3
import unicodedata
from dataclasses import dataclass
from typing import Any, TypeVar

import msgspec

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.evidence.lists.text import tidy
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Landmarks, Point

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
            Origin.from_json(_origin_fields(row["origin"])),
            row["landmarks"] and from_json(row["landmarks"], Landmarks),
            row["placed_by"],
            row["review"] and from_json(row["review"], PendingEyes),
        )


def to_json(value: object) -> str:
    return msgspec.json.encode(value, enc_hook=float).decode()  # The hook takes numpy's floats.


def from_json(text: str, kind: type[T]) -> T:
    try:
        return msgspec.json.decode(text, type=kind)
    except (msgspec.DecodeError, TypeError) as error:
        raise sqlite3.DatabaseError(f"a record cannot be read: {error}") from error


def origin_json(origin: Origin) -> str:
    """By the standard library, which can escape a file name that is not valid text."""
    return json.dumps(origin.to_json(), separators=(",", ":"))


def _origin_fields(text: str) -> dict[str, Any]:
    try:
        return dict(json.loads(text))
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
