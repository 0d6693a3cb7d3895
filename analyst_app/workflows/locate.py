"""Propose faces, eyes and mouths, for an analyst to confirm or correct."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from analyst_app.errors import Refusal
from analyst_app.progress import Progress, silent
from analyst_app.recognition.arrays import Pixels
from analyst_app.recognition.face import Face, Landmarks
from analyst_app.recognition.locating.cascade import Cascade
from analyst_app.recognition.locating.detection import Detector
from analyst_app.storage.networks import installed_yunet

NO_FACE = "No face was found."
_FACE_WIDTH = 2.2
"""In eye distances."""
_BYSTANDER = 0.7
"""A face off the centre that is smaller than this share of the central one is in the background."""
_CASCADE = Cascade()


@dataclass(frozen=True)
class Proposal:
    landmarks: Landmarks
    placed_by: str
    """The detector: "yunet" or "cascade"."""
    doubt: str | None
    """Why a person should check these points before they are used."""
    confidence: float


@dataclass(frozen=True)
class Locator:
    """Safe from several threads."""

    detector: Detector

    @classmethod
    def load(cls) -> "Locator":
        """With YuNet if it is installed, else with OpenCV's cascade."""
        return cls(installed_yunet() or _CASCADE)

    def find(
        self, pixels: Pixels, progress: Progress = silent, smallest: float = 0
    ) -> list[Proposal]:
        """The faces in an RGB picture, left to right. Skipping narrow ones saves time."""
        height, width = pixels.shape[:2]
        proposals = []
        for found in self.detector.detect(pixels, smallest, progress):
            try:
                found.landmarks.check(width, height)
            except Refusal:
                continue
            proposals.append(Proposal(found.landmarks, self.detector.name, None, found.confidence))
        return sorted(proposals, key=lambda proposal: proposal.landmarks.eye_centre)

    def find_subject(self, pixels: Pixels) -> tuple[Proposal | None, str | None]:
        """The person whom a gallery photo shows: the best proposal, and why it needs review.

        Only a proposal that comes with no reason may be enrolled unseen.
        """
        height, width = pixels.shape[:2]
        smallest = min(height, width) / 5
        faces = self.find(pixels, smallest=smallest)
        if not any(_BYSTANDER * _FACE_WIDTH * face.landmarks.size >= smallest for face in faces):
            faces = self.find(pixels)
        if not faces:
            return None, NO_FACE
        centre = (width / 2, height / 2)
        subject = min(faces, key=lambda face: math.dist(face.landmarks.eye_centre, centre))
        rivals = [face.landmarks.size for face in faces if face is not subject]
        if max(rivals, default=0) > _BYSTANDER * subject.landmarks.size:
            return subject, f"{len(faces)} faces were found."
        return subject, subject.doubt


def chosen_face(proposals: Sequence[Proposal], number: int | None, name: str) -> Proposal:
    """A probe's only face, or the one that the analyst numbered, from 1 at the left."""
    if not proposals:
        raise Refusal(f"{name}: no face was found. If there is one, give its eyes with --eyes.")
    count = f"{len(proposals)} faces were" if len(proposals) > 1 else "1 face was"
    if number is None and len(proposals) > 1:
        raise Refusal(
            f"{name}: {count} found. Choose one with --face, counting from 1 at the left, "
            "or give its eyes with --eyes."
        )
    if number is not None and not 1 <= number <= len(proposals):
        raise Refusal(f"{name}: there is no face {number}; {count} found.")
    return proposals[(number or 1) - 1]


def cut_face(pixels: Pixels, landmarks: Landmarks) -> Face:
    """`Face.cut`, with a proposed mouth when none is given."""
    return Face.cut(pixels, landmarks)
