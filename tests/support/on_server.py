"""`pytest --on-server`: every gallery that a test makes in a folder is kept on a server instead.

The folder holds only the name of the database, so that tests and commands name galleries as ever.
"""

import threading
import traceback

import numpy as np

from analyst_app.storage.gallery.formats import DATABASE
from analyst_app.storage.gallery.store import FolderStore, is_gallery
from analyst_app.storage.server.database import ServerDatabase
from analyst_app.storage.server.store import ServerStore
from analyst_app.storage.sql import tables
from tests.support.crowd import bytes_under

_WINDOW = ("analyst_app.ui.", "analyst_app.session.")
_MARK = b"on the server\n"


class StandIns:
    """In place of `FolderStore`. A gallery that an earlier release stored stays in its folder."""

    def __init__(self, server):
        self.server = server
        self.made = {}
        self.waits_of_the_window = set()

    def __call__(self, folder):
        note = folder / DATABASE
        if not is_gallery(folder):
            return _NewStandIn(folder, self)
        if note.stat().st_size > 4096 or not note.read_bytes().startswith(_MARK):
            return FolderStore(folder)
        name = note.read_text().split()[-1]
        if (first := self.made[name]) != folder.resolve():  # A test has copied or moved it.
            name = self.server.database(like=name).name if is_gallery(first) else name
            self.note(folder, name)
        store = ServerStore(self.server.address(name))
        store.location = folder.resolve()
        return store

    def bytes_under(self, folder):
        """What is in the folder, and all that SQL can read of the galleries in it."""
        found = [bytes_under(folder)]
        for name in (name for name, at in self.made.items() if at.is_relative_to(folder)):
            with self.server.connect(name) as db:
                for table in (*(each.name for each in tables.ALL), "models"):
                    for row in db.execute(f"SELECT * FROM {table}"):
                        found += (it if isinstance(it, bytes) else str(it).encode() for it in row)
                for (vector,) in db.execute("SELECT vector_send(template) FROM templates"):
                    found.append(np.frombuffer(vector, ">f4", offset=4).astype("<f4").tobytes())
        return b"\n".join(found)

    def watch_the_window(self, patch):
        """Note wherever the window's own thread asks the server, as that could freeze it."""
        glance = ServerDatabase.glance

        def watched(database):
            if threading.current_thread() is threading.main_thread():
                callers = (each.f_globals["__name__"] for each, _ in traceback.walk_stack(None))
                self.waits_of_the_window |= {it for it in callers if it.startswith(_WINDOW)}
            return glance(database)

        patch.setattr(ServerDatabase, "glance", watched)

    def note(self, folder, name):
        self.made[name] = folder.resolve()
        (folder / DATABASE).write_bytes(_MARK + name.encode())

    def drop_unused(self, finished):
        for name, folder in list(self.made.items()):
            if not folder.exists() or (finished and folder.is_relative_to(finished)):
                self.server.sql(f"DROP DATABASE {name} WITH (FORCE)")
                del self.made[name]


class _NewStandIn(FolderStore):
    def __init__(self, folder, stand_ins):
        super().__init__(folder)
        self._stand_ins = stand_ins

    def create(self, fill):
        if self.location.is_file() or any(self.location.glob("[!.]*")):
            return super().create(fill)  # Refuses.
        stand_ins, folder = self._stand_ins, self.location
        address = stand_ins.server.database()
        folder.mkdir(parents=True, exist_ok=True)
        stand_ins.note(folder, address.name)
        self.__class__, self.__dict__ = ServerStore, vars(stand_ins(folder))
        return self.create(fill)
