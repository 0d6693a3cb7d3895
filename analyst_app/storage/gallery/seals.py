"""What the log says of a row in place of its content.

A seal shows whether the row was altered, and says nothing once the row's random salt is erased.
"""

from analyst_app.storage.audit import fingerprint
from analyst_app.storage.connection import Row
from analyst_app.storage.gallery.records import RowKind, to_json

SEALED: dict[RowKind, list[str]] = {
    "photo": [
        *("salt", "record", "sha256", "origin", "landmarks", "placed_by"),
        *("slot", "geometry", "crop_sha256"),
    ],
    "record": ["salt", "name", "details"],
    "change": ["salt", "action", "people", "earlier"],
    "probe": ["salt", "sha256"],
}
SEALED_SINCE_FORMAT_2 = ("person", "office_id", "source")
"""Of a record."""


def seal(kind: RowKind, row: Row) -> str:
    """Each person of format 1 became the record of the same number, and their seals still hold."""
    values = [row[column] for column in SEALED[kind]]
    if kind == "record":
        added = [row[column] for column in SEALED_SINCE_FORMAT_2]
        # An id that the migration took from the details is sealed there.
        id_is_sealed = not row["office_id"] or to_json(str(row["office_id"])) in str(row["details"])
        as_migrated = id_is_sealed and row["person"] == row["id"] and row["source"] == ""
        values += [] if as_migrated else added
    return fingerprint(values)
