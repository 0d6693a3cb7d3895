"""Enrolment, PCA and scoring, beside `face_recognition` and OpenCV."""

import json
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np

from analyst_app.base.arrays import best_first
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.listed_photo import ListedPhoto
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.recognition.subspaces import principal_components
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.templates import default_encoders, update_templates
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import (
    STAND_IN,
    TEST_NETWORK,
    command_cost,
    compare,
    home,
    loaded,
    timed,
)
from tests.conftest import SHARED


def face_recognition(options, *arguments):
    script = Path(__file__).with_name("face_recognition_peer.py")
    return json.loads(subprocess.check_output([options.peer_python, script, *arguments]))


def _portraits(folder, count):
    """LFW photos with no points. The reference folder has 4,455, so the rest are mirror images."""
    paths = sorted((SHARED / "faces" / "lfw").glob("*.jpg"))[:count]
    for path in paths[: count - len(paths)]:
        paths.append(folder / path.name)
        cv2.imwrite(str(paths[-1]), cv2.flip(cv2.imread(str(path)), 1))
    return [ListedPhoto(path, path.stem.rpartition("_")[0]) for path in paths]


def _enrolment_seconds(gallery, source):
    """For the whole command with its start-up, and then for what the window would calibrate."""
    shutil.rmtree(gallery, ignore_errors=True)
    seconds, _ = command_cost("enroll", gallery, source)
    with Gallery.open(gallery) as opened:
        return seconds, timed(lambda: update_templates(opened)) / 1000


def enroll(options):
    source, entries = options.folder / "no-eyes.csv", _portraits(options.folder, options.photos)
    write_face_list(source, entries)
    theirs = face_recognition(options, "enroll", *(entry.path for entry in entries))
    for network, target in (
        (TEST_NETWORK, "target 2x"),
        (STAND_IN, "target 1.5x"),
        (None, "no target"),
    ):
        with home(options.folder, bool(network), network):
            command, calibration = _enrolment_seconds(options.folder / "enrolled", source)
        using = f"YuNet and the {network}" if network else "the cascades and no network"
        work = f"enroll {len(entries):,} with {using}, counting {calibration:.1f} s of calibration"
        compare(work, command + calibration, theirs, target, "s")


def pca(options):
    crops = [aligned(each.face) for each in loaded("lfw_gallery_1000")]
    ours = timed(lambda: principal_components(np.stack([normalise(crop) for crop in crops])), 3)
    theirs = timed(lambda: cv2.face.EigenFaceRecognizer.create().train(crops, np.arange(1000)))
    compare("PCA of 1,000 faces, every eigenface kept", ours, theirs, "target 30x")


def scoring(options):
    """The stored embeddings of 100,000 faces, as a search reads them, to the best 20."""
    with (
        home(options.folder, True),
        Gallery.open(large_gallery(options.folder, 100_000)) as gallery,
    ):
        encoder = next(each for each in default_encoders(gallery) if each.name == "embedding")
        snapshot = gallery.snapshot([encoder])
        in_memory = np.array(snapshot.templates(encoder))
        probe = in_memory[7]
        ours = timed(lambda: best_first(snapshot.templates(encoder) @ probe, 20), 99)
        bare = timed(lambda: in_memory @ probe, 99)
    compare("scoring 100,000 embeddings", ours, face_recognition(options, "score"), "target 10x")
    print(f"{ours / bare:.2f} times a bare matrix-vector product of {bare:.1f} ms (target 1.5)")
