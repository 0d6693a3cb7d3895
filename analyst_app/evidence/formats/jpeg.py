"""The structure of a JPEG: where its data breaks off, and whether more pictures follow it."""

import re
from dataclasses import dataclass, field
from itertools import product

START, END = b"\xff\xd8\xff", b"\xff\xd9"
SECTOR = 512

_MARKER = re.compile(rb"\xff+([^\x00\xff])")
_AFTER_SCAN = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_RESTART = re.compile(rb"\xff[\xd0-\xd7]")
_FRAMES = {0xC0, 0xC1, 0xC2, 0xC3, 0xC9, 0xCA}
_SCAN, _INTERVAL, _END, _APP2 = 0xDA, 0xDD, 0xD9, 0xE2
_BETWEEN_SCANS = {_SCAN, _INTERVAL, _END, 0xC4, 0xCC, 0xDB, 0xDC, 0xFE, *range(0xE0, 0xF0)}
_MAX_SEGMENTS = 5000
_FOREIGN_REACH = 4 * SECTOR
"""Another file's bytes show a false marker every 256 or so, and nearly always within this many."""
_CHANCE_ZEROS = 4
"""More than these at the end of a cut file fill up its last sector."""
_BETWEEN_FRAMES = 4096
"""Recorders pad a frame, or put a header of their own before the next."""


@dataclass
class Layout:
    shape: bytes = b""
    """The frame header: depth, height, width and components."""
    scans: list[range] = field(default_factory=list)
    """The bytes of each run of coded data. A progressive picture has several."""
    end: int | None = None
    """Just past the end marker, if the segments lead to one."""
    is_progressive: bool = False
    finished: set[tuple[int, int]] = field(default_factory=set)
    """The (component, coefficient) pairs whose last bit a scan has given."""
    has_restarts: bool = False
    has_companions: bool = False
    """It declares the pictures after it as its own: a preview, a depth map or a gain map."""

    @property
    def lacks_scans(self) -> bool:
        return self.is_progressive and len(self.finished) < 64 * int.from_bytes(self.shape[5:6])


def layout(content: bytes, at: int = 0) -> Layout:
    found = Layout()
    at += 2
    for _ in range(_MAX_SEGMENTS):
        # Decoders pass over stray bytes in the header.
        marker = (_MARKER.match if found.scans else _MARKER.search)(content, at)
        if not marker or (found.scans and marker[1][0] not in _BETWEEN_SCANS):
            break
        kind, body = marker[1][0], marker.end() + 2
        if kind == _END:
            found.end = marker.end()
            break
        at = marker.end() + int.from_bytes(content[marker.end() : body])
        if kind in _FRAMES:
            found.shape, found.is_progressive = content[body:at], kind in (0xC2, 0xCA)
        found.has_restarts |= kind == _INTERVAL and any(content[body:at])
        found.has_companions |= kind == _APP2 and content.startswith(b"MPF\0", body)
        if kind == _SCAN and at < len(content):
            if found.is_progressive and content[at - 1] % 16 == 0:
                band = range(content[at - 3], min(63, content[at - 2]) + 1)
                found.finished.update(product(content[body + 1 : at - 3 : 2][:4], band))
            following = _AFTER_SCAN.search(content, at)
            found.scans.append(range(at, following.start() if following else len(content)))
            at = found.scans[-1].stop
    return found


def is_motion_jpeg(content: bytes) -> bool:
    """Whether a second picture of the same size follows the first, as a video's frames do."""
    first = layout(content)
    if not first.scans or first.has_companions:
        return False
    # The first frame may itself be cut short.
    after = first.end or first.scans[-1].stop
    start = content.find(START, after, after + _BETWEEN_FRAMES)
    return start >= 0 and layout(content, start).shape[:5] == first.shape[:5]


def broken_at(content: bytes, found: Layout) -> int | None:
    """The byte from which the markers show that the data is not this picture's own."""
    for scan in found.scans if found.has_restarts else ():
        sound = scan.start
        for count, restart in enumerate(_RESTART.finditer(content, scan.start, scan.stop)):
            if restart[0][1] % 8 != count % 8:
                return max(scan.start, min(sound, restart.start() - _FOREIGN_REACH))
            sound = restart.start()
    if found.end:
        return None
    last = found.scans[-1]
    # A file that is merely cut short, within a scan or the tables after it, has no foreign bytes.
    if len(content) - last.stop < SECTOR:
        padding = len(content) - len(content.rstrip(b"\0"))
        return min(last.stop, len(content) - padding * (padding > _CHANCE_ZEROS))
    return max(last.start, last.stop - _FOREIGN_REACH)


def next_restart(content: bytes, found: Layout, at: int) -> bytes:
    """The marker that a decoder will wait for after byte `at`; empty where there are none."""
    if not found.has_restarts:
        return b""
    start = max(scan.start for scan in found.scans if scan.start <= at)
    return bytes([0xFF, 0xD0 + len(_RESTART.findall(content, start, at)) % 8])


def blank_at(content: bytes, found: Layout) -> int | None:
    """Where a sector of zeros or ones begins, as a disk or a card gives for one that it lost."""
    places = (
        content.find(byte * (SECTOR - 1), scan.start, scan.stop)
        for scan in found.scans
        for byte in (b"\0", b"\xff")
    )
    return min((place for place in places if place >= 0), default=None)
