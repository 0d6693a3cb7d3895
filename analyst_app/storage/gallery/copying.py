"""Copy a gallery row for row, so that its ids, log and seals hold in the new place."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing

import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Row
from analyst_app.storage.gallery.gallery import Gallery
from analyst_app.storage.gallery.records import read_header
from analyst_app.storage.gallery.store import store_at
from analyst_app.storage.server.address import Location

_REPORT_EVERY = 500
_TEMPLATES_AT_ONCE = 8192


def require_vacant(target: Location) -> None:
    with closing(store_at(target)) as store:
        if store.exists():
            raise Refusal(
                f"{target} is a gallery already. A copy needs an empty folder or database."
            )


def copy_rows(source: Gallery, target: Location, progress: Progress) -> None:
    """The gallery at one moment. The copy appears whole or not at all."""

    def fill(db: Connection) -> None:
        with source.database.read() as original:
            for table in sql.tables.ALL:
                if table is not sql.tables.template_blocks:
                    rows = original.stream(table.select().order_by(*table.primary_key))
                    db.load(table, _reported(rows, f"Copying {table.name}", progress))
                if table.kwargs.get("sqlite_autoincrement"):
                    db.issue_after(table.name, original.highest_issued(table.name))
            if model := read_header(original)["model"]:
                store.write_model(db, model, source.store.read_model(model)[1])

    with closing(store_at(target)) as store:
        if not store.create(fill):
            require_vacant(target)


def copy_templates(
    source: Gallery, copy: Gallery, encoders: Sequence[Encoder], progress: Progress
) -> None:
    """Those that the source has whole. The copy makes any others when they are first needed."""
    state = copy.state()
    with source.database.read() as db:
        reader = source.store.reader(db)
    for encoder in encoders:
        if encoder.calibration_size:
            made = source.store.templates.calibration(encoder)
            if made and source.state() == state:
                with copy.database.write() as db:
                    copy.store.templates.store_calibration(db, encoder, made)
            continue
        for start in range(0, reader.end * reader.is_whole(encoder, progress), _TEMPLATES_AT_ONCE):
            progress("Copying templates", start, reader.end)
            slots = np.arange(start, min(start + _TEMPLATES_AT_ONCE, reader.end))
            some = reader.stored(encoder, slots)
            if source.state() != state:  # A face that was erased since would be all zeros.
                return
            with copy.database.write() as db:
                copy.store.templates.store(db, encoder, start, some)


def _reported(rows: Iterable[Row], stage: str, progress: Progress) -> Iterator[Row]:
    for done, row in enumerate(rows):
        if done % _REPORT_EVERY == 0:
            progress(stage, done, 0)
        yield row
