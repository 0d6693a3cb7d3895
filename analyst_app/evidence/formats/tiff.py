"""The pages of a TIFF, and its 16-bit planes, each restated as a TIFF that any decoder reads."""

import struct
from collections.abc import Iterator
from io import BytesIO

from PIL.TiffImagePlugin import ImageFileDirectory_v2 as Directory

_SUBFILE, _BITS, _PHOTOMETRIC, _SAMPLES, _PLANAR = 254, 258, 262, 277, 284
_WHITE_IS_ZERO, _BLACK_IS_ZERO, _RGB = 0, 1, 2
_THUMBNAIL_OR_MASK = 0b101
_KEPT = (256, 257, 259, 266, 278, 317, 322, 323)
"""Size, compression, fill order, rows a strip, predictor and tile size."""
_FOR_EACH_PLANE = (273, 279, 324, 325)
"""The offsets and lengths of strips or tiles."""


def directories(content: bytes) -> Iterator[tuple[int, Directory]]:
    """Each page's place in the file, and its tags."""
    header = content[: 16 if _is_big(content) else 8]
    file, seen, offset = BytesIO(content), set(), Directory(header).next
    while offset and offset not in seen:
        seen.add(offset)
        tags = Directory(header)
        file.seek(min(offset, len(content)))
        tags.load(file)
        if len(seen) == 1 or not tags.get(_SUBFILE, 0) & _THUMBNAIL_OR_MASK:
            yield offset, tags
        offset = tags.next


def starting_at(content: bytes, offset: int) -> bytes:
    """The same file, with another page as its first."""
    at, code = (8, "Q") if _is_big(content) else (4, "I")
    pointer = struct.pack(_order(content) + code, offset)
    return b"".join((content[:at], pointer, memoryview(content)[2 * at :]))


def is_negative(tags: Directory) -> bool:
    """Pillow inverts white-is-zero only up to 8 bits."""
    return bool(tags.get(_PHOTOMETRIC) == _WHITE_IS_ZERO and tags.get(_BITS) == (16,))


def has_deep_planes(tags: Directory) -> bool:
    """Neither Pillow nor OpenCV reads 16-bit colour that is stored a plane at a time."""
    planar = tags.get(_PLANAR) == 2 and tags.get(_PHOTOMETRIC) == _RGB
    return bool(planar and tags.get(_BITS, (1,))[0] == 16)


def plane(content: bytes, tags: Directory, number: int) -> bytes:
    """One 16-bit plane as a grey TIFF: the same data, under a directory of its own."""
    fields = {tag: [tags[tag]] for tag in _KEPT if tag in tags}
    fields |= {_BITS: [16], _PHOTOMETRIC: [_BLACK_IS_ZERO], _SAMPLES: [1]}
    for tag in filter(tags.__contains__, _FOR_EACH_PLANE):
        count = len(tags[tag]) // tags.get(_SAMPLES, 1)
        fields[tag] = list(tags[tag][number * count :][:count])
    order, entries, arrays = _order(content), b"", b""
    for tag, values in sorted(fields.items()):
        value = values[0] if len(values) == 1 else len(content) + len(arrays)
        entries += struct.pack(f"{order}HHII", tag, 4, len(values), value)
        arrays += struct.pack(f"{order}{len(values)}I", *values)
    header = content[:2] + struct.pack(f"{order}HI", 42, len(content) + len(arrays))
    directory = struct.pack(f"{order}H", len(fields)) + entries + bytes(4)
    return b"".join((header, memoryview(content)[8:], arrays, directory))


def _is_big(content: bytes) -> bool:
    return b"+" in content[2:4]


def _order(content: bytes) -> str:
    return "<" if content.startswith(b"II") else ">"
