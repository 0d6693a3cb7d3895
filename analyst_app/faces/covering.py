"""Leaving out what is not face: a mask, a hand, a caption.

The region is filled with the average face, on the probe and on gallery faces alike, so it says
nothing about either and a network still sees a face. A filled face is only scored, never shown.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.faces.alignment import frontal, three_point, warp
from analyst_app.faces.face import Face

SIDE = 160
LAYOUT = frontal(79.5, 72, 36)
"""The frame in which regions are carried from one face to another."""
_Y, _X = np.mgrid[:SIDE, :SIDE]
_SKIN = (abs(_X - 79.5) < 23) & (_Y > 58) & (_Y < 122)
_SURE_MASK = 1.0
_FEATHER = 2.0
_LOWER = (slice(80, 128), slice(56, 104))
_CHEEKS, _BROW = (slice(76, 84), slice(60, 100)), (slice(50, 62), slice(66, 94))
_GRADIENTS = cv2.HOGDescriptor((48, 48), (16, 16), (8, 8), (8, 8), 12, _signedGradient=True)


@dataclass(frozen=True)
class Region:
    """Part of a head, in the standard frame. Equal regions are one key."""

    packed: bytes

    @classmethod
    def of(cls, inside: Array) -> "Region":
        return cls(np.packbits(inside).tobytes())

    @property
    def inside(self) -> Array:
        """(SIDE, SIDE), 1 inside and 0 outside."""
        return np.unpackbits(np.frombuffer(self.packed, np.uint8)).reshape(SIDE, SIDE)

    @property
    def share_of_face(self) -> float:
        """How much it takes of the face from brows to mouth, which is a ninth of the frame."""
        return float(self.inside[_SKIN].mean())


BELOW_THE_EYES = Region.of(88 - (12 - abs(_X - 79.5) / 1.5).clip(0, 7) <= _Y)
"""What a face mask covers. It rises over the nose."""


def framed(face: Face) -> Pixels:
    return warp(face.pixels, three_point(face.landmarks, LAYOUT), (SIDE, SIDE))


def painted_pixels(face: Face) -> Array:
    """(height, width) of the cut: 1 where the analyst painted it out."""
    y, x = np.ogrid[: face.pixels.shape[0], : face.pixels.shape[1]]
    painted = np.zeros(face.pixels.shape[:2], np.uint8)
    for across, down, radius in face.painted_out:
        # A pixel of a shrunken cut blends several of the photo's, so the disc grows by one.
        painted[(x - across) ** 2 + (y - down) ** 2 <= (radius + 1) ** 2] = 1
    return painted


def mask_features(face: Face) -> Array:
    """(features,) the lower face's gradients, and how its colour differs from the upper's."""
    picture = cv2.GaussianBlur(framed(face), (0, 0), 0.8)
    colours = cv2.cvtColor(picture, cv2.COLOR_RGB2LAB).astype(np.float32)
    lower = np.median(colours[_LOWER][12:40, 8:40], (0, 1))
    gaps = [lower - np.median(colours[part], (0, 1)) for part in (_CHEEKS, _BROW)]
    gradients = _GRADIENTS.compute(cv2.cvtColor(picture[_LOWER], cv2.COLOR_RGB2GRAY))
    apart = np.sqrt(np.abs(gaps) / (100, 20, 20)).ravel()
    return np.concatenate([np.ravel(gradients), 2 * apart], dtype=np.float32)


@dataclass(frozen=True, eq=False)
class Covering:
    fitted: Arrays
    """`average`, the (SIDE, SIDE, 3) mean face, and `mask`, weights on `mask_features`."""

    def wears_mask(self, face: Face) -> bool:
        weights = self.fitted["mask"]
        return bool(mask_features(face) @ weights[:-1] + weights[-1] > _SURE_MASK)

    def without_painted(self, face: Face) -> tuple[Face, Region]:
        """The face with nothing left of what was painted out, and the region that this took."""
        painted = painted_pixels(face)
        blanked = replace(face, pixels=face.pixels * (1 - painted[..., None]), painted_out=())
        seen = warp(255 * painted, three_point(face.landmarks, LAYOUT), (SIDE, SIDE))
        region = Region.of(seen > 0)
        return self.filled(blanked, region, painted), region

    def filled(self, face: Face, region: Region, surely: Array | int = 0) -> Face:
        """With the region, and the pixels marked `surely`, taken from the average face."""
        inside, average = region.inside, self.fitted["average"]
        skin = _SKIN & (inside == 0)
        if skin.any():
            tone = np.median(framed(face)[skin], 0) / np.median(average[skin], 0)
            average = (average * tone).astype(np.float32)
        grown = cv2.dilate(inside, np.ones((5, 5), np.uint8)).astype(np.float32)
        layers = np.dstack([average, cv2.GaussianBlur(grown, (0, 0), _FEATHER)])
        back = cv2.invertAffineTransform(three_point(face.landmarks, LAYOUT))
        layers = warp(layers, back, face.pixels.shape[1::-1])
        share = np.maximum(layers[..., 3].clip(0, 1), surely, dtype=np.float32)[..., None]
        mixed = face.pixels + share * (layers[..., :3] - face.pixels)
        return replace(face, pixels=np.rint(mixed).clip(0, 255).astype(np.uint8))
