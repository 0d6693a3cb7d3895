"""A face as the gallery keeps it: a compressed picture, and where it was cut from."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from analyst_app.base.errors import Refusal
from analyst_app.faces.face import Face
from analyst_app.storage import sql
from analyst_app.storage.connection import Connection, Damaged, Row, listed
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

    def columns(self) -> dict[str, object]:
        """What the photo's row says about it."""
        sha256, geometry = self.sha256, to_json(self.geometry)
        return {"geometry": geometry, "crop_sha256": sha256, "face_key": face_key(sha256)}


def face_key(crop_sha256: str) -> int:
    """A number that depends on the face alone, and fits a database's signed 64 bits."""
    return int(crop_sha256[:15], 16)


def read(db: Connection, slots: Sequence[int]) -> dict[int, Crop]:
    """The crops of those slots that are occupied."""
    rows = db.run(sql.gallery.CROPS_IN_SLOTS, slots=listed(slots))
    return {row["slot"]: checked(row) for row in rows}


def checked(row: Row) -> Crop:
    crop = Crop(row["image"], from_json(row["geometry"], Geometry))
    if not isinstance(crop.image, bytes) or crop.sha256 != row["crop_sha256"]:
        raise Damaged(f"the face of photo {row['id']} has been altered")
    return crop


def append(db: Connection, crop: Crop) -> int:
    """Store a crop in a slot that has never been used."""
    return int(db.value(sql.gallery.ADD_CROP, image=crop.image))
