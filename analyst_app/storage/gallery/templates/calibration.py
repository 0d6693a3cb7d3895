"""Costly templates of a few faces from anywhere in a gallery, in one small file.

The file is a checksum, the templates' width, and a slot and a template for each face. It is written
only inside a database transaction. One that is damaged, or cut short by a crash, counts as empty.
"""

import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np

from analyst_app.base.arrays import Array
from analyst_app.base.private import flush_to_disk, make_private_folder, open_private, refuse_links

CALIBRATION_SUFFIX = ".calibration"
_LARGEST = 256 << 20


class CalibrationFile:
    def __init__(self, path: Path) -> None:
        self.path = path

    def read(self) -> dict[int, Array]:
        """Templates by slot."""
        if not self.path.is_file() or self.path.stat().st_size > _LARGEST:
            return {}
        content = self.path.read_bytes()
        try:
            checksum, width = np.frombuffer(content, "<u4", 2).tolist()
            rows = np.frombuffer(content, _row(width), offset=8)
        except (ValueError, OverflowError):
            return {}
        if zlib.crc32(content[4:]) != checksum:
            return {}
        return dict(zip(rows["slot"].tolist(), rows["template"], strict=True))

    def write(self, templates: Mapping[int, Array]) -> None:
        """Over the old content, so that nothing of a face that is left out stays on the disk."""
        width = len(next(iter(templates.values()), ()))
        body = width.to_bytes(4, "little") + np.array([*templates.items()], _row(width)).tobytes()
        refuse_links((self.path.parent, self.path))
        if not self.path.parent.is_dir():
            make_private_folder(self.path.parent)
        with open_private(self.path) as file:
            content = zlib.crc32(body).to_bytes(4, "little") + body
            file.write(content.ljust(min(self.path.stat().st_size, _LARGEST), b"\0"))
            flush_to_disk(file)
            file.truncate(len(content))


def _row(width: int) -> np.dtype[np.void]:
    return np.dtype([("slot", "<i8"), ("template", "<f4", (width,))])
