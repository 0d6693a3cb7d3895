"""Templates in the server's table, and the few that a workstation keeps in its memory."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.templates.protocol import key_of
from analyst_app.storage.server.connection import ServerConnection
from analyst_app.storage.server.database import ServerDatabase

_FETCHED = 4096
_READ = """
SELECT string_agg(int4send(slot) || template_bytes(template), ''), count(*) FROM templates
WHERE encoder = %(encoder)s"""
_OF_SLOTS = f"{_READ} AND slot = ANY(%(slots)b::int[])"
_OF_LOWEST = f"""{_READ} AND slot = ANY(ARRAY(
    SELECT slot FROM photos WHERE slot IS NOT NULL ORDER BY face_key, slot LIMIT %(most)s
))"""
_COPY = "COPY templates (encoder, slot, template) FROM STDIN (FORMAT BINARY)"
_HISTORY = """
SELECT number, hash, (SELECT hash FROM log WHERE number = %s)
FROM log ORDER BY number DESC LIMIT 1"""
_OCCUPIED = "SELECT slot FROM photos WHERE slot = ANY(%b::int[])"
_LACKING = (
    f"{_OCCUPIED} EXCEPT SELECT slot FROM templates WHERE encoder = %s AND slot = ANY(%b::int[])"
)

BySlot = dict[int, bytes]
"""Templates as float32 bytes, which join into a matrix far faster than arrays do."""


class ServerTemplates:
    """Meets `TemplateStore`. A slot's face never changes, so what is held never goes stale."""

    def __init__(self, database: ServerDatabase) -> None:
        self._database = database
        self._sampled: frozenset[int] = frozenset()
        self._held: dict[Encoder, BySlot] = {}
        self._last_entry: tuple[int, str | None] = 0, None
        self.unstored: dict[Encoder, BySlot] = {}
        """Made here by a user who may not store them."""
        self.whole_below: dict[Encoder, int] = {}
        """Every face in a lower slot was seen to have its template."""

    def read(self, encoder: Encoder, slots: Sequence[int]) -> BySlot:
        """Of those that have one."""
        held, unstored = self._held.setdefault(encoder, {}), self.unstored.get(encoder, {})
        found = {slot: each for slot in slots if (each := held.get(slot) or unstored.get(slot))}
        wanted = [slot for slot in slots if slot not in found]
        for start in range(0, len(wanted), _FETCHED):
            fetched = self._fetch(encoder, _OF_SLOTS, slots=wanted[start : start + _FETCHED])
            held |= {slot: fetched[slot] for slot in self._sampled.intersection(fetched)}
            found |= fetched
        return found

    def hold_only(self, sampled: Collection[int]) -> None:
        """Every search reads the sample, so its templates are kept once they are fetched."""
        self._sampled = frozenset(sampled)
        for encoder, held in list(self._held.items()):
            self._held[encoder] = {at: it for at, it in held.copy().items() if at in self._sampled}

    def forget_what_is_gone(self, db: Connection) -> None:
        """An erased face or, since a backup that was restored gives out slots again, everything."""
        number, latest, earlier = db.execute(_HISTORY, [self._last_entry[0]]).fetchone()
        if earlier != self._last_entry[1]:
            self.drop_superseded([])
        self._last_entry = number, latest
        slots = {slot for kept in self._in_memory() for slot in kept.copy()}
        if slots:
            erased = slots - {slot for (slot,) in db.execute(_OCCUPIED, [list(slots)])}
            for kept in self._in_memory():
                for slot in erased:
                    kept.pop(slot, None)

    def store(self, db: Connection, encoder: Encoder, start: int, templates: Array) -> None:
        insert(db, encoder, dict(enumerate(templates, start)))

    def calibration(self, encoder: Encoder) -> dict[int, Array]:
        found = self._fetch(encoder, _OF_LOWEST, most=encoder.calibration_size)
        return {slot: np.frombuffer(each, np.float32) for slot, each in found.items()}

    def store_calibration(
        self, db: Connection, encoder: Encoder, templates: Mapping[int, Array]
    ) -> None:
        """Those of faces that have left the sample stay, as no editor may delete a template."""
        insert(db, encoder, templates)

    def erase(self, db: Connection, slots: Sequence[int]) -> None:
        """The server did, when their photos left the slots."""

    def holds(self, kind: str) -> bool:
        with self._database.glance() as db:
            first = "SELECT min(encoder) FROM templates WHERE encoder > %s"
            return str(db.execute(first, [f"{kind}."]).fetchone()[0]).startswith(f"{kind}.")

    def drop_superseded(self, encoders: Sequence[Encoder]) -> bool:
        """Only from memory: another workstation may have the other network."""
        for kept in (self._held, self.unstored, self.whole_below):
            for encoder in set(kept) - set(encoders):
                kept.pop(encoder, None)
        return False

    def _in_memory(self) -> list[BySlot]:
        return [*self._held.values(), *self.unstored.values()]

    def _fetch(self, encoder: Encoder, query: str, **values: object) -> BySlot:
        """Each row comes as its slot, pgvector's header of four bytes, and its numbers."""
        with self._database.glance() as db:
            values["encoder"] = key_of(encoder)
            content, count = db.execute(query, values, binary=True).fetchone()
        if not count:
            return {}
        words = np.frombuffer(content, ">i4").reshape(count, -1)
        return by_slot(words[:, 0].tolist(), words[:, 2:].view(">f4"))


def by_slot(slots: Sequence[int], templates: Array) -> BySlot:
    return dict(zip(slots, map(np.ndarray.tobytes, templates.astype(np.float32)), strict=True))


def matrix(templates: Collection[bytes]) -> Array:
    return np.frombuffer(b"".join(templates), np.float32).reshape(len(templates), -1)


def insert(db: Connection, encoder: Encoder, templates: Mapping[int, Array]) -> None:
    """Not those that another workstation has stored, or whose face was erased, meanwhile."""
    assert isinstance(db, ServerConnection)
    key, slots = key_of(encoder), list(templates)
    lacking = sorted(slot for (slot,) in db.execute(_LACKING, [slots, key, slots]))
    with db.driver.cursor().copy(_COPY) as copy:
        copy.set_types(["bytea", "int4", "bytea"])
        for slot in lacking:
            numbers = np.asarray(templates[slot], ">f4")
            header = len(numbers).to_bytes(2) + bytes(2)
            copy.write_row((key.encode(), slot, header + numbers.tobytes()))
