"""ANSI/NIST-ITL files (.an2, .eft): Type-10 face images and the Type-2 details of their subject."""

import hashlib
import re
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.evidence.files import MEGABYTE, open_file, read_whole
from analyst_app.evidence.lists.text import decode_text, tidy
from analyst_app.evidence.photos import decode_pixels
from analyst_app.evidence.picture import Origin, Picture

MAX_BYTES = 100 * MEGABYTE
MAX_RECORDS, MAX_FIELDS = 300, 5000
"""nistitl's time grows with the square of each."""
SUFFIXES = (".an2", ".an2k", ".eft", ".ebts", ".nist", ".nst")

# The standard leaves Type-2 fields to each agency. These are the FBI's (EBTS) numbers.
_EBTS_FIELDS = {
    9: "agency case number",
    14: "FBI number",
    15: "state ID",
    18: "name",
    19: "aliases",
    20: "place of birth",
    21: "citizenship",
    22: "date of birth",
    24: "sex",
    26: "scars and marks",
    27: "height",
    29: "weight",
    31: "eye colour",
    32: "hair colour",
}
_TAG = re.compile(rb"([\x1c\x1d])\d+\.\d+:")
_IDENTIFIERS = ("FBI number", "state ID", "date of birth")


@dataclass(frozen=True)
class Transaction:
    """One file, which is about one person."""

    subject: str | None
    details: dict[str, str]
    faces: list[Any]
    """The Type-10 records that hold a face, not a scar or a tattoo."""
    sha256: str


def is_nist(head: bytes) -> bool:
    return re.match(rb"1\.0*1:\d+\x1d", head) is not None


def read_transaction(path: Path) -> Transaction:
    import nistitl

    with open_file(path) as file:
        if not is_nist(file.read(32)):
            raise Refusal(f"{path} is not an ANSI/NIST-ITL file in the traditional encoding.")
        content = read_whole(file, MAX_BYTES, "a NIST file")
    _check_size(content, path)
    message = nistitl.Message()
    try:
        message.parse(content)
    except Exception as error:  # nistitl lets its own index and value errors through.
        raise Refusal(f"{path} is a truncated or damaged NIST file ({error}).") from error
    faces = [record for record in message.iter(10) if _text(record, 3).upper() == "FACE"]
    if not faces:
        raise Refusal(f"{path} holds no Type-10 face image.")
    details = _details(message, path)
    return Transaction(_subject(details), details, faces, hashlib.sha256(content).hexdigest())


def read_nist_face(path: Path, record: int | None) -> Picture:
    """Face image `record`, counted from 1. By default the frontal one, or else the first."""
    transaction = read_transaction(path)
    if record is None:
        poses = [_text(face, 20) for face in transaction.faces]
        record = poses.index("F") + 1 if "F" in poses else 1
    if not 1 <= record <= len(transaction.faces):
        raise Refusal(f"{path} has no face image {record}: it holds {len(transaction.faces)}.")
    pixels = _pixels(transaction.faces[record - 1], f"Face image {record} of {path}")
    return Picture(pixels, Origin(path.absolute(), transaction.sha256, record=record))


def _check_size(content: bytes, path: Path) -> None:
    listed = content.count(b"\x1e", 0, content.find(b"\x1c"))
    tags = list(islice(_TAG.finditer(content), MAX_FIELDS + 1))
    if len(tags) > MAX_FIELDS or max(listed, sum(tag[1] == b"\x1c" for tag in tags)) > MAX_RECORDS:
        raise Refusal(f"{path} has more than {MAX_RECORDS} records or {MAX_FIELDS:,} fields.")


def _text(record: Any, number: int) -> str:
    """A field, with its parts joined; empty when absent."""

    def joined(value: Any, separators: tuple[str, ...]) -> str:
        if not isinstance(value, list):
            return str(value).strip()
        return separators[0].join(filter(None, (joined(part, separators[1:]) for part in value)))

    field = record[number]
    return "" if field is None else joined(field.value, ("; ", " "))


def _details(message: Any, path: Path) -> dict[str, str]:
    details = {}
    for record in message.iter(2):
        for number in range(3, 1000):
            if value := _text(record, number):
                # nistitl reads every field as Latin-1, but newer files hold UTF-8.
                if not value.isascii():
                    value = decode_text(value.encode("latin-1"), str(path)).text
                details[_EBTS_FIELDS.get(number, f"field 2.{number:03}")] = tidy(value)
    if control_number := _text(message[0], 9):
        details["transaction number"] = control_number
    return details


def _subject(details: dict[str, str]) -> str | None:
    """Two people may share a name, so it carries the best identifier on record."""
    identifier = next((details[key] for key in _IDENTIFIERS if key in details), None)
    if "name" in details:
        return f"{details['name']} ({identifier})" if identifier else details["name"]
    return details.get("FBI number") or details.get("state ID")


def _pixels(record: Any, name: str) -> Pixels:
    data = record[999].value if record[999] is not None else b""
    if _text(record, 11).upper() != "NONE":
        return decode_pixels(data, name)
    try:
        width, height = int(_text(record, 6)), int(_text(record, 7))
        samples = np.frombuffer(data, np.uint8).reshape(height, width, -1)
        colour = {"GRAY": cv2.COLOR_GRAY2RGB, "YCC": cv2.COLOR_YUV2RGB, "SYCC": cv2.COLOR_YUV2RGB}
        space = _text(record, 12).upper()
        if space in colour:
            return cv2.cvtColor(samples, colour[space])
        return samples.reshape(height, width, 3)
    except (ValueError, cv2.error) as error:
        raise Refusal(f"{name} does not have the size that its record states.") from error
