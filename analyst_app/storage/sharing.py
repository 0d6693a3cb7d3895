"""A database in a network folder is open on one computer at a time.

The programs that use a write-ahead log share its index in memory. Two computers would each have
an index of their own, and write over one another's entries. So a file names the computer whose
turn it is, and changes only while nobody is connected.
"""

import hashlib
import platform
import sqlite3
from contextlib import closing
from pathlib import Path

from analyst_app.base.private import open_private

COMPUTER = ".computer"
_PATIENCE = 0.5
"""Seconds: enough for another program of this computer to take the turn, if it is doing so."""


def is_our_turn(folder: Path) -> bool:
    return (folder / COMPUTER).read_bytes() == _this_computer()


def take_turn(folder: Path, address: str) -> None:
    """Unless another computer is connected. SQLite's locks tell, and do not outlive a crash."""
    with (
        closing(sqlite3.connect(address, _PATIENCE, uri=True)) as db,
        open_private(folder / COMPUTER) as marker,
    ):
        last = marker.read()
        if last != _this_computer() and (not last or _locked_others_out(db)):
            marker.seek(0)
            marker.write(_this_computer())
            marker.truncate()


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
