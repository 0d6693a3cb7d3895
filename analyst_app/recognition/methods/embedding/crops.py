"""The 112 x 112 crops that a network sees. No one alignment suits every face."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels, unit
from analyst_app.faces.alignment import similarity, three_point, warp
from analyst_app.faces.face import Face
from analyst_app.recognition.models import Network
from analyst_app.recognition.protocols import Encoder, recipe

LAYOUT = ((38.2946, 51.6963), (73.5318, 51.5014), (56.14, 92.285))
"""The eyes and the mouth's centre on ArcFace's template, which SFace shares."""
_MIDLINE = ((55.91, 51.6), LAYOUT[2])
_SIZE = (112, 112)
_NOSE = (55.5, 65.0)
_BROWS_TO_LIPS = np.s_[36:104:2, 28:84:2]
EXPOSURE = _LEAST_HIGHLIGHTS, _LEAST_RANGE = 130, 80
"""Grey levels. Of well-lit faces of any skin colour, 99 in 100 reach both and are left alone."""


@dataclass(frozen=True)
class Alignment:
    """How a crop departs from the three-point fit. Lengths are in the crop's pixels."""

    mirrored: bool = False
    zoom: float = 1.0
    widen: float = 1.0
    shift: tuple[float, float] = (0.0, 0.0)
    by_midline: bool = False
    """Fitted from between the eyes to the mouth, whatever the distance between the eyes."""

    def crop(self, face: Face) -> Pixels:
        marks = face.landmarks
        if self.by_midline:
            fit = similarity((marks.eye_centre, marks.mouth_or_typical), _MIDLINE)
        else:
            fit = three_point(marks, LAYOUT)
        scales = np.array([self.zoom * self.widen, self.zoom])
        matrix = scales[:, None] * fit
        matrix[:, 2] += (1 - scales) * _NOSE + self.shift
        pixels = _exposed(warp(face.pixels, matrix, _SIZE))
        return cv2.flip(pixels, 1) if self.mirrored else pixels


PLAIN, MIRRORED = Alignment(), Alignment(mirrored=True)
FRONTAL = (PLAIN, MIRRORED, Alignment(by_midline=True), Alignment(True, shift=(0, -4)))
TURNED = (
    *FRONTAL,
    Alignment(widen=1.25),
    Alignment(True, widen=1.25, shift=(0, -2)),
    Alignment(shift=(-6, -1)),
    Alignment(shift=(6, -1)),
    Alignment(True, zoom=0.9),
    Alignment(True, zoom=1.1),
)
"""A turn hides one eye and narrows the face, so its points place it less well."""
SMALL = (PLAIN, Alignment(shift=(0, -4)), Alignment(zoom=0.94), Alignment(True, zoom=1.06))


def _exposed(crop: Pixels) -> Pixels:
    """A dark or flat face is stretched, since a network takes two such faces for one person."""
    levels = np.sort(cv2.cvtColor(crop[_BROWS_TO_LIPS], cv2.COLOR_RGB2GRAY), axis=None)
    shadows, highlights = levels[[5, -6]].tolist()
    gain = max(_LEAST_HIGHLIGHTS / max(highlights, 1), _LEAST_RANGE / max(highlights - shadows, 1))
    if gain <= 1:
        return crop
    offset = max(highlights, _LEAST_HIGHLIGHTS) - gain * highlights
    return cv2.addWeighted(crop, gain, crop, 0, offset)


def embed(network: Network, faces: Sequence[Face], alignment: Alignment = PLAIN) -> Array:
    """(faces, width) unit vectors."""
    return unit(network.embed(np.stack([alignment.crop(face) for face in faces])))


def embed_aligned(network: Network, face: Face, alignments: Sequence[Alignment]) -> Array:
    """(alignments, width) unit vectors."""
    return unit(network.embed(np.stack([each.crop(face) for each in alignments])))


def embed_alternately(network: Network, faces: Sequence[Face]) -> Array:
    """Every second face is mirrored, which costs nothing and varies the network's errors."""
    crops = [(PLAIN, MIRRORED)[index % 2].crop(face) for index, face in enumerate(faces)]
    return unit(network.embed(np.stack(crops)))


def mirrored_encoder(network: Network) -> Encoder:
    """A second embedding of a gallery face, with other errors. Only leaders get one."""
    alignment = Alignment(mirrored=True, shift=(0, -3))
    fingerprint = recipe(1, network=network.fingerprint, alignment=alignment)
    return Encoder("mirrored", fingerprint, partial(embed, network, alignment=alignment), False)
