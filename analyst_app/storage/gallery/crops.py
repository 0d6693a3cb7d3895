"""A face as the gallery keeps it: a compressed picture, and where it was cut from."""

import hashlib
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.faces.face import Face
from analyst_app.storage.database import Connection
from analyst_app.storage.gallery.records import from_json, to_json
from analyst_app.storage.stored import Stored, StoredLandmarks, StoredPoint

_LOSSLESS_UP_TO = 48_000
"""Bytes of pixels. A small face has no detail to spare, and costs little to keep exactly."""
_JPEG = (cv2.IMWRITE_JPEG_QUALITY, 95)


class Geometry(Stored, frozen=True):
    landmarks: StoredLandmarks
    scale: float
    offset: StoredPoint


@dataclass(frozen=True)
class Crop:
    image: bytes
    geometry: Geometry

    @classmethod
    def of(cls, face: Face) -> "Crop":
        is_grey = np.array_equal(cv2.cvtColor(face.grey, cv2.COLOR_GRAY2RGB), face.pixels)
        pixels = face.grey if is_grey else cv2.cvtColor(face.pixels, cv2.COLOR_RGB2BGR)
        if pixels.size <= _LOSSLESS_UP_TO:
            _, image = cv2.imencode(".png", pixels)
        else:
            _, image = cv2.imencode(".jpg", pixels, _JPEG)
        return cls(
            image.tobytes(), Geometry(StoredLandmarks.of(face.landmarks), face.scale, face.offset)
        )

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.image).hexdigest()

    def face(self) -> Face:
        pixels = cv2.imdecode(np.frombuffer(self.image, np.uint8), cv2.IMREAD_COLOR_RGB)
        if pixels is None:
            raise Refusal("A face that is stored in the gallery is not a picture.")
        return Face(
            pixels, self.geometry.landmarks.live(), self.geometry.scale, self.geometry.offset
        )

    def columns(self) -> dict[str, str]:
        """What the photo's row says about it."""
        return {"geometry": to_json(self.geometry), "crop_sha256": self.sha256}


def read(db: Connection, slots: Iterable[int]) -> dict[int, Crop]:
    """The crops of those slots that are occupied."""
    query = "SELECT id, geometry, crop_sha256, image FROM photos LEFT JOIN crops USING (slot)"
    found = {}
    for slot in slots:
        if row := db.execute(f"{query} WHERE photos.slot = ?", [slot]).fetchone():
            found[slot] = Crop(row["image"], from_json(row["geometry"], Geometry))
            if not isinstance(row["image"], bytes) or found[slot].sha256 != row["crop_sha256"]:
                raise sqlite3.DatabaseError(f"the face of photo {row['id']} has been altered")
    return found


def append(db: Connection, crop: Crop) -> int:
    """Store a crop in a slot that has never been used."""
    slot: int = db.execute("SELECT coalesce(max(slot) + 1, 0) FROM crops").fetchone()[0]
    db.execute("INSERT INTO crops VALUES (?, ?)", (slot, crop.image))
    return slot


def wipe(db: Connection, slot: int) -> None:
    """Overwrite a crop where it lies.

    Deleting rows would make SQLite shuffle their neighbours between pages, and leave stray copies
    of other faces where no later erasure could find them.
    """
    with db.blobopen("crops", "image", slot) as image:
        image.write(bytes(len(image)))
