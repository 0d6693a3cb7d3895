"""The user's own log, for what a read-only gallery or case cannot take. It holds no names."""

from collections.abc import Container, Mapping
from contextlib import closing
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import home
from analyst_app.base.private import make_private_folder
from analyst_app.storage import audit, sql
from analyst_app.storage.database import Database
from analyst_app.storage.migration import Format

DATABASE = "personal-log.db"
FORMAT = Format("personal log", b"FAPL")


def folder() -> Path:
    return home() / "personal-log"


def is_personal_log(place: Path) -> bool:
    return (place / DATABASE).is_file()


def append(action: str, data: Mapping[str, object]) -> None:
    """An erasure reaches only the hashes in this log, so `data` must name no person and no path."""
    make_private_folder(folder())
    Database.create(folder() / DATABASE, FORMAT, lambda db: db.create([sql.log.TABLE]))
    with closing(Database(folder() / DATABASE, FORMAT)) as database, database.write() as db:
        audit.append(db, action, data)


def forget(erased: Container[str]) -> None:
    """Overwrite these files' hashes: a probe may have been enrolled since it was searched for."""
    if not is_personal_log(folder()):
        return
    try:
        with closing(Database(folder() / DATABASE, FORMAT)) as database:
            with database.write() as db:
                audit.blank_hashes(db, list(audit.events(db)), erased, audit.redactions(db, 0))
            database.discard_old_pages()
    except Refusal as refusal:
        raise Refusal(
            f"The removal is saved, but your personal log may still hold a photo's hash. {refusal}"
        ) from refusal


def read(place: Path) -> tuple[list[audit.Event], list[str]]:
    """The entries, and what is wrong with them."""
    with closing(Database(place / DATABASE, FORMAT)) as database:
        damage = database.damage()
        with database.read() as db:
            return list(audit.events(db)), damage + audit.verify(db, audit.redactions(db, 0))
