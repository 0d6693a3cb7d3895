"""A server's templates at one moment. They are fetched when asked for, and made where missing."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from typing import Any

import numpy as np

from analyst_app.base.arrays import Array, Rows
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.templates.protocol import key_of
from analyst_app.storage.gallery.templates.reader import STEP, SlotReader
from analyst_app.storage.server.connection import ServerConnection
from analyst_app.storage.server.database import ServerDatabase
from analyst_app.storage.server.faces.templates import ServerTemplates, by_slot, insert, matrix

_PAGE = 20_000
_WITHIN = "slot >= %(start)s AND slot < %(stop)s"
_COUNT_MISSING = f"""
SELECT (SELECT count(*) FROM photos WHERE {_WITHIN})
    - (SELECT count(*) FROM templates WHERE encoder = %(encoder)s AND {_WITHIN})"""
_MISSING = f"""
SELECT slot FROM photos WHERE {_WITHIN}
EXCEPT SELECT slot FROM templates WHERE encoder = %(encoder)s AND {_WITHIN}"""


class ServerReader(SlotReader):
    _templates: ServerTemplates

    def __init__(self, db: Connection, database: ServerDatabase, store: ServerTemplates) -> None:
        super().__init__(db, database, store)
        store.forget_what_is_gone(db)

    def carry_on_from(self, earlier: "ServerReader", *, same_sample: bool) -> None:
        """Share what it has read and made. It must hold no face that has gone since."""
        self.faces, self.recent = earlier.faces, earlier.recent
        if same_sample:
            self._calibration, self._calibrating = earlier._calibration, earlier._calibrating

    def ask(self, query: str, db: Connection | None, /, **values: Any) -> Any:
        """The one row of a query about the slots below `end`."""
        with nullcontext(db) if db else self._database.glance() as asked:
            assert isinstance(asked, ServerConnection)
            return asked.execute(query, {"end": self.end, **values}, binary=True).fetchone()

    def hold_only(self, sampled: Rows) -> None:
        self._templates.hold_only(sampled.tolist())

    def unstored(self, encoder: Encoder) -> Rows:
        """The slots whose templates are in this workstation's memory alone."""
        return np.array(list(self._templates.unstored.get(encoder, {})), np.intp)

    def load(self, encoders: Sequence[Encoder], progress: Progress) -> None:
        counts = {each: count for each in encoders if (count := self._count_missing(each))}
        if not counts:
            return
        with self._waiting_for(self._making, progress):
            done = 0
            for slots, lacking in self._gaps(list(counts)):
                self._make(slots, lacking, progress, (done, max(done, *counts.values())))
                done += len(slots)
            self._templates.whole_below |= dict.fromkeys(counts, self.end)

    def reload(self, encoder: Encoder) -> None:
        """For when templates that were there are gone."""
        self._templates.whole_below.pop(encoder, None)
        self.load([encoder], silent)

    def is_whole(self, encoder: Encoder, progress: Progress) -> bool:
        return not self._count_missing(encoder)

    def stored(self, encoder: Encoder, slots: Rows | None) -> Array:
        wanted = list(range(self.end)) if slots is None else slots.tolist()
        found = self._templates.read(encoder, wanted)
        if absent := [slot for slot in wanted if slot not in found]:
            if self._crops(absent):  # Then their templates were deleted, or never made.
                self.reload(encoder)
                found |= self._templates.read(encoder, absent)
            any_one = next(iter(found.values()), None) or self._any_template(encoder)
            found = dict.fromkeys(absent, bytes(len(any_one))) | found
        return matrix([found[slot] for slot in wanted])

    def _any_template(self, encoder: Encoder) -> bytes:
        return encoder.encode(self.faces(np.array([self.end - 1]))).astype(np.float32).tobytes()

    def _count_missing(self, encoder: Encoder) -> int:
        """Only among the slots that are new since it last looked."""
        start = self._templates.whole_below.get(encoder, 0)
        if start >= self.end:
            return 0
        (count,) = self.ask(
            _COUNT_MISSING, None, encoder=key_of(encoder), start=start, stop=self.end
        )
        if not count:
            self._templates.whole_below[encoder] = self.end
        return int(count)

    def _gaps(self, encoders: list[Encoder]) -> Iterator[tuple[list[int], list[Encoder]]]:
        """Some slots at a time, with the encoders that lack any of them."""
        first = min(self._templates.whole_below.get(each, 0) for each in encoders)
        for start in range(first, self.end, _PAGE):
            missing = {each: self._missing(each, start) for each in encoders}
            slots = sorted(set().union(*missing.values()))
            for at in range(0, len(slots), STEP):
                some = slots[at : at + STEP]
                yield some, [each for each in encoders if not missing[each].isdisjoint(some)]

    def _missing(self, encoder: Encoder, start: int) -> set[int]:
        values = {"encoder": key_of(encoder), "start": start, "stop": min(start + _PAGE, self.end)}
        with self._database.glance() as db:
            missing = {slot for (slot,) in db.execute(_MISSING, values)}
        return missing.difference(self._templates.unstored.get(encoder, {}))

    def _make(
        self, slots: list[int], encoders: list[Encoder], progress: Progress, part: tuple[int, int]
    ) -> None:
        if not (found := self._crops(slots)):
            return
        made = self._encode(list(found.values()), encoders, progress, part)
        if not self._database.writable:
            for encoder, templates in made.items():
                unstored = self._templates.unstored.setdefault(encoder, {})
                unstored |= by_slot(list(found), templates)
            return
        with self._database.write() as db:
            for encoder, templates in made.items():
                insert(db, encoder, dict(zip(found, templates, strict=True)))
