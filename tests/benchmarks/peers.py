"""Enrolment, PCA and scoring, beside `face_recognition` and OpenCV."""

import json
import shutil
import subprocess
from pathlib import Path

import cv2
import numpy as np

from analyst_app.base.arrays import best_first
from analyst_app.evidence.lists.face_list import write_face_list
from analyst_app.evidence.lists.sources import read_source
from analyst_app.faces.alignment import aligned, normalise
from analyst_app.recognition.subspaces import principal_components
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.gallery.templates import default_encoders, update_templates
from tests.benchmarks.large import large_gallery
from tests.benchmarks.measuring import command_cost, compare, home, listed, loaded, timed


def _face_recognition(options, *arguments):
    script = Path(__file__).with_name("face_recognition_peer.py")
    return json.loads(subprocess.check_output([options.peer_python, script, *arguments]))


def enroll(options):
    """The whole command, start-up included, on 1,000 LFW photos with no points."""
    source, gallery = options.folder / "no-eyes.csv", options.folder / "enrolled"
    entries = read_source(listed("lfw_gallery_1000"))
    write_face_list(source, [type(entry)(entry.path, entry.subject) for entry in entries])
    theirs = _face_recognition(options, "enroll", *(entry.path for entry in entries))
    for networks in (True, False):
        shutil.rmtree(gallery, ignore_errors=True)
        with home(options.folder, networks):
            ours, _ = command_cost("enroll", gallery, source)
            using = "YuNet and the network" if networks else "the cascade and no network"
            compare(f"enroll with {using}", ours, theirs, "target 2x", "s")
            if networks:
                with Gallery.open(gallery) as opened:
                    once = timed(lambda opened=opened: update_templates(opened)) / 1000
                compare("and the calibration for bad footage", ours + once, theirs, "once", "s")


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
    compare("scoring 100,000 embeddings", ours, _face_recognition(options, "score"), "target 10x")
    print(f"{ours / bare:.2f} times a bare matrix-vector product of {bare:.1f} ms (target 1.5)")
