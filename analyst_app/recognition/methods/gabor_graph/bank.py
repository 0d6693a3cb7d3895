"""The filter bank: 3 frequencies x 4 orientations, each an isotropic Gaussian in frequency."""

import numpy as np

from analyst_app.base.arrays import Array

SIZE = 128
SIDES = (16, 32, 64)
"""Points a side of each level's responses. Levels are always listed from coarse to fine."""
ANGLES = np.arange(4) * np.pi / 4
DIRECTIONS = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1).astype(np.float32)
"""(orientations, 2): the (x, y) direction of each filter's wave."""
PHASE_STEP = 2.15
"""Radians that a wave turns between two points of its level, which fixes the frequencies."""
_SHARPNESS = 2.8
"""A filter's centre frequency over its deviation."""


def in_frequency() -> Array:
    """(levels, orientations, 128, 128) gains, with zero frequency at the centre."""
    y, x = 2 * np.pi * (np.mgrid[:SIZE, :SIZE] - SIZE // 2) / SIZE
    frequency = (PHASE_STEP * np.array(SIDES) / SIZE)[:, None, None, None]
    across, down = frequency * DIRECTIONS.T[:, None, :, None, None]
    spread = 2 * (frequency / _SHARPNESS) ** 2
    band = np.exp(-((x - across) ** 2 + (y - down) ** 2) / spread)
    # Less the part that would respond to plain brightness.
    gains: Array = band - np.exp(-(x**2 + y**2 + frequency**2) / spread)
    return gains.astype(np.float32)


def in_space() -> Array:
    """(levels, orientations, 128, 128) complex kernels, centred."""
    return np.fft.fftshift(np.fft.ifft2(np.fft.ifftshift(in_frequency(), (2, 3))), (2, 3))
