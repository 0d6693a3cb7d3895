"""The parts of a server's gallery that a search needs: its samples, and whoever scores well."""

import threading

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.recognition import protocols
from analyst_app.recognition.methods.subspace.gallery_fit import MOST_FITTED
from analyst_app.recognition.narrowing.protocols import Scanned
from analyst_app.recognition.sketch import Sketch
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.snapshot import Snapshot
from analyst_app.storage.server.faces import scoring
from analyst_app.storage.server.faces.reader import ServerReader

_ROW = "int8send(slot) || int8send(person) || int8send(id) || int8send(face_key)"
_ROWS = f"SELECT string_agg({_ROW}, '') FROM photos WHERE slot < %(end)s"
_REFERENCE = f"""
SELECT ({_ROWS} AND slot = ANY(ARRAY(
    SELECT slot FROM photos WHERE slot < %(end)s ORDER BY face_key, slot LIMIT %(most)s
))), ({_ROWS} AND person = ANY(ARRAY(
    SELECT person FROM sampling WHERE faces > 1 ORDER BY lowest, person LIMIT {MOST_FITTED // 2}
)))"""
"""What `protocols.sample` and `rows_to_fit` would choose from the whole."""
_PASSES = "coalesce(get_bit(%(passing)b::bytea, least(person, %(last)s)), 1) <> 0"
"""Not `= 1`, which the planner would take to pass so few that no index is worth reading."""
_SAMPLE = f"""
WITH booked AS (SELECT ARRAY(SELECT person FROM photos WHERE slot >= %(end)s) AS since),
as_they_were AS (
    SELECT person, min(face_key)::float8 * count(*) AS key FROM photos
    WHERE person = ANY((SELECT since FROM booked)::int[]) AND slot < %(end)s AND {_PASSES}
    GROUP BY person
), others AS NOT MATERIALIZED (
    SELECT person, lowest::float8 * faces AS key FROM sampling
    WHERE person NOT IN (SELECT unnest(since) FROM booked) AND {_PASSES}
)
SELECT (SELECT count(*) FROM others) + (SELECT count(*) FROM as_they_were),
({_ROWS} AND person = ANY(ARRAY(
    SELECT person FROM (
        (SELECT * FROM others ORDER BY key, person LIMIT %(most)s) UNION ALL TABLE as_they_were
    ) AS searched ORDER BY key, person LIMIT %(most)s
)))"""
"""What `People.sample` would choose, without the faces that have been booked since `end`."""
_OF_PEOPLE = f"{_ROWS} AND person = ANY(%(people)b::int[])"
_OWNERS = f"""
SELECT string_agg(int8send(slot) || int8send(person), '') FROM photos
WHERE slot = ANY(%(slots)b::int[]) AND {_PASSES}"""
"""Only what the index on slots holds."""


class ReferenceExcerpt(Snapshot):
    """Meets `RemoteGallery`."""

    reader: ServerReader

    def __init__(self, db: Connection, reader: ServerReader) -> None:
        found = reader.ask(_REFERENCE, db, most=protocols.MOST_SAMPLED)
        lowest, repeated = map(_rows, found)
        rows = _in_order(lowest, repeated)
        super().__init__(reader, rows[1:], rows[0])
        self._sampled = lowest[0]
        self._searched: SearchedPeople | None = None
        self._lock = threading.Lock()

    def carry_on_from(self, earlier: "ReferenceExcerpt") -> None:
        """No face has gone since then. In a large gallery few bookings enter the sample."""
        same = all(
            np.array_equal(getattr(self, column), getattr(earlier, column))
            for column in ("_slots", "people")
        )
        self.reader.carry_on_from(earlier.reader, same_sample=same)
        if same:
            self.lineage, self._gathered = earlier.lineage, earlier._gathered
            with earlier._lock:  # What was learned keeps it alive, but needs none of its people.
                earlier._searched = None

    def searched(self, among: Rows | None) -> "SearchedPeople":
        passing = None if among is None else _bits(among)
        with self._lock:
            if self._searched is None or self._searched.passing != passing:
                self._searched = SearchedPeople(self.reader, passing)
                self.reader.hold_only(np.append(self._sampled, self._searched.sampled[0]))
            return self._searched


class SearchedPeople:
    """Meets `RemotePeople`. `passing` has a bit for each person's id, unless everybody passes."""

    def __init__(self, reader: ServerReader, passing: bytes | None) -> None:
        self._reader, self.passing = reader, passing
        self._filter = {"passing": passing, "last": 8 * len(passing or b"\0") - 1}
        count, rows = reader.ask(_SAMPLE, None, most=protocols.MOST_SAMPLED, **self._filter)
        self.count: int = count
        self.sampled = _in_order(_rows(rows))
        self.sample = Snapshot(reader, self.sampled[1:], self.sampled[0])

    def scan(self, sketch: Sketch, floor: float) -> Scanned:
        slots, scores = scoring.scan(self._reader, sketch, floor)
        (found,) = self._reader.ask(_OWNERS, None, slots=slots.tolist(), **self._filter)
        kept, people = _rows(found, 2)
        return Scanned(kept, people, scores[np.searchsorted(slots, kept)])

    def scores(self, sketch: Sketch, slots: Rows) -> Array:
        return scoring.scores_of(self._reader, sketch, slots)

    def sample_with(self, people: Rows) -> Snapshot:
        (found,) = self._reader.ask(_OF_PEOPLE, None, people=people.tolist())
        rows = _in_order(_rows(found), self.sampled)
        return Snapshot(self._reader, rows[1:], rows[0])


def _rows(content: bytes | None, columns: int = 4) -> Array:
    """(columns, rows): each face's slot, person, photo and key, or the first few of those."""
    return np.frombuffer(content or b"", ">i8").reshape(-1, columns).T.astype(np.int64)


def _in_order(*parts: Array) -> Array:
    """Each slot once, as the first part to have it gives it."""
    rows = np.hstack(parts)
    return rows[:, np.unique(rows[0], return_index=True)[1]]


def _bits(ids: Rows) -> bytes:
    """The last bit is never set, and stands for every higher id."""
    flags = np.zeros(ids.max(initial=0) + 2, bool)
    flags[ids] = True
    return np.packbits(flags, bitorder="little").tobytes()
