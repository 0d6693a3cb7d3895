"""Templates in the server's table. A workstation holds them in its memory alone."""

import threading
from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.templates.protocol import Kept, Stamp, key_of
from analyst_app.storage.server.connection import ServerConnection
from analyst_app.storage.server.database import ServerDatabase

_FETCHED = 4096
_READ = """
SELECT string_agg(int4send(slot) || template_bytes(template), ''), count(*) FROM templates
WHERE encoder = %(encoder)s"""
_LACKING = """
SELECT slot FROM photos WHERE slot = ANY(%b::int[])
EXCEPT SELECT slot FROM templates WHERE encoder = %s AND slot = ANY(%b::int[])"""


class _Held:
    """One encoder's templates. Rows are added and zeroed in place, as in a mapped file."""

    def __init__(self) -> None:
        self._templates = np.zeros((0, 0), np.float32)
        self._filled = np.zeros(0, bool)
        self._lock = threading.Lock()

    def lacking(self, occupied: Array) -> Rows:
        """Of these rows. It forgets those that are no longer occupied."""
        with self._lock:
            self._make_room(len(occupied), 0)
            filled = self._filled[: len(occupied)]
            erased = np.flatnonzero(filled & ~occupied)
            self._templates[erased], filled[erased] = 0, False
            return np.flatnonzero(occupied & ~filled)

    def put(self, rows: Rows, templates: Array) -> None:
        if len(rows):
            with self._lock:
                self._make_room(0, templates.shape[1])
                self._templates[rows], self._filled[rows] = templates, True

    def first(self, rows: int) -> Array:
        return self._templates[:rows]

    def _make_room(self, rows: int, width: int) -> None:
        """With rows to spare, which take no memory until they are written."""
        had_rows, had_width = self._templates.shape
        if rows > had_rows or width > had_width:
            rows = rows + rows // 2 if rows > had_rows else had_rows
            larger = np.zeros((rows, max(width, had_width)), np.float32)
            larger[:had_rows, :had_width] = self._templates
            self._templates, self._filled = larger, np.pad(self._filled, (0, rows - had_rows))


class ServerTemplates:
    """Meets `TemplateStore`. A slot's face never changes, so only new slots are ever fetched."""

    def __init__(self, database: ServerDatabase) -> None:
        self._database = database
        self._held: dict[Encoder, _Held] = {}

    def stamp(self, encoder: Encoder) -> Stamp:
        return ()

    def kept(self, encoder: Encoder, occupied: Array, progress: Progress) -> Kept:
        held = self._held.setdefault(encoder, _Held())
        wanted = held.lacking(occupied)
        for start in range(0, len(wanted), _FETCHED):
            progress("Fetching templates", start, len(wanted))
            held.put(*self._fetch(encoder, wanted[start : start + _FETCHED].tolist()))
        missing = np.zeros(len(occupied), bool)
        if len(absent := held.lacking(occupied)):  # Or erased meanwhile.
            with self._database.glance() as db:
                missing[_still_occupied(db, absent.tolist())] = True
        return Kept((), missing, partial(held.first, len(occupied)))

    def store(self, db: Connection, encoder: Encoder, start: int, templates: Array) -> None:
        _insert(db, encoder, dict(enumerate(templates, start)))

    def remember(self, encoder: Encoder, templates: Array) -> None:
        held = self._held.setdefault(encoder, _Held())
        made = held.lacking(np.asarray(templates.any(axis=1)))
        held.put(made, templates[made])

    def calibration(self, encoder: Encoder) -> dict[int, Array]:
        slots, rows = self._fetch(encoder, None)
        return dict(zip(slots.tolist(), rows.astype(np.float32), strict=True))

    def store_calibration(
        self, db: Connection, encoder: Encoder, templates: Mapping[int, Array]
    ) -> None:
        left_out = "DELETE FROM templates WHERE encoder = %s AND slot <> ALL(%s::int[])"
        db.execute(left_out, [key_of(encoder), list(templates)])
        _insert(db, encoder, templates)

    def erase(self, db: Connection, slots: Sequence[int]) -> None:
        db.execute("DELETE FROM templates WHERE slot = ANY(%s::int[])", [list(slots)])

    def holds(self, kind: str) -> bool:
        with self._database.glance() as db:
            first = "SELECT min(encoder) FROM templates WHERE encoder > %s"
            return str(db.execute(first, [f"{kind}."]).fetchone()[0]).startswith(f"{kind}.")

    def drop_superseded(self, encoders: Sequence[Encoder]) -> bool:
        """Only from memory: another workstation may have the other network."""
        for encoder in set(self._held) - set(encoders):
            self._held.pop(encoder, None)
        return False

    def _fetch(self, encoder: Encoder, slots: list[int] | None) -> tuple[Rows, Array]:
        """Each row comes as its slot, pgvector's header of four bytes, and its numbers."""
        query = _READ if slots is None else f"{_READ} AND slot = ANY(%(slots)b::int[])"
        with self._database.glance() as db:
            values = {"encoder": key_of(encoder), "slots": slots}
            content, count = db.execute(query, values, binary=True).fetchone()
        words = (
            np.frombuffer(content, ">i4").reshape(count, -1) if count else np.zeros((0, 2), "i4")
        )
        return words[:, 0].astype(np.intp), words[:, 2:].view(">f4")


def _still_occupied(db: Connection, slots: list[int]) -> list[int]:
    rows = db.execute("SELECT slot FROM photos WHERE slot = ANY(%b::int[])", [slots])
    return [slot for (slot,) in rows]


def _insert(db: Connection, encoder: Encoder, templates: Mapping[int, Array]) -> None:
    """Not those that another workstation has stored, or whose face was erased, meanwhile."""
    assert isinstance(db, ServerConnection)
    key, slots = key_of(encoder), list(templates)
    lacking = sorted(slot for (slot,) in db.execute(_LACKING, [slots, key, slots]))
    with db.driver.cursor().copy("COPY templates FROM STDIN (FORMAT BINARY)") as copy:
        copy.set_types(["bytea", "int4", "bytea"])
        for slot in lacking:
            numbers = np.asarray(templates[slot], ">f4")
            header = len(numbers).to_bytes(2) + bytes(2)
            copy.write_row((key.encode(), slot, header + numbers.tobytes()))
