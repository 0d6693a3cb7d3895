"""What a search ran on, as a result carries it and a case stores it."""

from dataclasses import dataclass
from functools import cache
from platform import machine, system

import cv2


@dataclass(frozen=True)
class Provenance:
    """All that decides a search besides its query."""

    software: str
    model_sha256: str
    network: str | None
    network_fingerprint: str | None
    gallery: str
    gallery_digest: str
    gallery_people: int
    gallery_faces: int
    platform: str | None = None
    """As `this_platform` gave it. Release 0.1.0 did not record it."""


@cache
def this_platform() -> str:
    """OpenCV rounds a pixel by the processor's instructions, and a poor probe's scores follow."""
    usable = [each.strip("*") for each in cv2.getCPUFeaturesLine().split() if "?" not in each]
    return " ".join([system(), machine(), *usable[-1:]]) + f", OpenCV {cv2.__version__}"
