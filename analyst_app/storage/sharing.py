"""A database in a network folder is open on one computer at a time.

The programs that use a write-ahead log share its index in memory. Two computers would each have
an index of their own, and write over one another's entries. So a file names the computer whose
turn it is, and changes only while nobody is connected.
"""

import hashlib
import platform
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from analyst_app.base.private import replacing

COMPUTER = ".computer"
_PATIENCE = 0.5
"""Seconds: enough for another program of this computer to take the turn, if it is doing so."""


def is_our_turn(database: Path) -> bool:
    return _last_computer(database) == _this_computer()


def take_turn(database: Path, address: str) -> None:
    """Unless another computer is connected. SQLite's locks tell, and do not outlive a crash."""
    with closing(sqlite3.connect(address, timeout=_PATIENCE, uri=True)) as db:
        if not _last_computer(database) or _locked_others_out(db):
            with replacing(database.with_name(COMPUTER)) as marker:
                marker.write_bytes(_this_computer())
                shutil.copymode(database, marker)  # For whoever the owner has let in.


def _last_computer(database: Path) -> bytes | None:
    marker = database.with_name(COMPUTER)
    return marker.read_bytes() if marker.exists() else None


def _locked_others_out(db: sqlite3.Connection) -> bool:
    try:
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; PRAGMA user_version;")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True


def _this_computer() -> bytes:
    """A hash, since a case is handed to people who need not learn a computer's name."""
    return hashlib.sha256(platform.node().encode()).digest()
