"""Templates and scores of drawn faces, held to the values in tests/fixtures/golden.json.

After a deliberate change, run this file with ANALYST_APP_RECORD=1. That refuses to record other
templates under a fingerprint that galleries already hold.
"""

import json
import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition import registry
from analyst_app.recognition.memory_gallery import MemoryGallery
from analyst_app.recognition.protocols import Settings
from analyst_app.recognition.ranking import Ranker
from analyst_app.workflows import network_setup
from analyst_app.workflows.loaded_models import load_models
from tests.support.drawn import drawn_face, subject

GOLDEN = Path(__file__).parents[1] / "fixtures" / "golden.json"
POOR = Camera(11, blur=0.6, noise=3, jpeg_quality=80)


def recorded(key, found):
    """What the fixture holds; when recording, `found` takes its place."""
    known = json.loads(GOLDEN.read_text())
    if os.environ.get("ANALYST_APP_RECORD") and not (key.startswith("template") and key in known):
        known[key] = np.round(np.asarray(found, float), 4).tolist()
        lines = (f"{json.dumps(name)}: {json.dumps(known[name])}" for name in sorted(known))
        GOLDEN.write_text("{\n" + ",\n".join(lines) + "\n}\n")
    assert key in known, f"Nothing is recorded for {key}."
    return known[key]


def test_no_template_changes_under_an_unchanged_fingerprint(networks):
    network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    faces = [drawn_face(0), drawn_face(1, 1)]
    for encoder in registry.encoders_for(load_models(), registry.all_names()):
        templates = encoder.encode(faces)
        directions = np.cos(np.outer(np.arange(templates.shape[1]), np.arange(1, 5)))
        found = templates @ directions / np.linalg.norm(templates, axis=1, keepdims=True)
        np.testing.assert_allclose(
            found,
            recorded(f"template {encoder.name}: {encoder.fingerprint}", found),
            atol=0.01,
            err_msg=f"The {encoder.name} templates have changed: raise their recipe's version.",
        )


@pytest.mark.parametrize("network", ["network", "no network"])
def test_every_method_scores_as_recorded(networks, network):
    if network == "network":
        network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    pairs = [(person, 0) for person in range(40)] + [(person, 2) for person in range(6)]
    gallery = MemoryGallery([drawn_face(*pair) for pair in pairs], [subject(p) for p, _ in pairs])
    models, face = load_models(), drawn_face(3, 1)
    frames = [POOR.film(face, np.random.default_rng(seed)) for seed in range(3)]
    for kind, views in {"photo": [face], "frame": frames[:1], "frames": frames}.items():
        # Processors round a stack's pixels differently, which the refiner would magnify.
        ranker = Ranker(replace(models, refiner=None) if kind == "frames" else models, gallery)
        every = kind == "photo" and network == "network"
        ranking = ranker.rank(views, registry.all_names() if every else ["fused"], Settings())
        for name, scores in ranking.scores.items():
            expected = recorded(f"score {name}, {kind}, {network}", scores[:6])
            np.testing.assert_allclose(scores[:6], expected, atol=0.01 * scores.std(), err_msg=name)
        found = ranking.by_chance
        chances = np.r_[np.log(found.non_mated.chance([2.5, 3, 3.5, 4])), found.evidence[0]]
        expected = recorded(f"chance, {kind}, {network}", chances)
        np.testing.assert_allclose(chances, expected, atol=0.03)
