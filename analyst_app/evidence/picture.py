"""A picture, where it came from, and the adjustments that an analyst may view it through."""

import dataclasses
import math
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from analyst_app.base.arrays import Pixels
from analyst_app.base.errors import Refusal
from analyst_app.faces.face import Disc, Landmarks, Point

Field = Literal["top", "bottom"]
"""One half of an interlaced frame: its even or its odd lines."""

FieldChoice = Field | Literal["auto"] | None
"""None is the whole frame. "auto" is the top field of an interlaced frame, and else the whole."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom, of which the last two are just outside."""

StillKey = tuple[str | None, int, int | None]

REVISION = 2
"""Of the rules that turn a file into pixels. The earlier ones are kept, for what they recorded."""

_FACE_REACH = 1.25
"""From the middle of the eyes and mouth to the edge of a face, in `Landmarks.size`."""
_TURNS = (cv2.ROTATE_90_CLOCKWISE, cv2.ROTATE_180, cv2.ROTATE_90_COUNTERCLOCKWISE)


class DamagedFrame(Refusal):
    """One frame of a video cannot be decoded; the others may be fine."""


def turn(pixels: Pixels, quarter_turns: int) -> Pixels:
    """The picture turned clockwise."""
    quarter_turns %= 4
    return cv2.rotate(pixels, _TURNS[quarter_turns - 1]) if quarter_turns else pixels


def clock(seconds: float) -> str:
    """A time in a video, as 0:01:23.040."""
    minutes, milliseconds = divmod(round(seconds * 1000), 60_000)
    return f"{minutes // 60}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"


def still_key(member: str | None, page: int | None, record: int | None) -> StillKey:
    """Tells apart the still pictures of one file. With no page, the first is meant."""
    return member, page or 1, record


def aspect_in_words(aspect: float) -> str:
    ratio = Fraction(aspect).limit_denominator(16)
    exact = math.isclose(ratio, aspect) and ratio.numerator <= 16
    return f"{ratio.numerator}:{ratio.denominator}" if exact else f"{aspect:.3g}:1"


def parse_aspect(text: str) -> float:
    """Width over height, from 16:9 or 1.78."""
    width, _, height = text.replace(",", ".").replace("/", ":").partition(":")
    with suppress(ValueError, ZeroDivisionError):
        if 0 < (aspect := float(width) / float(height or 1)) < math.inf:
            return aspect
    raise Refusal(f"“{text}” is not an aspect. Write width:height, such as 16:9.")


@dataclass(frozen=True)
class Damage:
    """What is wrong with a photo that could still be read."""

    cause: str
    """A clause, such as "its end marker is missing"."""
    lost: Box | None = None
    """The part of the upright picture that is drawn as lost."""

    @property
    def sentence(self) -> str:
        return f"The file is damaged: {self.cause}."

    def reaches(self, landmarks: Landmarks) -> bool:
        if self.lost is None:
            return False
        middle = np.mean([landmarks.eye_centre, landmarks.mouth_or_typical], axis=0)
        nearest = middle.clip(self.lost[:2], self.lost[2:])
        return math.dist(middle, nearest) < _FACE_REACH * landmarks.size


@dataclass(frozen=True)
class Origin:
    """Which file a picture came from, and where in it: enough to get the same pixels again."""

    path: Path | None
    """None for a pasted picture."""
    sha256: str
    """Of the whole file."""
    frame: int | None = None
    """Counted from 0."""
    seconds: float | None = None
    field: Field | None = None
    aspect: float | None = None
    """Width over height: as set or assumed for a video, or what a NIST record states."""
    record: int | None = None
    """Which face image of a NIST file, counted from 1."""
    member: str | None = None
    """The path in a zip, through any zips within it."""
    page: int | None = None
    """Of a PDF, or of a TIFF that has several, counted from 1."""
    stream: int | None = None
    """Which camera of a video that has several, counted from 1. None is the first."""
    damage: Damage | None = None
    recorded_at: str | None = None
    """The recorder's or camera's own clock, which may be wrong, as ISO 8601 with no zone."""
    aspect_assumed: bool = False
    """`aspect` is the usual one for the frame's size, since the file states none."""
    revision: int = 1
    """The earliest `REVISION` that gives these pixels."""
    copy_of: str | None = dataclasses.field(default=None, compare=False)
    """The original's name, when `path` is a case's copy. It is not stored."""

    @property
    def is_plain_photo(self) -> bool:
        """Whether simply decoding the file gives the picture."""
        place = (self.frame, self.record, self.member, self.page, self.damage)
        return self.revision == 1 and all(part is None for part in place)

    @property
    def still_key(self) -> StillKey:
        return still_key(self.member, self.page, self.record)

    @property
    def own_clock(self) -> str:
        """`recorded_at` as people write it; empty if there is none."""
        return (self.recorded_at or "").replace("T", " ")

    @property
    def name(self) -> str:
        return self.copy_of or (self.path.name if self.path else "Pasted picture")

    @property
    def place(self) -> str:
        """Where in the file, in words; empty for a photo."""
        how = "assumed to be" if self.aspect_assumed else "set to"
        parts = (
            self.member,
            self.page and f"page {self.page}",
            self.stream and f"camera {self.stream}",
            self.frame is not None and f"frame {self.frame}",
            self.seconds is not None and clock(self.seconds),
            self.field and f"{self.field} field",
            self.aspect and f"aspect {how} {aspect_in_words(self.aspect)}",
            self.record and f"face image {self.record}",
        )
        return ", ".join(part for part in parts if isinstance(part, str))

    @property
    def label(self) -> str:
        return f"{self.name}, {self.place}" if self.place else self.name


@dataclass(frozen=True, eq=False)
class Picture:
    """Upright RGB pixels, as a viewer would show them."""

    pixels: Pixels
    origin: Origin
    content: bytes | None = None
    """The file's bytes when there is no file, so that a case can keep them."""
    first_of_several: bool = False
    """Of an animation or a burst, whose other pictures are not read."""

    @property
    def size(self) -> tuple[int, int]:
        """(width, height)."""
        return self.pixels.shape[1], self.pixels.shape[0]

    def is_lost(self, landmarks: Landmarks) -> bool:
        """Whether a face reaches into a part that the file has lost."""
        return self.origin.damage is not None and self.origin.damage.reaches(landmarks)

    def refuse_lost(self, landmarks: Landmarks) -> None:
        if self.is_lost(landmarks):
            raise Refusal(
                f"{self.origin.label}: the face reaches into the part of the picture that is "
                "lost, so it cannot be used."
            )


@dataclass(frozen=True)
class Adjustments:
    """How a probe is shown and searched. The original is never changed."""

    brightness: float = 0.0
    """Added, as a share of full white: -1 to 1."""
    contrast: float = 1.0
    """A factor about mid grey."""
    gamma: float = 1.0
    """Above 1 lifts the shadows."""
    quarter_turns: int = 0
    """Clockwise."""

    def apply(self, pixels: Pixels) -> Pixels:
        if (self.brightness, self.contrast, self.gamma) != (0, 1, 1):
            # Gamma comes first, so that it lifts shadows before contrast can clip them.
            levels = np.linspace(0, 1, 256) ** (1 / self.gamma)
            levels = (levels - 0.5) * self.contrast + 0.5 + self.brightness
            pixels = cv2.LUT(pixels, np.rint(255 * levels.clip(0, 1)).astype(np.uint8))
        return turn(pixels, self.quarter_turns)

    def to_adjusted(self, landmarks: Landmarks, size: tuple[int, int]) -> Landmarks:
        """Points of the original, whose (width, height) is `size`, in the turned picture."""
        return _turn_landmarks(landmarks, size, self.quarter_turns)

    def to_original(self, landmarks: Landmarks, size: tuple[int, int]) -> Landmarks:
        """The reverse of `to_adjusted`; `size` is still the original's."""
        turned_size = size[::-1] if self.quarter_turns % 2 else size
        return _turn_landmarks(landmarks, turned_size, -self.quarter_turns)

    def turned_discs(self, discs: tuple[Disc, ...], size: tuple[int, int]) -> tuple[Disc, ...]:
        """As `to_adjusted`, for what was painted out."""
        return tuple((*_turn_point((x, y), size, self.quarter_turns), r) for x, y, r in discs)

    @property
    def label(self) -> str:
        """What was changed, in words; empty when nothing was."""
        parts = (
            self.brightness != 0 and f"brightness {self.brightness:+.0%}",
            self.contrast != 1 and f"contrast ×{self.contrast:.2f}",
            self.gamma != 1 and f"gamma {self.gamma:.2f}",
            self.quarter_turns % 4 and f"turned {self.quarter_turns % 4 * 90}° clockwise",
        )
        return ", ".join(part for part in parts if isinstance(part, str))


@dataclass(frozen=True)
class Viewing:
    """How the analyst sees a video, and so a scan: a sideways camera turned, a dark one lifted."""

    field: FieldChoice = "auto"
    aspect: float | None = None
    adjustments: Adjustments = Adjustments()


def _turn_point(point: Point, size: tuple[int, int], quarter_turns: int) -> Point:
    (x, y), right, bottom = point, size[0] - 1, size[1] - 1
    return ((x, y), (bottom - y, x), (right - x, bottom - y), (y, right - x))[quarter_turns % 4]


def _turn_landmarks(landmarks: Landmarks, size: tuple[int, int], quarter_turns: int) -> Landmarks:
    def move(point: Point) -> Point:
        return _turn_point(point, size, quarter_turns)

    mouth = landmarks.mouth and move(landmarks.mouth)
    return Landmarks(move(landmarks.right_eye), move(landmarks.left_eye), mouth)
