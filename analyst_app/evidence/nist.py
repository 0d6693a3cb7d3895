"""ANSI/NIST-ITL files (.an2, .eft) in the traditional encoding, and their Type-10 face images."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.evidence.photos import MAX_PIXELS, decode_pixels
from analyst_app.evidence.picture import Origin, Picture

MAX_BYTES = 100 * MEGABYTE
MAX_RECORDS, MAX_FIELDS = 300, 5000
MAX_STRETCH = 8
SUFFIXES = (".an2", ".an2k", ".eft", ".ebts", ".nist", ".nst")
DATA = 999
"""The field that ends a record, and may hold any bytes."""

Fields = dict[int, bytes]
"""One record's, by number."""

_LENGTH = re.compile(rb"(\d{1,2})\.0*1:(\d{1,10})[\x1c\x1d]")
_TAG = re.compile(rb"\d{1,2}\.(\d{1,9}):")
_CONTENTS = 3
_IMAGE_TYPE, _WIDTH, _HEIGHT, _SCALE_UNITS, _ACROSS, _DOWN = 3, 6, 7, 8, 9, 10
_COMPRESSION, _COLOUR_SPACE, _POSE = 11, 12, 20


@dataclass(frozen=True)
class Transaction:
    """One file, which is about one person."""

    header: Fields
    descriptions: list[Fields]
    """The Type-2 records."""
    faces: list[Fields]
    """The Type-10 records that hold a face, not a scar or a tattoo."""
    sha256: str


def is_nist(head: bytes) -> bool:
    return re.match(rb"1\.0*1:\d+\x1d", head) is not None


def text(record: Fields, number: int) -> str:
    """A field that the standard keeps to ASCII, with spaces between its parts; empty if absent."""
    return " ".join(record.get(number, b"").decode("ascii", "replace").split())


def read_transaction(path: Path) -> Transaction:
    with open_file(path) as file:
        if not is_nist(file.read(32)):
            raise Refusal(f"{path} is not an ANSI/NIST-ITL file in the traditional encoding.")
        content = read_whole(file, MAX_BYTES, "a NIST file")
    return parse_transaction(content, path)


def parse_transaction(content: bytes, path: Path | str) -> Transaction:
    """`path` is for messages."""
    try:
        (_, header), *records = _records(content, path)
    except ValueError as error:
        raise Refusal(f"{path} is a truncated or damaged NIST file: {error}.") from error
    images = (fields for kind, fields in records if kind == 10)
    faces = [image for image in images if text(image, _IMAGE_TYPE).upper() == "FACE"]
    if not faces:
        raise Refusal(f"{path} holds no Type-10 face image.")
    descriptions = [fields for kind, fields in records if kind == 2]
    return Transaction(header, descriptions, faces, hashlib.sha256(content).hexdigest())


def read_nist_face(path: Path, record: int | None, as_stored: bool = False) -> Picture:
    """Face image `record`, counted from 1. By default the frontal one, or else the first.

    Pixels that are not square are made so, unless `as_stored`, and the origin then has an aspect.
    """
    transaction = read_transaction(path)
    if record is None:
        poses = [text(face, _POSE) for face in transaction.faces]
        record = poses.index("F") + 1 if "F" in poses else 1
    if not 1 <= record <= len(transaction.faces):
        raise Refusal(f"{path} has no face image {record}: it holds {len(transaction.faces)}.")
    origin = Origin(path.absolute(), transaction.sha256, record=record)
    return face_picture(transaction.faces[record - 1], origin, str(path), as_stored)


def face_picture(face: Fields, origin: Origin, file: str, as_stored: bool = False) -> Picture:
    name = f"Face image {origin.record} of {file}"
    stored = _pixels(face, name)
    pixels = stored if as_stored else _squared(stored, _pixel_aspect(face), name)
    aspect = None if pixels is stored else pixels.shape[1] / pixels.shape[0]
    return Picture(pixels, replace(origin, aspect=aspect))


def _records(content: bytes, path: Path | str) -> Iterator[tuple[int | None, Fields]]:
    """Each record's type and fields. A binary record, such as a fingerprint, has neither."""
    start, count, listed = 0, 0, 1
    while count < listed:
        tagged = _LENGTH.match(content, start)
        end = start + (int(tagged[2]) if tagged else int.from_bytes(content[start : start + 4]))
        if not start < end <= len(content):
            raise ValueError(f"record {count + 1} does not have the length that it states")
        fields = _fields(content[start:end], path) if tagged else {}
        if count == 0:
            listed = fields.get(_CONTENTS, b"").count(b"\x1e") + 1
        if listed > MAX_RECORDS:
            raise Refusal(f"{path} has more than {MAX_RECORDS} records.")
        yield int(tagged[1]) if tagged else None, fields
        start, count = end, count + 1
    if content[start:].strip(b"\0\r\n\x1a "):
        raise ValueError("it goes on after the last record that it lists")


def _fields(record: bytes, path: Path | str) -> Fields:
    """Walked from tag to tag, since a comment or an image may hold what looks like one."""
    fields: Fields = {}
    start = 0
    for _ in range(MAX_FIELDS):
        if not (tag := _TAG.match(record, start)):
            raise ValueError("a field has no tag")
        number = int(tag[1])
        end = -1 if number == DATA else record.find(b"\x1d", start)
        fields[number] = record[tag.end() : end]
        if end < 0:
            if number != DATA and not record.endswith(b"\x1c"):
                raise ValueError("a record does not end where it should")
            return fields
        start = end + 1
    raise Refusal(f"{path} has more than {MAX_FIELDS:,} fields in a record.")


def _pixels(record: Fields, name: str) -> Pixels:
    data = record.get(DATA, b"")
    if text(record, _COMPRESSION).upper() != "NONE":
        return decode_pixels(data, name)
    try:
        width, height = int(text(record, _WIDTH)), int(text(record, _HEIGHT))
        samples = np.frombuffer(data, np.uint8).reshape(height, width, -1)
        colour = {"GRAY": cv2.COLOR_GRAY2RGB, "YCC": cv2.COLOR_YUV2RGB, "SYCC": cv2.COLOR_YUV2RGB}
        space = text(record, _COLOUR_SPACE).upper()
        if space in colour:
            return cv2.cvtColor(samples, colour[space])
        return samples.reshape(height, width, 3)
    except (ValueError, cv2.error) as error:
        raise Refusal(f"{name} does not have the size that its record states.") from error


def _pixel_aspect(record: Fields) -> float:
    """A pixel's width over its height. With units, the scales are pixels to the inch or cm."""
    try:
        units, across, down = (int(text(record, n)) for n in (_SCALE_UNITS, _ACROSS, _DOWN))
        aspect = down / across if units else across / down
    except (ValueError, ArithmeticError):
        return 1.0
    return aspect if 1 / MAX_STRETCH <= aspect <= MAX_STRETCH else 1.0


def _squared(pixels: Pixels, pixel_aspect: float, name: str) -> Pixels:
    """The squeezed side is enlarged, so that no recorded detail is lost."""
    height, width = pixels.shape[:2]
    size = (round(width * max(1, pixel_aspect)), round(height * max(1, 1 / pixel_aspect)))
    if size == (width, height):
        return pixels
    if size[0] * size[1] > MAX_PIXELS:
        raise Refusal(f"{name} has more than {MAX_PIXELS:,} pixels at its stated aspect.")
    return cv2.resize(pixels, size, interpolation=cv2.INTER_LINEAR_EXACT)
