"""What a gallery holds, as plain values."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, Literal, Self, TypeVar

import msgspec

from analyst_app.base.errors import Refusal
from analyst_app.base.wording import counted
from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Landmarks, Point
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Damaged, Row
from analyst_app.storage.gallery.people.booking import name_key
from analyst_app.storage.stored import Stored, StoredLandmarks, StoredOrigin, StoredPoint, plain

T = TypeVar("T")
RowKind = Literal["person", "record", "photo", "probe", "change"]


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
class PersonRecord:
    """One booking. Rows of a person that give the same name and details are one record."""

    id: int
    subject: str
    details: dict[str, str]
    source: str = ""
    """The file that first listed it."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        return cls(row["id"], row["name"], from_json(row["details"], dict[str, str]), row["source"])


@dataclass(frozen=True)
class Person:
    id: int
    """Their number in this gallery and its log."""
    uid: str
    """Random, so that no other gallery gives it to someone else. It never changes."""
    identifier: str
    """The id that users see: the office's own if a list gave one, and otherwise `uid`."""
    subject: str
    other_names: tuple[str, ...]
    records: tuple[PersonRecord, ...]
    doubt: str | None
    """Why this may be more than one person."""

    @property
    def label(self) -> str:
        """Enough to tell namesakes apart."""
        first = self.records[0]
        facts = [f"{title}: {value}" for title, value in first.details.items()][:4]
        return f"{self.identifier} ({', '.join(facts) or first.source or self.subject})"

    @classmethod
    def from_rows(cls, records: list[Row]) -> Self:
        """From their records, each with the person's own columns."""
        row = required(next(iter(records), None), "person")
        name, *others = from_json(row["names"], list[str])
        theirs = tuple(map(PersonRecord.from_row, records))
        return cls(
            row["person"], row["uid"], row["identifier"], name, tuple(others), theirs, row["doubt"]
        )


@dataclass(frozen=True)
class Change:
    """Something that the analyst did to people, and can undo."""

    id: int
    action: str
    people: tuple[int, ...]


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
    """With the name and details of its own record."""

    id: int
    person_id: int
    subject: str
    details: dict[str, str]
    origin: Origin
    landmarks: Landmarks | None
    """In the original's pixels. None while the photo waits for review."""
    placed_by: str | None
    review: PendingEyes | None
    record_id: int = 0
    person_uid: str = ""
    identifier: str = ""
    other_names: tuple[str, ...] = ()
    """Those of the person's other records."""

    @classmethod
    def from_row(cls, row: Row) -> Self:
        names, own = from_json(row["names"], list[str]), name_key(row["name"])
        return cls(
            row["id"],
            row["person"],
            row["name"],
            from_json(row["details"], dict[str, str]),
            read_origin(row["origin"]),
            row["landmarks"] and from_json(row["landmarks"], StoredLandmarks).live(),
            row["placed_by"],
            row["review"] and from_json(row["review"], StoredReview).live(),
            row["record"],
            row["uid"],
            row["identifier"],
            tuple(name for name in names if name_key(name) != own),
        )


def read_header(db: Connection) -> Row:
    """The one row that describes the gallery as a whole."""
    if (row := db.row(sql.gallery.STATE)) is None:
        raise Damaged("its header is missing")
    return row


def read_state(db: Connection) -> GalleryState:
    row = read_header(db)
    return GalleryState(row["people"], row["faces"], row["waiting"], row["digest"])


def required(row: Row | None, kind: RowKind) -> Row:
    if row is None:
        raise Refusal(f"That {kind} is no longer in the gallery.")
    return row


def to_json(value: Stored | str | dict[str, str] | list[str] | list[int]) -> str:
    return msgspec.json.encode(value, enc_hook=float).decode()  # The hook takes numpy's floats.


_decoder: Callable[[Any], msgspec.json.Decoder[Any]] = cache(msgspec.json.Decoder)


def from_json(text: str, kind: type[T]) -> T:
    try:
        value: T = _decoder(kind).decode(text)
        return value
    except (msgspec.DecodeError, TypeError) as error:
        raise Damaged(f"a record cannot be read: {error}") from error


def origin_json(origin: Origin) -> str:
    """By the standard library, which can escape a file name that is not valid text."""
    fields = plain(StoredOrigin.of(origin)).items()
    return json.dumps(
        {name: value for name, value in fields if value is not None}, separators=(",", ":")
    )


def read_origin(text: str) -> Origin:
    try:
        return msgspec.convert(json.loads(text), StoredOrigin).live()
    except (ValueError, TypeError) as error:
        raise Damaged(f"a photo's origin cannot be read: {error}") from error
