"""Templates in the server's table. A workstation holds them in its memory alone."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.template_store import Kept, Stamp, key_of
from analyst_app.storage.server.connection import ServerConnection
from analyst_app.storage.server.database import ServerDatabase

_FETCHED = 4096
_READ = """
SELECT string_agg(int4send(slot) || template_bytes(template), ''), count(*) FROM templates
WHERE encoder = %s AND slot >= %s AND slot < %s"""
_LACKING = """
SELECT slot FROM photos WHERE slot = ANY(%b::int[])
EXCEPT SELECT slot FROM templates WHERE encoder = %s AND slot = ANY(%b::int[])"""


class ServerTemplates:
    """Meets `TemplateStore`. A slot's face never changes, so only new slots are ever fetched."""

    def __init__(self, database: ServerDatabase) -> None:
        self._database = database
        self._held: dict[Encoder, tuple[Array, Array]] = {}
        """The latest matrix, and which of its rows are filled."""
        self._lock = threading.Lock()

    def stamp(self, encoder: Encoder) -> Stamp:
        return ()

    def kept(self, encoder: Encoder, occupied: Array, progress: Progress) -> Kept:
        with self._lock:
            templates, filled = self._carried_over(encoder, occupied)
        wanted = np.flatnonzero(occupied & ~filled)
        for start in range(0, len(wanted), _FETCHED):
            progress("Fetching templates", start, len(wanted))
            some = wanted[start : start + _FETCHED]
            slots, rows = self._fetch(encoder, int(some[0]), int(some[-1]) + 1)
            if rows.shape[1] > templates.shape[1]:
                templates = np.zeros((len(occupied), rows.shape[1]), np.float32)
            if len(slots):
                slots, rows = slots[occupied[slots]], rows[occupied[slots]]
                templates[slots], filled[slots] = rows, True
        with self._lock:
            self._held[encoder] = templates, filled
        missing = np.zeros(len(occupied), bool)
        if len(absent := np.flatnonzero(occupied & ~filled)):  # Or erased meanwhile.
            with self._database.glance() as db:
                missing[_still_occupied(db, absent.tolist())] = True
        return Kept((), missing, lambda: templates)

    def store(self, db: Connection, encoder: Encoder, start: int, templates: Array) -> None:
        _insert(db, encoder, dict(enumerate(templates, start)))

    def remember(self, encoder: Encoder, templates: Array) -> None:
        with self._lock:
            self._held[encoder] = templates, np.asarray(templates.any(axis=1))

    def calibration(self, encoder: Encoder) -> dict[int, Array]:
        slots, rows = self._fetch(encoder, 0, 2**31 - 1)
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
        with self._lock:
            self._held = {each: held for each, held in self._held.items() if each in encoders}
        return False

    def _carried_over(self, encoder: Encoder, occupied: Array) -> tuple[Array, Array]:
        """A new matrix, as a search may be reading the old one. Erased faces stay behind."""
        before, had = self._held.get(encoder, (np.zeros((0, 0)), np.zeros(0, bool)))
        templates = np.zeros((len(occupied), before.shape[1]), np.float32)
        filled, shared = np.zeros(len(occupied), bool), min(len(had), len(occupied))
        filled[:shared] = had[:shared] & occupied[:shared]
        np.copyto(templates[:shared], before[:shared], where=filled[:shared, None])
        return templates, filled

    def _fetch(self, encoder: Encoder, start: int, stop: int) -> tuple[Rows, Array]:
        """Each row comes as its slot, pgvector's header of four bytes, and its numbers."""
        with self._database.glance() as db:
            content, count = db.execute(
                _READ, [key_of(encoder), start, stop], binary=True
            ).fetchone()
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
