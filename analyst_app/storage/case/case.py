"""An open case folder."""

import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from analyst_app.base.errors import Refusal
from analyst_app.base.private import PARTIAL, make_private_folder
from analyst_app.base.progress import Progress
from analyst_app.storage import audit, sql
from analyst_app.storage.case import records
from analyst_app.storage.case.files import CaseFiles
from analyst_app.storage.case.history import History, logged, replay
from analyst_app.storage.connection import Connection
from analyst_app.storage.database import Database
from analyst_app.storage.migration import Format

DATABASE = "case.db"


def _to_format_2(db: Connection, progress: Progress) -> None:
    """Nothing is rewritten. `Sorting` tells whose face each earlier search was for."""


FORMAT = Format("case", b"FACS", (_to_format_2,))


def is_case(folder: Path) -> bool:
    return (folder / DATABASE).is_file()


def read_log(folder: Path) -> tuple[list[audit.Event], list[str]]:
    """A case's entries and what is wrong with them, even where `Case.open` would refuse."""
    with closing(Database(folder / DATABASE, FORMAT, as_found=True)) as database:
        damage = database.damage()
        with database.read() as db, _as_damage(folder):
            return list(audit.events(db)), damage + audit.verify(db)


class Case:
    """Usable from any thread. A file is on disk before the entry that names it is written."""

    def __init__(self, folder: Path, database: Database, history: History) -> None:
        self.folder = folder
        self.files = CaseFiles(folder, database.require_writable)
        self.history = history
        """The log as last read. Reading this attribute touches no file."""
        self._database = database
        self._lock = threading.Lock()

    @classmethod
    def create(cls, folder: Path, number: str = "", examiner: str = "", reason: str = "") -> "Case":
        if is_case(folder):
            raise Refusal(f"{folder} already holds a case.")
        return cls.open_or_create(folder, records.Details(number, examiner, reason))

    @classmethod
    def open_or_create(cls, folder: Path, details: records.Details | None = None) -> "Case":
        """`details` are for a new case only."""
        if not is_case(folder):
            if folder.is_file():
                raise Refusal(f"{folder} is a file; a case is a folder.")
            if folder.exists() and not all(map(_is_ours, folder.iterdir())):
                raise Refusal(f"{folder} is not a case. A new case needs a new or empty folder.")
            make_private_folder(folder)
            first = details or records.Details("", "", "")
            Database.create(folder / DATABASE, FORMAT, lambda db: _begin(db, first))
        return cls.open(folder)

    @classmethod
    def open(cls, folder: Path) -> "Case":
        """A broken log is refused: nothing read from it could be trusted."""
        if not is_case(folder):
            raise Refusal(f"{folder} is not a case: it has no {DATABASE}.")
        folder = folder.resolve()
        database = Database(folder / DATABASE, FORMAT, as_found=True)
        try:
            with database.read() as db:
                case = cls(folder, database, _read(db, folder))
            database.bring_up_to_date()  # Only now: a broken log is left as it was found.
            case.refresh()
            return case
        except BaseException:
            database.close()
            raise

    def close(self) -> None:
        self._database.close()

    @property
    def title(self) -> str:
        return self.history.details.number or self.folder.name

    @property
    def writable(self) -> bool:
        return self._database.writable

    @property
    def gallery_location(self) -> str | None:
        """Where the last search's gallery was. A stranger's case may name any place at all."""
        search = next(self.history.backwards(records.Search), None)
        return search.gallery_folder if search else None

    def refresh(self) -> History:
        """Take in what another process has written."""
        with self._lock, self._database.read() as db:
            self.history = self._caught_up(db)
            return self.history

    def append(self, *said: records.Record) -> History:
        """Log these together or not at all. The history returned ends with the last of them."""
        return self.decide(lambda _: said)

    def decide(self, step: Callable[[History], Iterable[records.Record]]) -> History:
        """As `append`, for entries that depend on the log: nobody else can write meanwhile."""
        with self._lock:
            with self._database.write() as db:
                history = self._caught_up(db)
                said = step(history)
                # Reading each entry back keeps out any that could not be opened later.
                added = [logged(audit.append(db, *records.encode(record))) for record in said]
                if added:
                    history = History((*history.entries, *added))
                    history.check_references(len(added))
            self.history = history
            return history

    def events(self, history: History) -> Iterator[audit.Event]:
        """The entries behind a history, as they were hashed."""
        with self._database.read() as db:
            for _, event in zip(history.entries, audit.events(db), strict=False):
                yield event

    def _caught_up(self, db: Connection) -> History:
        known, newest = self.history.head, audit.head(db)
        if newest and newest.hash == known.hash:
            return self.history
        history = _read(db, self.folder)
        if all(entry.hash != known.hash for entry in history.entries):
            raise Refusal(f"The log of the case {self.folder} was replaced while it was open.")
        return history


def _begin(db: Connection, details: records.Details) -> None:
    db.create([sql.log.TABLE])
    audit.append(db, *records.encode(details))


def _read(db: Connection, folder: Path) -> History:
    with _as_damage(folder):
        if problems := audit.verify(db):
            raise ValueError(problems[0])
        return replay(audit.events(db))


@contextmanager
def _as_damage(folder: Path) -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError) as error:
        raise Refusal(
            f"The case {folder} is damaged or has been altered. {error} "
            "The verify command lists every fault."
        ) from error


def _is_ours(path: Path) -> bool:
    """What an interrupted creation leaves, and what file managers put in an empty folder."""
    return path.name in (".lock", ".DS_Store", "Thumbs.db") or path.name.endswith(PARTIAL)
