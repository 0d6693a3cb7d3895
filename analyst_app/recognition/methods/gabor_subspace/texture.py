"""Pooled Gabor responses of a face: the input of `gabor-subspace`."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels, unit
from analyst_app.faces.alignment import frontal, three_point, warp
from analyst_app.faces.face import Face, Point

_ORIENTATIONS = 8


@dataclass(frozen=True)
class Texture:
    """A crop, a filter bank and a grid of cells. Lengths are in the crop's pixels."""

    width: int
    height: int
    eye_distance: float
    eye_height: float
    cell: int
    signed: tuple[float, ...]
    """Wavelengths whose phase is kept: they tell a dark line from a light one."""
    unsigned: tuple[float, ...]
    """Wavelengths whose amplitude alone is kept, which no change of lighting reverses."""
    bandwidth: float = 0.45

    @property
    def layout(self) -> tuple[Point, Point, Point]:
        return frontal((self.width - 1) / 2, self.eye_height, self.eye_distance)

    def matrix(self, face: Face) -> Array:
        """Halfway between a rigid fit and an exact one: it undoes some of a turn of the head
        without forgetting the face's proportions."""
        ends = (np.array(points, np.float32) for points in (face.landmarks.points, self.layout))
        halfway: Array = (
            cv2.getAffineTransform(*ends) + three_point(face.landmarks, self.layout)
        ) / 2
        return halfway

    def crop(self, face: Face) -> Pixels:
        return warp(face.grey, self.matrix(face), (self.width, self.height))

    def jets(self, face: Face) -> Array:
        """(rows, columns / 2, channels): the face's left half, averaged with its mirrored right.

        Faces are nearly symmetric, so what the halves disagree on is mostly pose and lighting.
        """
        responses = self._responses(self.crop(face))
        amplitude = np.abs(responses)
        # Dividing by the local contrast evens out the lighting; the floor keeps flat skin quiet.
        contrast = np.sqrt(np.einsum("soyx,soyx->syx", amplitude, amplitude))[:, None]
        gain = 1 / (contrast + 0.5 * contrast.mean((2, 3), keepdims=True) + 1e-6)
        count = len(self.signed)
        even_and_odd = responses[:count].view(np.float32)
        even_and_odd *= gain[:count].repeat(2, -1)
        mean = self._pooled(even_and_odd, 2)
        size = self._pooled(np.abs(even_and_odd, out=even_and_odd), 2)
        rectified = np.concatenate([size + mean, size - mean]).clip(0)
        unsigned = self._pooled(amplitude[count:] * gain[count:], 1)
        return np.concatenate([_folded(rectified), _folded(unsigned)], axis=-1)

    def _responses(self, crop: Pixels) -> Array:
        """OpenCV's transform is three times as fast as scipy's on pictures this small."""
        light = np.log(crop.astype(np.float32) + 10)
        spectrum = cv2.dft(light, flags=cv2.DFT_COMPLEX_OUTPUT | cv2.DFT_SCALE)
        responses: Array = spectrum * self._bank
        for response in responses.reshape(-1, *spectrum.shape):
            cv2.idft(response, response)
        return responses.view(np.complex64)[..., 0]

    def _pooled(self, maps: Array, interleaved: int) -> Array:
        """(scales, orientations, y, x * interleaved) to (channels, orientations, rows, columns)."""
        down, across = self._pooling
        rows = (down @ maps).reshape(-1, self.width, interleaved)
        cells = np.stack([rows[..., part].copy() @ across.T for part in range(interleaved)])
        return cells.reshape(-1, _ORIENTATIONS, len(down), len(across))

    @cached_property
    def _pooling(self) -> tuple[Array, Array]:
        def gaussians(length: int) -> Array:
            centres = np.arange(length // self.cell)[:, None] * self.cell + (self.cell - 1) / 2
            weights = np.exp(-2 * ((np.arange(length) - centres) / self.cell) ** 2)
            normalised: Array = (weights / weights.sum(1, keepdims=True)).astype(np.float32)
            return normalised

        return gaussians(self.height), gaussians(self.width)

    @cached_property
    def _bank(self) -> Array:
        """(scales, orientations, y, x, 2) in frequency, for the real and imaginary parts alike.

        Mirroring reverses the orientations.
        """
        frequency = np.fft.fftfreq(self.width) + 1j * np.fft.fftfreq(self.height)[:, None]
        scaled = np.array(self.signed + self.unsigned)[:, None, None, None] * frequency
        angles = (np.arange(_ORIENTATIONS) + 0.5) * np.pi / _ORIENTATIONS
        offset = np.abs(scaled - np.exp(1j * angles)[:, None, None]) ** 2
        spread = 2 * self.bandwidth**2
        bank: Array = np.exp(-offset / spread) - np.exp(-(np.abs(scaled) ** 2 + 1) / spread)
        return np.stack([bank, bank], -1, dtype=np.float32)


def _folded(cells: Array) -> Array:
    """(channels, orientations, rows, columns) to unit jets, each added to its mirror image."""
    roots = np.sqrt(cells).transpose(2, 3, 0, 1)
    rows, columns = roots.shape[:2]
    jets = unit(roots.reshape(rows, columns, -1)).reshape(roots.shape)
    folded: Array = (jets + jets[:, ::-1, :, ::-1])[:, : columns // 2]
    return folded.reshape(rows, columns // 2, -1)
