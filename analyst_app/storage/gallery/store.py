"""Where a gallery is kept. This is all that differs between a folder and a server."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.private import make_private_folder, refuse_links, write_private
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.database import Database
from analyst_app.storage.gallery.formats import DATABASE, FORMAT, TEMPLATES
from analyst_app.storage.gallery.snapshot import Snapshot, whole_snapshot
from analyst_app.storage.gallery.templates.files import TemplateCache
from analyst_app.storage.gallery.templates.mapped import FolderReader
from analyst_app.storage.gallery.templates.protocol import TemplateStore
from analyst_app.storage.gallery.templates.reader import SlotReader
from analyst_app.storage.model_file import read_model_file
from analyst_app.storage.server.address import Location, ServerAddress


class Store(ABC):
    shared = False
    """Whether it is on a server, where others may change it at any moment."""
    location: Location
    database: Transactions
    templates: TemplateStore

    @abstractmethod
    def exists(self) -> bool: ...

    @abstractmethod
    def create(self, fill: Callable[[Connection], object]) -> bool:
        """Make the tables and `fill` them, whole or not at all. False if a gallery is there."""

    @abstractmethod
    def open(self, as_found: bool, progress: Progress) -> None: ...

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def reader(self, db: Connection) -> SlotReader: ...

    def searchable(self, db: Connection, earlier: Snapshot | None) -> Snapshot:
        """What a search begins with. `earlier` is what the last one began with."""
        return whole_snapshot(db, self.reader(db))

    @abstractmethod
    def holds(self, path: Path) -> bool: ...

    @abstractmethod
    def require_eraser(self) -> None: ...

    @abstractmethod
    def require_administrator(self) -> None: ...

    def false_templates(self, encoders: Sequence[Encoder], progress: Progress) -> Iterable[str]:
        """A sentence for each. A folder has none, as every use checks and repairs them."""
        return ()

    @abstractmethod
    def read_model(self, sha256: str) -> tuple[str, bytes]:
        """What to call it, and its content."""

    @abstractmethod
    def write_model(self, db: Connection, sha256: str, content: bytes) -> None: ...

    @abstractmethod
    def drop_model(self, sha256: str) -> None:
        """Once the change to another is committed."""


def store_at(location: Location) -> Store:
    if not isinstance(location, ServerAddress):
        return FolderStore(location)
    try:
        from analyst_app.storage.server.store import ServerStore
    except ImportError as error:
        raise Refusal(
            "A gallery on a server needs the PostgreSQL driver, which is not installed. "
            "Install Face Analyst with its extra “server”, as the manual's page on installing says."
        ) from error
    return ServerStore(location)


def is_gallery(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class FolderStore(Store):
    location: Path
    templates: TemplateCache

    def __init__(self, folder: Path) -> None:
        self._as_named, self.location = folder, folder.resolve()

    def exists(self) -> bool:
        return is_gallery(self.location)

    def create(self, fill: Callable[[Connection], object]) -> bool:
        folder = self._as_named
        if is_gallery(folder):
            return False
        # The second look is for another process that is creating the same gallery.
        if (folder.is_file() or any(folder.glob("[!.]*"))) and not is_gallery(folder):
            raise Refusal(f"{folder} is not a gallery. A new one needs a new or empty folder.")
        make_private_folder(folder)

        def make(db: Connection) -> None:
            db.create(sql.tables.ALL)
            fill(db)

        return Database.create(folder / DATABASE, FORMAT, make)

    def open(self, as_found: bool, progress: Progress) -> None:
        folder = self.location
        if not is_gallery(folder):
            why = f"it has no {DATABASE}" if folder.is_dir() else "there is no such folder"
            raise Refusal(f"{self._as_named} is not a gallery: {why}.")
        refuse_links([*folder.iterdir(), *folder.glob(f"{TEMPLATES}/*")])
        self.database = Database(folder / DATABASE, FORMAT, as_found=as_found, progress=progress)
        self.templates = TemplateCache(folder / TEMPLATES, self.database)

    def close(self) -> None:
        if hasattr(self, "database"):
            self.database.close()

    def reader(self, db: Connection) -> SlotReader:
        return FolderReader(db, self.database, self.templates, self.location)

    def holds(self, path: Path) -> bool:
        return Path(os.path.realpath(path)).is_relative_to(self.location)

    def require_eraser(self) -> None:
        self.database.require_writable()

    def require_administrator(self) -> None:
        """A folder has none: whoever can read it can copy it."""

    def read_model(self, sha256: str) -> tuple[str, bytes]:
        return str(self._model_file(sha256)), read_model_file(self._model_file(sha256))

    def write_model(self, db: Connection, sha256: str, content: bytes) -> None:
        write_private(self._model_file(sha256), content)

    def drop_model(self, sha256: str) -> None:
        self._model_file(sha256).unlink(missing_ok=True)

    def _model_file(self, sha256: str) -> Path:
        return self.location / f"model-{''.join(filter(str.isalnum, sha256))[:16]}.npz"
