"""Drawn faces with known points: alike for one person, different between people."""

import cv2
import numpy as np
from PIL import Image

from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.faces.alignment import similarity, warp
from analyst_app.faces.face import Face, Landmarks
from analyst_app.storage.gallery import Gallery, Marked

SIZE = (240, 300)
_EYES = ((90.0, 130.0), (150.0, 130.0))


def subject(person):
    return f"person-{person:03}"


def draw(person, photo=0, size=SIZE):
    """(RGB pixels, landmarks). Each photo has its own tilt, scale, place, light and noise."""
    head, mouth = _head(person)
    random = np.random.default_rng([person, photo, 1])
    scale = min(size[0] / SIZE[0], size[1] / SIZE[1])
    centre = complex(size[0] / 2, size[1] * 0.43) + scale * complex(*random.uniform(-6, 6, 2))
    half = 30 * scale * random.uniform(0.92, 1.08) * np.exp(1j * random.uniform(-0.1, 0.1))
    matrix = similarity(_EYES, [(eye.real, eye.imag) for eye in (centre - half, centre + half)])
    light = random.uniform(0.85, 1.1) + random.uniform(-0.1, 0.1) * np.linspace(-1, 1, size[0])
    pixels = warp(head, matrix, size) * light[:, None].astype(np.float32)
    pixels += 2 * random.standard_normal((*size[::-1], 1), np.float32)
    points = (tuple((matrix @ (*point, 1)).round(2).tolist()) for point in (*_EYES, mouth))
    return pixels.clip(0, 255).astype(np.uint8), Landmarks(*points)


def drawn_face(person, photo=0):
    return Face.cut(*draw(person, photo))


def save_photo(folder, person, photo=0, name=None, size=SIZE):
    """Write folder/<subject>/<photo>.png; returns its `ListedPhoto`, with path and landmarks."""
    pixels, landmarks = draw(person, photo, size)
    path = folder / subject(person) / f"{photo}.png"
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path, compress_level=1)
    return ListedPhoto(path, name or subject(person), landmarks)


def save_photos(folder, people, photos=(0,)):
    """`people` is a count or some person numbers."""
    people = range(people) if isinstance(people, int) else people
    return [save_photo(folder, person, photo) for person in people for photo in photos]


def save_list(path, people, photos=(0,)):
    """A face list, with its photos in a folder beside it."""
    write_face_list(path, save_photos(path.parent / "photos", people, photos))
    return path


def fill(gallery, entries):
    """Enrol without templates, which the first search makes."""
    with gallery.edit() as editor:
        for entry in entries:
            picture = entry.read()
            marked = Marked.of(Face.cut(picture.pixels, entry.landmarks), entry.landmarks, "list")
            editor.add_photo(entry.subject, entry.details, picture.origin, marked)
    return gallery


def build_gallery(folder, people=6, photos=(0,)):
    """An open gallery in folder/gallery, with its originals in folder/photos."""
    return fill(Gallery.create(folder / "gallery"), save_photos(folder / "photos", people, photos))


def _head(person):
    random = np.random.default_rng([person, 0])

    def between(low, high):
        return int(random.integers(low, high + 1))

    def oval(centre, axes, colour, angle=0, arc=(0, 360), thickness=-1):
        cv2.ellipse(head, centre, axes, angle, *arc, colour, thickness, cv2.LINE_AA)

    skin = np.array([230, 185, 155]) * random.uniform(0.6, 1.0)
    hair = (np.array([110, 80, 55]) * random.uniform(0.2, 1.1)).tolist()
    head = np.full((*SIZE[::-1], 3), between(150, 200), np.uint8)
    width, mouth = between(62, 76), (120, between(192, 202))
    oval((120, 320), (105, 70), [between(40, 110) for _ in range(3)])
    oval((120, 118), (width + between(4, 14), between(80, 96)), hair)
    oval((120, 148), (width, between(86, 98)), skin.tolist())
    oval((120, between(52, 66)), (width - 10, between(14, 28)), hair, between(-12, 12))
    eye, brow = (between(11, 16), between(5, 8)), (between(13, 20), between(2, 7))
    lift, slant, bold = between(12, 20), between(-12, 12), between(2, 6)
    for x, side in ((90, 1), (150, -1)):
        oval((x, 129), (eye[0] + 4, eye[1] + 5), (skin * 0.72).tolist())
        oval((x, 130), eye, (215, 215, 210))
        oval((x, 130), (6, 6), hair)
        oval((x, 130), (3, 3), (10, 10, 10))
        oval((x, 130 - lift), brow, hair, side * slant, (180, 360), bold)
    oval((120, between(160, 172)), (between(8, 16), 6), (skin * 0.6).tolist(), 0, (0, 180), 3)
    oval(mouth, (between(16, 28), between(4, 8)), (skin * (0.75, 0.45, 0.45)).tolist())
    # Blotches at two scales stand in for all else that tells faces apart.
    grains = (random.standard_normal((cells, cells), np.float32) for cells in (14, 40))
    texture = sum(cv2.resize(grain, SIZE, interpolation=cv2.INTER_CUBIC) for grain in grains)
    inside = cv2.ellipse(np.zeros(SIZE[::-1], np.uint8), (120, 148), (width, 90), 0, 0, 360, 1, -1)
    head = cv2.GaussianBlur(head, (0, 0), 0.8) * (1 + 0.055 * texture * inside)[..., None]
    return head.clip(0, 255).astype(np.uint8), mouth
