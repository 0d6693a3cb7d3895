"""A gallery that is kept in a database on a server, and nowhere on the workstation."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection
from analyst_app.storage.gallery.editor import VACATING
from analyst_app.storage.gallery.formats import FORMAT
from analyst_app.storage.gallery.snapshot import Snapshot
from analyst_app.storage.gallery.store import Store
from analyst_app.storage.server.address import ServerAddress
from analyst_app.storage.server.database import ServerDatabase
from analyst_app.storage.server.faces import spot_check
from analyst_app.storage.server.faces.excerpts import ReferenceExcerpt
from analyst_app.storage.server.faces.reader import ServerReader
from analyst_app.storage.server.faces.templates import ServerTemplates


class ServerStore(Store):
    shared = True
    database: ServerDatabase
    templates: ServerTemplates

    def __init__(self, address: ServerAddress) -> None:
        self.location = address
        self.database = ServerDatabase(address, FORMAT)
        self.templates = ServerTemplates(self.database)

    def exists(self) -> bool:
        return self.database.exists()

    def create(self, fill: Callable[[Connection], object]) -> bool:
        return not self.exists() and self.database.create(fill)

    def open(self, as_found: bool, progress: Progress) -> None:
        self.database.open(as_found, progress)

    def close(self) -> None:
        self.templates.drop_superseded([])
        self.database.close()

    def reader(self, db: Connection) -> ServerReader:
        return ServerReader(db, self.database, self.templates)

    def searchable(self, db: Connection, earlier: Snapshot | None) -> ReferenceExcerpt:
        excerpt = ReferenceExcerpt(db, self.reader(db))
        if isinstance(earlier, ReferenceExcerpt) and db.value(
            sql.log.none_since(*VACATING), hash=earlier.state.digest
        ):
            excerpt.carry_on_from(earlier)
        return excerpt

    def holds(self, path: Path) -> bool:
        return False

    def require_eraser(self) -> None:
        self.database.require("erase")

    def require_administrator(self) -> None:
        self.database.require("administer")

    def false_templates(self, encoders: Sequence[Encoder], progress: Progress) -> Iterable[str]:
        return spot_check.false_templates(self.database, encoders, progress)

    def read_model(self, sha256: str) -> tuple[str, bytes]:
        name = f"The generic model of {self.location}"
        with self.database.glance() as db:
            query = "SELECT content FROM models WHERE sha256 = %s"
            row = db.execute(query, [sha256], binary=True).fetchone()
        if row is None:
            raise Refusal(f"{name} is missing.")
        return name, row[0]

    def write_model(self, db: Connection, sha256: str, content: bytes) -> None:
        db.execute("DELETE FROM models")
        db.execute("INSERT INTO models VALUES (%s, %b)", [sha256, content])

    def drop_model(self, sha256: str) -> None:
        """It went with the transaction that replaced it."""
