"""Propose faces, eyes and mouths, for an analyst to confirm or correct."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import ChoiceNeeded, Refusal
from analyst_app.base.locations import resource
from analyst_app.base.progress import Progress, silent, tracked
from analyst_app.evidence.picture import turn
from analyst_app.faces.detection.cascade import Cascade
from analyst_app.faces.detection.detector import Detection, Detector, distinct
from analyst_app.faces.detection.dim_scenes import detect_in_any_light, gain_for
from analyst_app.faces.detection.refiner import Refiner
from analyst_app.faces.detection.subject import FACE_WIDTH, SMALLEST_RIVAL, subject_of
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.model_file import load_model
from analyst_app.storage.networks import installed_yunet

REFINER_COMPONENT = "points"
_DOUBTFUL_FIT, _UPRIGHT_FIT = 0.5, 0.72
_SURE_DETECTION = 0.8
_LEAST_EVIDENCE = 1.25
"""A weaker detection counts as a face only if its confidence and the refiner's fit sum to this."""
_CASCADE = Cascade()


@dataclass(frozen=True)
class Proposal:
    landmarks: Landmarks
    placed_by: str
    """The detector: `placers.YUNET` or `placers.CASCADE`."""
    doubt: str | None
    """Why a person should check these points before they are used."""
    confidence: float
    fit: float = 1.0
    """How well the points sit on a face, from about 0 to 1."""


@dataclass(frozen=True)
class Locator:
    """Safe from several threads."""

    detector: Detector
    refiner: Refiner

    @classmethod
    def load(cls) -> "Locator":
        """With YuNet if it is installed, else with OpenCV's cascade."""
        return cls(installed_yunet() or _CASCADE, shipped_refiner())

    def find(
        self, pixels: Pixels, progress: Progress = silent, smallest: float = 0
    ) -> list[Proposal]:
        """The faces in an RGB picture, left to right. Skipping narrow ones saves time."""
        gain = gain_for(pixels)
        detections = detect_in_any_light(self.detector, pixels, gain, smallest, progress)
        refined = (self.refined(pixels, d) for d in tracked(detections, "Placing eyes", progress))
        proposals = distinct(filter(None, refined))
        return sorted(proposals, key=lambda proposal: proposal.landmarks.eye_centre)

    def find_subject(self, pixels: Pixels) -> tuple[Proposal | None, str | None]:
        """The person whom a gallery photo shows: the best proposal, and why it needs review.

        Only a proposal that comes with no reason may be enrolled unseen.
        """
        height, width = pixels.shape[:2]
        smallest = min(height, width) / 5
        faces = self.find(pixels, smallest=smallest)
        # The quick look is enough if any face that it could have missed is no rival.
        largest = max((face.landmarks.size for face in faces), default=0)
        if (rival := SMALLEST_RIVAL * FACE_WIDTH * largest) < smallest:
            faces = self.find(pixels, smallest=rival / 2)  # With room, as sizes are still rough.
        if not faces:
            return None, "No face was found."
        subject, dominates = subject_of(faces, width, height)
        if not dominates:
            # One key accepts a proposal, so a bystander in the middle must not be offered.
            outdone = any(face.landmarks.size > subject.landmarks.size for face in faces)
            return None if outdone else subject, f"{len(faces)} faces were found."
        if subject.fit < _UPRIGHT_FIT and self._fits_better_turned(pixels, subject):
            return subject, "The photo seems to be sideways or upside down."
        return subject, subject.doubt

    def _fits_better_turned(self, pixels: Pixels, subject: Proposal) -> bool:
        """Detectors find a face that is not upright too, and take its mouth for eyes."""
        smallest = SMALLEST_RIVAL * FACE_WIDTH * subject.landmarks.size
        others = (self.find(turn(pixels, turns), smallest=smallest) for turns in (2, 1, 3))
        return any(other.fit > subject.fit for other in chain.from_iterable(others))

    def refined(self, pixels: Pixels, found: Detection) -> Proposal | None:
        """None for what is no face, or is a face whose eyes are outside the picture."""
        height, width = pixels.shape[:2]
        try:
            face = Face.cut(pixels, _mouth_inside(found.landmarks, width, height))
            points, fit = self.refiner.refine(face)
            if fit >= _DOUBTFUL_FIT:
                face = replace(face, landmarks=points)
            landmarks = _mouth_inside(face.photo_landmarks, width, height)
            landmarks.check(width, height)
        except Refusal:
            return None
        if found.confidence < _SURE_DETECTION and found.confidence + fit < _LEAST_EVIDENCE:
            return None
        doubt = "The eyes could not be placed with confidence." if fit < _DOUBTFUL_FIT else None
        return Proposal(landmarks, self.detector.name, doubt, found.confidence, fit)


def _mouth_inside(landmarks: Landmarks, width: int, height: int) -> Landmarks:
    """Without the mouth, if the picture ends before it."""
    x, y = landmarks.mouth_or_typical
    inside = 0 <= x <= width - 1 and 0 <= y <= height - 1
    return landmarks if inside else replace(landmarks, mouth=None)


def chosen_face(proposals: Sequence[Proposal], number: int | None, name: str) -> Proposal:
    """A probe's only face, or the one that the analyst numbered, from 1 at the left."""
    if not proposals:
        raise ChoiceNeeded(f"{name}: no face was found. If there is one, give its eyes.", "eyes")
    count = f"{len(proposals)} faces were" if len(proposals) > 1 else "1 face was"
    if number is None and len(proposals) > 1:
        message = (
            f"{name}: {count} found. Choose one, counting from 1 at the left, or give its eyes."
        )
        raise ChoiceNeeded(message, "face", "eyes")
    if number is not None and not 1 <= number <= len(proposals):
        raise Refusal(f"{name}: there is no face {number}; {count} found.")
    return proposals[(number or 1) - 1]


def cut_face(pixels: Pixels, landmarks: Landmarks) -> Face:
    """`Face.cut`, with a proposed mouth when none is given."""
    face = Face.cut(pixels, landmarks)
    if landmarks.mouth is not None:
        return face
    marked = replace(face.landmarks, mouth=shipped_refiner().mouth(face))
    mouth = marked.moved(face.scale, face.offset).mouth
    try:
        return Face.cut(pixels, replace(landmarks, mouth=mouth))
    except Refusal:  # The picture ends before the mouth.
        return face


@cache
def shipped_refiner() -> Refiner:
    return Refiner(load_model(resource("points.npz")).components[REFINER_COMPONENT])
