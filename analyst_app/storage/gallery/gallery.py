"""The gallery's front door: opening, reading, and starting a change."""

import hashlib
import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from analyst_app import __version__
from analyst_app.base.errors import Refusal
from analyst_app.base.private import make_private_folder, refuse_links, write_private
from analyst_app.base.progress import Progress, silent
from analyst_app.faces.face import Face
from analyst_app.recognition.models import GenericModel
from analyst_app.recognition.protocols import Encoder
from analyst_app.recognition.registry import all_names, components_for
from analyst_app.storage import audit
from analyst_app.storage.database import Connection, Database
from analyst_app.storage.gallery import crops
from analyst_app.storage.gallery.editor import Editor, find_photo, required
from analyst_app.storage.gallery.records import GalleryState, Person, Photo, clean_name, folded
from analyst_app.storage.gallery.schema import DATABASE, FORMAT, TEMPLATES
from analyst_app.storage.gallery.searches import LoggedSearch
from analyst_app.storage.gallery.snapshot import Snapshot, read_state
from analyst_app.storage.gallery.templates import TemplateCache
from analyst_app.storage.model_file import load_model, shipped_model
from analyst_app.storage.stored import plain

_PAGE = 1000


def is_gallery(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


class Gallery:
    """Safe from any thread, and beside other processes that use the same folder."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder.resolve()
        self.name = self.folder.name
        refuse_links([*self.folder.iterdir(), *self.folder.glob(f"{TEMPLATES}/*")])
        self.database = Database(self.folder / DATABASE, FORMAT)
        self._cache = TemplateCache(self.folder / TEMPLATES)
        self._snapshot: Snapshot | None = None
        self._model: GenericModel | None = None
        self._lock = threading.Lock()

    @classmethod
    def open(cls, folder: Path) -> Self:
        if not is_gallery(folder):
            why = f"it has no {DATABASE}" if folder.is_dir() else "there is no such folder"
            raise Refusal(f"{folder} is not a gallery: {why}.")
        return cls(folder)

    @classmethod
    def create(cls, folder: Path, model: Path | None = None) -> Self:
        """Open the gallery in `folder`, first making one if the folder is new or empty."""
        if model and {part.name for part in components_for(all_names())}.isdisjoint(
            load_model(model).components
        ):
            raise Refusal(f"{model} is not a generic model: no method can use it.")
        if not is_gallery(folder):
            # The second look is for another process that is creating the same gallery.
            if (folder.is_file() or any(folder.glob("[!.]*"))) and not is_gallery(folder):
                raise Refusal(f"{folder} is not a gallery. A new one needs a new or empty folder.")
            make_private_folder(folder)
            Database.create(folder / DATABASE, FORMAT, _begin)
        gallery = cls(folder)
        if model:
            gallery._adopt(model.read_bytes())
        return gallery

    def close(self) -> None:
        self._snapshot = None
        self.database.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def state(self) -> GalleryState:
        with self.database.read() as db:
            return read_state(db)

    def model(self) -> GenericModel:
        """Its own copy of the generic model that it was given, or else the shipped one."""
        sha256 = self.model_sha256()
        if sha256 is None:
            return shipped_model()
        if self._model is None or self._model.sha256 != sha256:
            model = load_model(self._model_file(sha256))
            if model.sha256 != sha256:
                raise Refusal(f"{self._model_file(sha256)} is not the model that was enrolled.")
            self._model = model
        return self._model

    def model_sha256(self) -> str | None:
        with self.database.read() as db:
            sha256: str | None = db.execute("SELECT model FROM gallery").fetchone()[0]
        return sha256

    def snapshot(self, encoders: Sequence[Encoder] = (), progress: Progress = silent) -> Snapshot:
        """The faces as they are now, with these templates. One object until anything changes."""
        with self._lock, self.database.read() as db:
            snapshot = self._snapshot
            if not (snapshot and snapshot.state == read_state(db) and snapshot.untouched):
                snapshot = self._snapshot = Snapshot(db, self.database, self._cache)
        snapshot.load(encoders, progress)
        return snapshot

    def drop_superseded(self, encoders: Sequence[Encoder]) -> None:
        """Free the space of templates that these have replaced."""
        for file in self._cache.superseded(encoders):
            self._snapshot = None
            # Windows keeps a file that is still mapped; it goes next time.
            with self.database.write() as db, suppress(PermissionError):
                file.forget(db)

    def photo(self, photo_id: int) -> Photo:
        with self.database.read() as db:
            rows = db.execute(f"{Photo.QUERY} WHERE photos.id = ?", [int(photo_id)])
            return Photo.from_row(required(rows, "photo"))

    def face(self, photo_id: int) -> Face:
        with self.database.read() as db:
            query = "SELECT slot FROM photos WHERE id = ? AND slot >= 0"
            (slot,) = required(db.execute(query, [int(photo_id)]), "photo")
            crop = crops.read(db, [slot])[slot]
        return crop.face()

    def photos_of(self, person_id: int, *, waiting: bool = False) -> list[Photo]:
        """Those with a face, in the order enrolled; with `waiting`, those in the queue too."""
        query = f"{Photo.QUERY} WHERE person = ? AND (? OR slot IS NOT NULL) ORDER BY photos.id"
        with self.database.read() as db:
            return [Photo.from_row(row) for row in db.execute(query, (int(person_id), waiting))]

    def pages(self) -> Iterator[list[Photo]]:
        """Every photo, in the order enrolled. No read stays open between pages."""
        query = f"{Photo.QUERY} WHERE photos.id > ? ORDER BY photos.id LIMIT {_PAGE}"
        after = 0
        while True:
            with self.database.read() as db:
                page = [Photo.from_row(row) for row in db.execute(query, [after])]
            if not page:
                return
            yield page
            after = page[-1].id

    def find_photo(self, subject: str, sha256: str, record: int | None) -> Photo | None:
        with self.database.read() as db:
            return find_photo(db, clean_name(subject), sha256, record)

    def waiting(self) -> list[int]:
        """The review queue: ids of the photos that have no eyes yet."""
        return self._ids("SELECT id FROM photos WHERE slot IS NULL ORDER BY id")

    def person(self, person_id: int) -> Person:
        with self.database.read() as db:
            rows = db.execute("SELECT * FROM people WHERE id = ?", [int(person_id)])
            return Person.from_row(required(rows, "person"))

    def person_named(self, subject: str) -> Person:
        ids = self._ids("SELECT id FROM people WHERE subject = ?", clean_name(subject))
        if not ids:
            raise Refusal(f"{self.folder} has no person named “{subject}”.")
        return self.person(ids[0])

    def people(self, start: int, count: int) -> list[int]:
        """A page of the people's ids, in order of name."""
        return self._ids("SELECT id FROM people ORDER BY sort_key LIMIT ? OFFSET ?", count, start)

    def position_of(self, person_id: int) -> int | None:
        """Where `people` has this person, if they are still there."""
        before = "SELECT count(*) FROM people WHERE (sort_key, id) < (one.sort_key, one.id)"
        found = self._ids(f"SELECT ({before}) FROM people AS one WHERE id = ?", person_id)
        return found[0] if found else None

    def matching(self, text: str) -> list[int]:
        """The people whose name or details hold every word of `text`, in order of name."""
        words = folded(text).split()[:32]
        wanted = " AND ".join(["instr(words, ?)"] * len(words)) or "1"
        return self._ids(f"SELECT id FROM people WHERE {wanted} ORDER BY +sort_key", *words)

    def holds(self, path: Path) -> bool:
        """Its own files are never read as photos: closing one would drop SQLite's locks on it."""
        return Path(os.path.realpath(path)).is_relative_to(self.folder)

    def log(self, action: str, data: Mapping[str, object]) -> None:
        """Record an event. Refer to people and photos by id: a name would outlive its erasure."""
        with self.database.write() as db:
            audit.append(db, action, data)

    def log_search(self, search: LoggedSearch) -> None:
        self.log("search", self.disclosable(search))

    def disclosable(self, search: LoggedSearch) -> dict[str, object]:
        entry = plain(search)
        own = {self.photo(photo).origin.sha256: f"photo {photo}" for photo, _ in search.candidates}
        for origin in (view["origin"] for view in entry["views"]):
            # The hash of a gallery photo would outlive its erasure.
            origin["sha256"] = own.get(origin["sha256"], origin["sha256"])
        return entry

    def latest_events(self, count: int) -> list[audit.Event]:
        with self.database.read() as db:
            return audit.latest(db, count)

    @contextmanager
    def edit(self) -> Iterator[Editor]:
        """Changes that are saved together when the block ends, or not at all."""
        with self.database.write() as db:
            editor = Editor(db, self._cache)
            yield editor
            editor.finish()
        if editor.erased:
            self._snapshot = None
            if not self.database.discard_old_pages():
                raise Refusal(
                    f"The removal is saved, but another program is reading {self.folder}. "
                    "The last traces will be erased when every program has closed the gallery."
                )

    def _ids(self, query: str, *values: object) -> list[int]:
        with self.database.read() as db:
            return [row[0] for row in db.execute(query, values)]

    def _model_file(self, sha256: str) -> Path:
        return self.folder / f"model-{''.join(filter(str.isalnum, sha256))[:16]}.npz"

    def _adopt(self, model: bytes) -> None:
        sha256, before = hashlib.sha256(model).hexdigest(), self.model_sha256()
        with self.database.write() as db:
            write_private(self._model_file(sha256), model)
            if sha256 == before:
                return
            digest = audit.append(db, "change model", {"model": sha256}).hash
            db.execute("UPDATE gallery SET model = ?, digest = ?", (sha256, digest))
        if before:
            self._model_file(before).unlink(missing_ok=True)


def _begin(db: Connection) -> None:
    event = audit.append(db, "create gallery", {"software": __version__})
    db.execute("INSERT INTO gallery VALUES (0, 0, 0, ?, NULL)", [event.hash])
