"""The template cache: a file of float32 rows for each encoder, mapped into memory.

Row n belongs to the crop in slot n. The database holds a checksum for each block of rows, and a
row counts only while its block matches. So a file that is damaged, stale, or cut short by a crash
loses those blocks alone, and they are made again from the crops. Files are written only inside a
database transaction, which keeps writers apart, and never shrink, because others may map them.
"""

import os
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.errors import Refusal
from analyst_app.base.parallel import map_batches
from analyst_app.base.private import flush_to_disk, make_private_folder, open_private, refuse_links
from analyst_app.base.progress import Progress
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Transactions
from analyst_app.storage.gallery.templates.calibration import CALIBRATION_SUFFIX, CalibrationFile
from analyst_app.storage.gallery.templates.protocol import key_of

BLOCK = 1024
FLOAT = np.dtype("<f4")
Stamp = tuple[int, ...]


class Kept(NamedTuple):
    stamp: Stamp
    missing: Array
    """(rows,) whether each has to be made."""
    read: Callable[[], Array]
    """(rows, width), with zeros where missing. The width is 0 if there is no template at all."""


class Block(NamedTuple):
    number: int
    width: int
    filled: int
    crc32: int

    @property
    def row_bytes(self) -> int:
        return self.width * FLOAT.itemsize

    @property
    def start(self) -> int:
        return self.number * BLOCK * self.row_bytes

    @property
    def end(self) -> int:
        return self.start + self.filled * self.row_bytes


class TemplateFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._sound: set[Block] = set()
        self._checked_at: Stamp = ()
        self._lock = threading.Lock()

    def stamp(self) -> Stamp:
        """Changes whenever anything writes to the file."""
        try:
            status = self.path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def blocks(self, db: Connection) -> list[Block]:
        return [Block(*row) for row in db.run(sql.gallery.BLOCKS, file=self.path.name)]

    def sound(self, blocks: Sequence[Block], progress: Progress) -> list[Block]:
        """Those that match their checksums. Each is read once, until the file changes."""
        with self._lock:
            self._notice_changes()
            sound = self._sound
            unchecked = [block for block in blocks if block not in sound]
        if unchecked and self.path.is_file() and self.path.stat().st_size:
            content = np.memmap(self.path, mode="r")

            def matching(some: Sequence[Block]) -> list[Block]:
                return [b for b in some if _matches(b, content[b.start : b.end].data)]

            for matched in map_batches(matching, unchecked, "Checking templates", progress):
                sound.update(matched)
        return [block for block in blocks if block in sound]

    def read(self, blocks: Sequence[Block], missing: Array) -> Array:
        """Mapped if no row is missing, and otherwise copied from these blocks."""
        width = blocks[0].width if blocks else 0
        if len(missing) and not missing.any():
            return self._mapped(len(missing), width)
        templates = np.zeros((len(missing), width), FLOAT)
        for block in blocks:
            rows = templates[block.number * BLOCK :][: block.filled]
            rows[:] = self._mapped(block.filled, width, block.number * BLOCK)[: len(rows)]
        return templates

    def _mapped(self, rows: int, width: int, first: int = 0) -> Array:
        offset = first * width * FLOAT.itemsize
        return np.asarray(np.memmap(self.path, FLOAT, "r", offset, (rows, width)))

    def store(self, db: Connection, start: int, templates: Array) -> None:
        """Write rows from `start`, in each block that they begin or carry on without a gap."""
        rows = np.array(templates, FLOAT, order="C")
        # A face may have been erased while its template was being made.
        slots = db.column(sql.gallery.OCCUPIED, start=start, stop=start + len(rows))
        occupied = [slot - start for slot in slots]
        rows[np.isin(np.arange(len(rows)), occupied, invert=True)] = 0
        with self._writing() as file:
            for part in np.split(rows, range(BLOCK - start % BLOCK, len(rows), BLOCK)):
                number, offset = divmod(start, BLOCK)
                start += len(part)
                before = self._block(db, number)
                # A sound block is never begun again: another process may be filling it.
                if not offset and not (before and _matches(before, _read(file, before).data)):
                    before = Block(number, rows.shape[1], 0, 0)
                if before and before.width == rows.shape[1] and before.filled >= offset:
                    self._extend(db, file, before, part[before.filled - offset :])

    def erase(self, db: Connection, slots: Sequence[int]) -> None:
        """Zero these rows, and whatever else the checksums do not vouch for."""
        blocks = sorted(self.blocks(db))
        with self._writing() as file:
            size, vouched = file.seek(0, os.SEEK_END), 0
            for block in (block for block in blocks if vouched <= block.start < block.end <= size):
                _zero(file, vouched, block.start)
                vouched = block.end
                if rows := [slot % BLOCK for slot in slots if slot // BLOCK == block.number]:
                    self._erase_rows(db, file, block, rows)
            _zero(file, vouched, size)

    def forget(self, db: Connection) -> None:
        self.path.unlink(missing_ok=True)
        db.run(sql.gallery.FORGET_BLOCKS, file=self.path.name)

    def _extend(self, db: Connection, file: BinaryIO, block: Block, rows: Array) -> None:
        file.seek(block.end)
        file.write(rows.tobytes())
        crc32 = zlib.crc32(rows.tobytes(), block.crc32)
        self._record(db, block._replace(filled=block.filled + len(rows), crc32=crc32))

    def _erase_rows(self, db: Connection, file: BinaryIO, block: Block, rows: list[int]) -> None:
        content = _read(file, block)
        self._sound.discard(block)
        if _matches(block, content.data):
            content.reshape(block.filled, -1)[[row for row in rows if row < block.filled]] = 0
            file.seek(block.start)
            file.write(content.data)
            self._record(db, block._replace(crc32=zlib.crc32(content.data)))
        else:
            _zero(file, block.start, block.end)

    def _block(self, db: Connection, number: int) -> Block | None:
        row = db.row(sql.gallery.BLOCK, file=self.path.name, block=number)
        return Block(*row) if row else None

    def _record(self, db: Connection, block: Block) -> None:
        key = {"file": self.path.name, "block": block.number}
        db.run(sql.gallery.FORGET_BLOCK, **key)
        db.run(
            sql.gallery.ADD_BLOCK, **key, width=block.width, filled=block.filled, crc32=block.crc32
        )

    def _notice_changes(self) -> None:
        if (stamp := self.stamp()) != self._checked_at:
            self._sound, self._checked_at = set(), stamp

    @contextmanager
    def _writing(self) -> Iterator[BinaryIO]:
        """Our own writes leave the other blocks checked."""
        refuse_links((self.path.parent, self.path))
        with self._lock:
            self._notice_changes()
            try:
                if not self.path.parent.is_dir():
                    make_private_folder(self.path.parent)
                with open_private(self.path) as file:
                    yield file
                    flush_to_disk(file)
            except OSError as error:
                raise Refusal(f"{self.path} cannot be written: {error.strerror}.") from error
            self._checked_at = self.stamp()


class TemplateCache:
    """Meets `TemplateStore`: the folder of files, of today's encoders and of earlier ones."""

    def __init__(self, folder: Path, database: Transactions) -> None:
        self._folder, self._database = folder, database
        self._files: dict[str, TemplateFile] = {}

    def stamp(self, encoder: Encoder) -> Stamp:
        return self._file(encoder).stamp()

    def kept(self, encoder: Encoder, rows: int, progress: Progress) -> Kept:
        file = self._file(encoder)
        stamp = file.stamp()
        with self._database.glance() as db:
            recorded = file.blocks(db)
        sound, missing = file.sound(recorded, progress), np.ones(rows, bool)
        for block in sound:
            missing[block.number * BLOCK :][: block.filled] = False
        return Kept(stamp, missing, partial(file.read, sound, missing))

    def store(self, db: Connection, encoder: Encoder, start: int, templates: Array) -> None:
        self._file(encoder).store(db, start, templates)

    def calibration(self, encoder: Encoder) -> dict[int, Array]:
        return CalibrationFile(self._file(encoder).path).read()

    def store_calibration(
        self, db: Connection, encoder: Encoder, templates: Mapping[int, Array]
    ) -> None:
        CalibrationFile(self._file(encoder).path).write(templates)

    def erase(self, db: Connection, slots: Sequence[int]) -> None:
        for file in self._present():
            if file.path.suffix == CALIBRATION_SUFFIX:
                kept = CalibrationFile(file.path)
                gone = set(slots)
                kept.write({slot: each for slot, each in kept.read().items() if slot not in gone})
            elif file.blocks(db):
                file.erase(db, slots)
            else:
                file.forget(db)

    def holds(self, kind: str) -> bool:
        return any(file.path.name.split(".")[0] == kind for file in self._present())

    def drop_superseded(self, encoders: Sequence[Encoder]) -> bool:
        """Files of the same encoders under another model or network."""
        current = [self._file(encoder) for encoder in encoders]
        kinds = {file.path.name.split(".")[0] for file in current}
        older = (file for file in self._present() if file not in current)
        superseded = [file for file in older if file.path.name.split(".")[0] in kinds]
        for file in superseded:
            # Windows keeps a file that is still mapped; it goes next time.
            with self._database.write() as db, suppress(PermissionError):
                file.forget(db)
        return bool(superseded)

    def _file(self, encoder: Encoder) -> TemplateFile:
        suffix = CALIBRATION_SUFFIX if encoder.calibration_size else ".f32"
        return self._named(key_of(encoder) + suffix)

    def _present(self) -> list[TemplateFile]:
        """Names come from the folder and never from the database, which a stranger may write."""
        refuse_links([self._folder])
        return [self._named(path.name) for path in self._folder.glob("*") if path.is_file()]

    def _named(self, name: str) -> TemplateFile:
        return self._files.setdefault(name, TemplateFile(self._folder / name))


def _matches(block: Block, content: memoryview) -> bool:
    return 0 < len(content) == block.end - block.start and zlib.crc32(content) == block.crc32


def _read(file: BinaryIO, block: Block) -> Array:
    file.seek(block.start)
    return np.frombuffer(file.read(block.end - block.start), np.uint8).copy()


def _zero(file: BinaryIO, start: int, end: int) -> None:
    """Only where there is something: filling a hole in a sparse file would take up the disk."""
    for offset in range(start, end, 1 << 20):
        file.seek(offset)
        chunk = file.read(min(1 << 20, end - offset))
        if chunk.count(0) < len(chunk):
            file.seek(offset)
            file.write(bytes(len(chunk)))
