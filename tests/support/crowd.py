"""Galleries of many tiny made-up faces, with cheap encoders, for testing storage itself."""

import hashlib
import subprocess
import sys
from pathlib import Path

import numpy as np

from analyst_app.evidence.picture import Origin
from analyst_app.faces.face import Face, Landmarks
from analyst_app.recognition.protocols import Encoder
from analyst_app.storage.gallery import Marked

EYES = Landmarks((6.0, 7.0), (13.0, 7.0))


def speck(number, side=20):
    """A face of noise, so that its bytes and its templates are found nowhere else."""
    pixels = np.random.default_rng(number).integers(0, 256, (side, side, 3), np.uint8)
    return Face(pixels, EYES)


def origin_of(number):
    sha256 = hashlib.sha256(str(number).encode()).hexdigest()
    return Origin(Path(f"/photos/file-{number:07}-of-many.png"), sha256)


def name_of(number):
    return f"Name-{number:07}-Surname"


def encoder(name="plain", fingerprint="1", width=24, seen=None):
    """Templates are pixels plus a constant of the fingerprint. `seen` collects the faces."""

    def encode(faces):
        if seen is not None:
            seen.extend(faces)
        shift = sum(fingerprint.encode()) / 7
        return np.stack([np.resize(face.pixels, width) + shift for face in faces], dtype=np.float32)

    return Encoder(name, fingerprint, encode)


def add(gallery, numbers, encoders=(), face=speck):
    """One person with one photo for each number, in one transaction."""
    marks = [Marked.of(face(number), EYES, "list") for number in numbers]
    Marked.encode(marks, encoders)
    with gallery.edit() as editor:
        for number, marked in zip(numbers, marks, strict=True):
            details = {"reference": f"Ref/{number:07}/X"}
            editor.add_photo(name_of(number), details, origin_of(number), marked)
    return gallery


def assert_true_templates(gallery, *encoders):
    """Every row holds its own crop's template, and every vacant row is zero."""
    snapshot = gallery.snapshot(encoders)
    occupied = np.flatnonzero(snapshot.people >= 0)
    assert len(occupied) == gallery.state().faces
    for each in encoders if len(occupied) else ():
        templates = snapshot.templates(each)
        np.testing.assert_array_equal(templates[occupied], each.encode(snapshot.faces(occupied)))
        assert not templates[snapshot.people < 0].any()


def bytes_under(folder):
    """Read by another process: closing a database's file here would drop this one's locks."""
    script = "import pathlib, sys\nfor p in pathlib.Path(sys.argv[1]).rglob('*'):\n"
    script += "    p.is_file() and sys.stdout.buffer.write(p.name.encode() + p.read_bytes())"
    return subprocess.check_output([sys.executable, "-S", "-c", script, folder])
