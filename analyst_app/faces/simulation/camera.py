"""Simulated cameras: what a good photo would look like as bad footage."""

from dataclasses import dataclass

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels
from analyst_app.faces.face import Face, Landmarks


@dataclass(frozen=True)
class Camera:
    """Lengths are in the camera's own pixels."""

    eye_distance: float
    blur: float = 0.0
    smear: float = 0.0
    smear_angle: float = 0.0
    aliased: bool = False
    grey: bool = False
    gain: float = 1.0
    noise: float = 0.0
    jpeg_quality: int = 100
    click_error: float = 0.0

    @classmethod
    def random(cls, rng: np.random.Generator, eye_distance: float) -> "Camera":
        """Any of the usual faults, in usual amounts."""
        return cls(
            eye_distance,
            blur=rng.uniform(0.2, 0.8),
            smear=rng.uniform(1.5, 3.5) if rng.random() < 0.25 else 0.0,
            smear_angle=rng.uniform(0, np.pi),
            aliased=rng.random() < 0.15,
            grey=rng.random() < 0.25,
            gain=rng.uniform(0.6, 1.1),
            noise=rng.uniform(0, 6),
            jpeg_quality=int(rng.integers(30, 90)),
            click_error=0.4,
        )

    def shrunk(self, face: Face) -> Face:
        """The face at this camera's size, if it is larger, and with no other fault."""
        zoom = min(1.0, self.eye_distance / face.landmarks.size)
        zoom = max(zoom, 1 / min(face.pixels.shape[:2]))
        shrink = cv2.INTER_LINEAR if self.aliased else cv2.INTER_AREA
        pixels = cv2.resize(face.pixels, None, fx=zoom, fy=zoom, interpolation=shrink)
        return Face(pixels, face.landmarks.moved(zoom, ((zoom - 1) / 2, (zoom - 1) / 2)))

    def film(self, face: Face, rng: np.random.Generator) -> Face:
        """The face as this camera would record it, and as an analyst would then mark it."""
        small = self.shrunk(face)
        pixels = cv2.cvtColor(small.grey, cv2.COLOR_GRAY2RGB) if self.grey else small.pixels
        light = cv2.filter2D(pixels, cv2.CV_32F, self._spread()) * self.gain
        light += self.noise * rng.standard_normal((*light.shape[:2], 1), np.float32)
        return Face(
            _compressed(np.clip(light + 0.5, 0, 255).astype(np.uint8), self.jpeg_quality),
            misclicked(small.landmarks, self.click_error, rng),
        )

    def _spread(self) -> Array:
        """The point spread function: a Gaussian, stretched along the smear."""
        y, x = np.mgrid[-4:5, -4:5]
        along = x * np.cos(self.smear_angle) + y * np.sin(self.smear_angle)
        variance = max(self.blur, 0.2) ** 2
        stretched = variance + self.smear**2 / 12
        spread = np.exp(-(along**2) / (2 * stretched) - (x**2 + y**2 - along**2) / (2 * variance))
        kernel: Array = (spread / spread.sum()).astype(np.float32)
        return kernel


def misclicked(landmarks: Landmarks, error: float, rng: np.random.Generator) -> Landmarks:
    """The points, each off by about `error` pixels along each axis."""
    points = np.array(landmarks.points)
    right, left, mouth = (points + rng.normal(0, error, (3, 2))).tolist()
    return Landmarks(tuple(right), tuple(left), tuple(mouth))


def _compressed(pixels: Pixels, quality: int) -> Pixels:
    _, encoded = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, quality])
    return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR_RGB))
