"""High dynamic range (PQ and HLG, of ITU-R BT.2100) as an ordinary screen should show it."""

from functools import cache

import cv2
import numpy as np

from analyst_app.base.arrays import Array, Pixels

PQ, HLG = 16, 18
"""Transfer characteristics, as ITU-T H.273 numbers them."""
BT2020 = 9
"""Colour primaries, likewise."""

_WHITE = 203
"""The cd/m² of a white shirt or page: reference white."""
_KNEE = 0.75
"""Light up to this share of white is kept as it is. All that is brighter shares the rest."""
_GAMMA = 2.4
_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
_LUMINANCE = np.array([[0.2627, 0.6780, 0.0593]])
_STEPS = 8192
"""Of the table from light to levels, for each multiple of white."""


def tone_map(samples: Array, transfer: int, primaries: int) -> Pixels:
    """From 16-bit RGB. The curve is fixed, so a face does not change with the rest of the scene."""
    light = _light(transfer)[samples]
    if transfer == HLG:  # Scene light to display light, on a screen of 1,000 cd/m².
        light *= (1000 / _WHITE * cv2.transform(light, _LUMINANCE) ** 0.2)[..., None]
    if primaries == BT2020:
        light = cv2.transform(light, _TO_BT709)
    pixels: Pixels = _levels()[(light * _STEPS + 0.5).clip(0, 65535).astype(np.uint16)]
    return pixels


@cache
def _light(transfer: int) -> Array:
    signal = np.linspace(0, 1, 65536)
    if transfer == PQ:
        power = signal ** (1 / 78.84375)
        ratio = (power - 0.8359375).clip(min=0) / (18.8515625 - 18.6875 * power)
        light = ratio ** (1 / 0.1593017578125) * 10_000 / _WHITE
    else:
        upper = (np.exp((signal - 0.55991073) / 0.17883277) + 0.28466892) / 12
        light = np.where(signal <= 0.5, signal**2 / 3, upper)
    return np.asarray(light, np.float32)


@cache
def _levels() -> Array:
    light = np.arange(65536) / _STEPS
    excess = (light - _KNEE).clip(min=0)
    light = light - excess + excess / (1 + excess / (1 - _KNEE))
    return np.asarray(np.rint(255 * light ** (1 / _GAMMA)), np.uint8)
