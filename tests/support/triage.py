"""Footage whose people are known, and the judging of what `triage --json` makes of it."""

import csv
from collections import Counter, defaultdict
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from analyst_app.evidence.lists.sources import read_source
from tests.conftest import SHARED
from tests.support.footage import scene, write_video

DOORWAY = SHARED / "faces" / "real" / "doorway.mp4"
_CLIP_FRAMES = 30


@dataclass(frozen=True)
class Outcome:
    people: int
    """Those who are the most of some group."""
    groups: int
    mixed: int
    in_own_group: float
    sightings: int

    def __str__(self):
        return (
            f"{self.people} people in {self.groups} groups ({self.groups / self.people:.2f} each), "
            f"{self.mixed} mixed; {self.in_own_group:.1%} of {self.sightings:,} sightings in "
            "their own person's group"
        )


def judged(unknowns, boxes):
    """`boxes` has (person, x, y, width, height) lists by (file name, frame)."""
    groups = [Counter(filter(None, (_person(s, boxes) for s in u["sightings"]))) for u in unknowns]
    groups = [group for group in groups if group]
    owners = [group.most_common(1)[0] for group in groups]
    total = sum(group.total() for group in groups)
    mixed, own = sum(len(group) > 1 for group in groups), sum(count for _, count in owners)
    return Outcome(len(dict(owners)), len(groups), mixed, own / total, total)


def _person(sighting, boxes):
    x, y = np.mean([sighting["right_eye"], sighting["left_eye"]], 0)
    around = [
        (np.hypot(x - left - width / 2, y - top - 0.4 * height), person)
        for person, left, top, width, height in boxes[
            Path(sighting["path"]).name, sighting["frame"]
        ]
        if 0 <= x - left <= width and 0 <= y - top <= height
    ]
    return min(around)[1] if around else None


def doorway_boxes():
    boxes = defaultdict(list)
    with DOORWAY.with_name("doorway_boxes.csv").open() as file:
        for frame, person, *box in list(csv.reader(file))[1:]:
            boxes[DOORWAY.name, int(frame)].append((person, *map(float, box)))
    return boxes


def dimmed(pixels, black, rng):
    """Night with a `black` of 0, and haze with a high one."""
    noise = rng.normal(0, 1.5, (*pixels.shape[:2], 1))
    return (0.12 * pixels + black + noise).round().clip(0, 255).astype(np.uint8)


def mixed_folder(folder, seed):
    """Ten LFW people, each in three stills and in one of three clips. Gives their boxes.

    Every appearance is another photo, with 16 to 32 pixels between the eyes. In a clip, people
    walk in two rows, and a cut puts the next ones where the last ones were.
    """
    rng, photos, boxes = np.random.default_rng(seed), defaultdict(list), defaultdict(list)
    for name in ("lfw_gallery_256", "lfw_probes"):
        for entry in read_source(SHARED / "faces" / f"{name}.csv"):
            photos[entry.subject].append(entry)
    people = rng.choice([name for name in photos if len(photos[name]) > 3], 10, replace=False)
    heads = {person: [_head(entry, rng) for entry in photos[person][:4]] for person in people}
    folder.mkdir(parents=True, exist_ok=True)

    def shot(name, frame, placed, size):
        for person, (_, (x, y), eyes), left, top in placed:
            box = left + x - eyes / 2, top + y - eyes / 2, eyes, eyes
            boxes[name, frame].append((person, *box))
        pixels = scene(*((head[0], x, y) for _, head, x, y in placed), size=size)
        return (pixels + rng.normal(0, 2, (*size[::-1], 1))).clip(0, 255).astype(np.uint8)

    for number in range(30):
        name, person = f"still{number:02}.jpg", people[number % 10]
        pixels = shot(name, None, [(person, heads[person][number // 10], 60, 20)], (320, 240))
        cv2.imwrite(str(folder / name), pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 85])
    for number, cast in enumerate(np.array_split(people, 3)):
        name = f"clip{number}.mp4"
        rows = (
            [
                (person, heads[person][3], 10 + 4 * frame, 10 + 230 * row)
                for row, person in enumerate(cast[frame // _CLIP_FRAMES :: 2])
            ]
            for frame in range(2 * _CLIP_FRAMES)
        )
        frames = (shot(name, frame, placed, (480, 480)) for frame, placed in enumerate(rows))
        write_video(folder / name, frames, crf="23")
    return boxes


def _head(entry, rng):
    """The shrunken photo, the point between its eyes, and their distance."""
    eyes = rng.uniform(16, 32)
    zoom = eyes / entry.landmarks.eye_distance
    pixels = cv2.resize(entry.read().pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return pixels[:220], zoom * np.array(entry.landmarks.eye_centre), eyes
