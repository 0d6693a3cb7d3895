"""The gallery's front door: opening, reading, and starting a change."""

import hashlib
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self
from weakref import WeakSet

import numpy as np

from analyst_app.base.arrays import Rows
from analyst_app.base.errors import Refusal
from analyst_app.base.progress import Progress, silent
from analyst_app.recognition.models import GenericModel
from analyst_app.recognition.protocols import Encoder
from analyst_app.recognition.registry import all_names, components_for
from analyst_app.storage import audit, personal_log, sql
from analyst_app.storage.gallery import searches
from analyst_app.storage.gallery.catalogue import Catalogue
from analyst_app.storage.gallery.details import Condition, DetailIndex
from analyst_app.storage.gallery.editor import DISTURBING, ENROLLED, PLACED, Editor
from analyst_app.storage.gallery.formats import begin
from analyst_app.storage.gallery.ledger import RECORD_ADDED
from analyst_app.storage.gallery.people import browsing, undo
from analyst_app.storage.gallery.records import (
    Change,
    GalleryState,
    read_header,
    read_state,
)
from analyst_app.storage.gallery.snapshot import Snapshot, whole_snapshot
from analyst_app.storage.gallery.store import Store, store_at
from analyst_app.storage.gallery.templates.reader import SlotReader
from analyst_app.storage.model_file import load_model, parse_model, shipped_model
from analyst_app.storage.server.address import Location


class Gallery(Catalogue):
    """Safe from any thread, and beside other processes that use the same folder or server."""

    def __init__(
        self, store: Store, *, as_found: bool = False, progress: Progress = silent
    ) -> None:
        store.open(as_found, progress)
        super().__init__(store)
        self.store, self.name, self.shared = store, self.location.name, store.shared
        self._snapshot: Snapshot | None = None
        self._lent: WeakSet[SlotReader] = WeakSet()
        self._details: tuple[str, DetailIndex] | None = None
        self._model: GenericModel | None = None
        self._lock = threading.Lock()
        self.last_state = self.state()
        """As it was last read, for a thread that must not wait."""

    @classmethod
    def open(
        cls, location: Location, progress: Progress = silent, *, as_found: bool = False
    ) -> Self:
        """An earlier format is migrated, unless it is read-only or is to be left `as_found`."""
        with _closed_on_failure(store_at(location)) as store:
            return cls(store, as_found=as_found, progress=progress)

    @classmethod
    def create(
        cls, location: Location, model: Path | None = None, progress: Progress = silent
    ) -> Self:
        """Open the gallery there, first making one if the folder or database is empty."""
        if model and {part.name for part in components_for(all_names())}.isdisjoint(
            load_model(model).components
        ):
            raise Refusal(f"{model} is not a generic model: no method can use it.")
        with _closed_on_failure(store_at(location)) as store:
            store.create(begin)
            gallery = cls(store, progress=progress)
            if model:
                gallery._adopt(model.read_bytes())
            return gallery

    @property
    def folder(self) -> Path:
        """Of a gallery that is known to be in one. Otherwise use `location`."""
        assert isinstance(self.location, Path)
        return self.location

    def close(self) -> None:
        self._snapshot = self._details = None
        self.store.close()
        with self._lock:
            for reader in self._lent:  # A result on screen may hold one for a long time yet.
                reader.unmap()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def state(self) -> GalleryState:
        with self.database.glance() as db:
            self.last_state = state = read_state(db)
        return state

    def uid(self) -> str:
        """It stays the same wherever the folder goes."""
        with self.database.glance() as db:
            return str(read_header(db)["uid"])

    def once_had(self, digest: str) -> bool:
        """Whether this gallery, and not another, was ever in that state."""
        with self.database.glance() as db:
            return bool(db.row(sql.log.WITH_HASH, hash=digest))

    def enrolled_since(self, digest: str) -> bool:
        """Whether a face may have arrived since the gallery was in that state."""
        return self._logged_since(digest, ENROLLED, PLACED)

    def disturbed_since(self, digest: str) -> bool:
        """Whether a face that it then had may have been replaced, refiled or erased."""
        return self.state().digest != digest and self._logged_since(digest, *DISTURBING)

    def model(self) -> GenericModel:
        """Its own copy of the generic model that it was given, or else the shipped one."""
        sha256 = self.model_sha256()
        if sha256 is None:
            return shipped_model()
        if self._model is None or self._model.sha256 != sha256:
            place, content = self.store.read_model(sha256)
            model = parse_model(place, content)
            if model.sha256 != sha256:
                raise Refusal(f"{place} is not the model that was enrolled.")
            self._model = model
        return self._model

    def model_sha256(self) -> str | None:
        with self.database.glance() as db:
            sha256: str | None = read_header(db)["model"]
        return sha256

    def searchable(self, encoders: Sequence[Encoder] = (), progress: Progress = silent) -> Snapshot:
        """The faces as they are now, with these templates. One object until anything changes.

        A folder's has them all. A server's has a sample, and meets `RemoteGallery`.
        """
        with self._lock:
            snapshot = self._snapshot
            if not (snapshot and snapshot.state == self.state() and snapshot.reader.untouched):
                with self.database.read() as db:
                    snapshot = self._snapshot = self.store.searchable(db, snapshot)
                self._lent.add(snapshot.reader)
        snapshot.load(encoders, progress)
        return snapshot

    def snapshot(self, encoders: Sequence[Encoder] = (), progress: Progress = silent) -> Snapshot:
        """Every face, for a job that must see them all. A server's templates come on demand."""
        if not self.shared:
            return self.searchable(encoders, progress)
        with self.database.read() as db:
            snapshot = whole_snapshot(db, self.store.reader(db))
        snapshot.load(encoders, progress)
        return snapshot

    def drop_superseded(self, encoders: Sequence[Encoder]) -> None:
        """Free the space of templates that these have replaced."""
        if self.store.templates.drop_superseded(encoders):
            self._snapshot = None

    def matching(
        self, text: str = "", conditions: Sequence[Condition] = (), *, doubted: bool = False
    ) -> Rows:
        """In order of name, the people who pass and whose records hold every word of `text`."""
        with self.database.glance() as db:
            ids = browsing.matching(db, text, doubted)
        return ids[np.isin(ids, self.details().people(conditions))] if conditions else ids

    def details(self) -> DetailIndex:
        """For filtering. One object until anything changes."""
        kept, digest = self._details, self.state().digest
        if kept is None or kept[0] != digest:
            index = DetailIndex(self.database, keeps_cells=not self.shared)
            if kept and self._holds_since(kept[0], sql.log.only_since(RECORD_ADDED, "record")):
                index.carry_on_from(kept[1])
            kept = self._details = digest, index
        return kept[1]

    def changes(self, count: int | None = None) -> list[Change]:
        """What can be undone, newest first."""
        with self.database.glance() as db:
            return undo.changes(db, count)

    def holds(self, path: Path) -> bool:
        """Its own files are never read as photos: closing one would drop SQLite's locks on it."""
        return self.store.holds(path)

    def log(self, action: str, data: Mapping[str, object]) -> None:
        """Record an event. Refer to people and photos by id: a name would outlive its erasure."""
        with self.database.log() as db:
            audit.append(db, action, data)

    def log_search(self, search: searches.LoggedSearch) -> None:
        with self.database.log() as db:
            searches.log_search(db, search)

    def logged_network(self) -> str | None:
        with self.database.glance() as db:
            return searches.logged_network(db)

    def log_network(self, name: str) -> None:
        """So that a machine which lacks it can say which one to install."""
        if name != self.logged_network():
            with self.database.write() as db:
                searches.log_network(db, name)

    def has_templates(self, encoder: str) -> bool:
        """Of an encoder of this name, under whichever model or network."""
        return self.store.templates.holds(encoder)

    def latest_events(self, count: int) -> list[audit.Event]:
        with self.database.glance() as db:
            return audit.latest(db, count)

    def redactions(self) -> dict[int, str]:
        """For `Event.sound`."""
        with self.database.read() as db:
            return searches.redactions(db)

    @contextmanager
    def edit(self) -> Iterator[Editor]:
        """Changes that are saved together when the block ends, or not at all."""
        with self.database.write() as db:
            editor = Editor(db, self.store)
            yield editor
            editor.finish()
            state = read_state(db)
        self.last_state = state
        if editor.erased:
            self._snapshot = self._details = None
            traceless = self.database.discard_old_pages()
            personal_log.forget(editor.erased_files)
            if not traceless:
                raise Refusal(
                    f"The removal is saved, but another program is reading {self.location}. "
                    "The last traces will be erased when every program has closed the gallery."
                )

    def _logged_since(self, digest: str, *actions: str) -> bool:
        with self.database.glance() as db:
            return bool(db.row(sql.log.any_since(*actions), hash=digest))

    def _holds_since(self, digest: str, statement: Any) -> bool:
        with self.database.glance() as db:
            return bool(db.value(statement, hash=digest))

    def _adopt(self, model: bytes) -> None:
        sha256, before = hashlib.sha256(model).hexdigest(), self.model_sha256()
        if sha256 == before and self.shared:
            return
        self.store.require_administrator()
        with self.database.write() as db:
            self.store.write_model(db, sha256, model)  # Again too, which mends a damaged file.
            if sha256 == before:
                return
            digest = audit.append(db, "change model", {"model": sha256}).hash
            db.run(sql.gallery.SET_STATE, model=sha256, digest=digest)
        self.state()
        if before:
            self.store.drop_model(before)


@contextmanager
def _closed_on_failure(store: Store) -> Iterator[Store]:
    try:
        yield store
    except BaseException:
        store.close()
        raise
