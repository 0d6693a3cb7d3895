"""A small disk of footage with real faces, and the networks that triage needs for it."""

import zipfile

import cv2

from analyst_app.evidence.reading import read_picture
from analyst_app.workflows import network_setup
from tests.support.footage import scene, write_video
from tests.support.onnx_files import install_untried
from tests.support.stills import encoded

PEOPLE = ("001", "004", "011")
_SIDE = 160


def install_networks(networks):
    network_setup.add(networks / "face_detection_yunet_2023mar.onnx")
    install_untried("test.onnx", (networks / "mobilefacenet.onnx").read_bytes(), "imagenet")


def head(faces, person, smiling=False):
    pixels = read_picture(faces / "london" / f"{person}_{'08' if smiling else '03'}.jpg").pixels
    return cv2.resize(pixels, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)


def still(*heads):
    return encoded(scene(*((each, _SIDE * at, 16) for at, each in enumerate(heads))), "PNG")


def walk(path, *visits):
    """Each head in turn crosses the picture for a second, with an empty second between."""
    frames = []
    for each in visits:
        frames += [scene((each, 4 * step, 16)) for step in range(10)] + [scene()] * 20
    return write_video(path, frames, rate=10)


def disk(folder, faces):
    """The first person is on the door camera and in the lobby, beside the second."""
    first, second, third = PEOPLE
    for name in ("door", "lobby"):
        (folder / name).mkdir(parents=True)
    walk(folder / "door" / "clip.mp4", head(faces, first, smiling=True))
    (folder / "lobby" / "pair.png").write_bytes(still(head(faces, first), head(faces, second)))
    (folder / "lobby" / "notes.txt").write_text("Seized at noon")
    clip = walk(folder.with_name("packed.mp4"), head(faces, third))
    with zipfile.ZipFile(folder / "phone.zip", "w") as archive:
        archive.writestr("selfie.png", still(head(faces, second, smiling=True)))
        archive.write(clip, "yard/packed.mp4")
    return folder
