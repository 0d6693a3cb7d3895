"""The quick accuracy floors. The rest are in tests/benchmarks/accuracy.py."""

from dataclasses import replace

import numpy as np
import pytest

from analyst_app.evidence.lists.sources import read_source
from analyst_app.workflows import network_setup
from analyst_app.workflows.training.labelled import load_faces
from analyst_app.workflows.validation.evaluation import evaluate
from analyst_app.workflows.validation.trial import Sources, Trial


@pytest.mark.parametrize(
    ("gallery", "probes", "floor"),
    [
        ("yale_gallery", "yale_expression", 0.98),
        ("yale_gallery", "yale_lighting", 0.95),
        ("orl_gallery", "orl_probes", 0.94),
        pytest.param("london_gallery", "london_turned", 0.45, marks=pytest.mark.accuracy),
    ],
)
def test_fused_meets_its_floor_and_its_best_member(faces, gallery, probes, floor):
    trial = Trial.load(Sources(faces / f"{gallery}.csv", faces / f"{probes}.csv"))
    trial = replace(trial, probes=trial.probes[:: 1 + len(trial.probes) // 150])
    outcomes = evaluate(trial, ["fused", "gabor-subspace", "gabor"]).outcomes
    rates = {name: np.mean(each.ranks == 1) for name, each in outcomes.items()}
    assert rates["fused"] >= floor
    assert rates["fused"] >= max(rates.values()) - 2 / len(trial.probes)


def quick_trial(faces, probes, strangers, count=96):
    """Every eighth probe, and as many strangers, against 256 people."""
    listed = {name: read_source(faces / f"{name}.csv") for name in (probes, strangers)}
    some = (load_faces(each[:: len(each) // count][:count]) for each in listed.values())
    lists = (faces / f"{name}.csv" for name in ("lfw_gallery_256", probes))
    sources = Sources(*lists, strangers=faces / f"{strangers}.csv")
    gallery = load_faces(read_source(sources.gallery))
    return Trial(sources, gallery, next(some), strangers=next(some))


@pytest.mark.accuracy
@pytest.mark.parametrize(
    ("with_network", "probes", "strangers", "rank_one", "true_leads"),
    [
        (True, "lfw_probes", "lfw_strangers", 0.98, 0.85),
        (True, "cctv_probes", "cctv_strangers", 0.66, 0.28),
        (False, "lfw_probes", "lfw_strangers", 0.58, 0.06),
    ],
)
def test_people_are_found_and_strangers_seldom_stand_out(
    faces, networks, with_network, probes, strangers, rank_one, true_leads
):
    if with_network:
        network_setup.add(networks / "mobilefacenet.onnx", "imagenet")
    found = evaluate(quick_trial(faces, probes, strangers), ["fused"])
    assert np.mean(found.outcomes["fused"].ranks == 1) >= rank_one
    assert found.leads.tpir >= true_leads
    assert found.leads.fpir <= 2 / 96
