"""A gallery's tables, format 2: a person has records, a record has photos, a photo has a crop."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
)

from analyst_app.storage.sql import log

_metadata = MetaData()
_BYTEWISE = Text().with_variant(Text(collation="C"), "postgresql")
"""In SQLite's order, whatever the server's language."""


def _required(kind: Any, *names: str) -> list[Column[Any]]:
    return [Column(name, kind, nullable=False) for name in names]


def _numbered(name: str, *parts: Column[Any] | Index) -> Table:
    """Its ids are never given out again: logs and cases refer to them."""
    key = Column("id", Integer, primary_key=True)
    return Table(name, _metadata, key, *parts, sqlite_autoincrement=True)


gallery = Table(  # One row, so that opening never counts anything.
    "gallery",
    _metadata,
    *_required(Integer, "people", "faces", "waiting"),
    *_required(Text, "digest"),  # The hash of the last log entry that changed a record or photo.
    Column("model", Text),  # The SHA-256 of its own generic model; NULL for the shipped one.
    *_required(Text, "uid"),
    *_required(Integer, "format_1_entries"),  # How much of the log was written in format 1.
)
people = _numbered(
    "people",
    *_required(Text, "uid"),
    *_required(Text, "identifier", "names"),  # These and `sort_key` follow from the records.
    *_required(_BYTEWISE, "sort_key"),
    Column("doubt", Text),  # Why this may be more than one person.
    Index("people_by_uid", "uid", unique=True),
    Index("people_in_order", "sort_key", "id"),
)
_doubted = people.c.doubt.is_not(None)
Index("people_in_doubt", people.c.sort_key, sqlite_where=_doubted, postgresql_where=_doubted)
records = _numbered(
    "records",
    *_required(Integer, "person"),
    *_required(Text, "name", "details", "office_id", "source", "salt"),
    *_required(Boolean, "settled"),  # By an id or by the analyst, and so never regrouped.
    *_required(Boolean, "stands_alone"),  # Its name identifies nobody.
    *_required(Text, "name_key", "born", "sex", "words", "content_key"),  # For looking it up.
    Index("records_by_person", "person", "content_key"),
    Index("records_by_name", "name_key", "settled", "stands_alone", "born", "sex", "person"),
    Index("records_by_office_id", "office_id"),
)
photos = _numbered(
    "photos",
    *_required(Integer, "record", "person"),  # The record's person, repeated for quick loading.
    *_required(Text, "enrolled_as", "sha256", "origin", "salt"),
    Column("listed_as", Text),  # The content key of each row that has listed it; NULL in format 1.
    Column("landmarks", Text),
    Column("placed_by", Text),
    Column("review", Text),  # Why it waits for eyes, and the points so far.
    Column("slot", Integer),  # Its row in `crops` and in every template file; NULL while it waits.
    Column("geometry", Text),
    Column("crop_sha256", Text),
    Column("face_key", BigInteger),  # The first 15 digits of `crop_sha256`.
    Index("photos_by_record", "record"),
    Index("photos_by_content", "sha256"),
    Index("photos_by_slot", "slot", "person", "face_key"),
)
crops = Table(
    "crops",
    _metadata,
    Column("slot", Integer, primary_key=True, autoincrement=False),
    *_required(LargeBinary, "image"),
)
template_blocks = Table(
    "template_blocks",
    _metadata,
    Column("file", Text, primary_key=True),
    Column("block", Integer, primary_key=True),
    *_required(Integer, "width", "filled"),
    *_required(BigInteger, "crc32"),
    sqlite_with_rowid=False,
)
probes = _numbered(  # The log refers to these by id, so that an erasure can reach their hashes.
    "probes", *_required(Text, "sha256", "salt"), Index("probes_by_content", "sha256")
)
changes = _numbered("changes", *_required(Text, "action", "people", "earlier", "salt"))
dismissals = Table(  # Two people who are not one or, with `other` the same, one who is not two.
    "dismissals",
    _metadata,
    Column("person", Integer, primary_key=True),
    Column("other", Integer, primary_key=True),
    *_required(BigInteger, "photos"),  # For one person: the sum of the ids of the photos judged.
    Index("dismissals_by_other", "other"),
)

ALL = (*_metadata.tables.values(), log.TABLE)
