"""The quick accuracy floors. The rest are in tests/benchmarks/accuracy.py."""

import numpy as np
import pytest

from analyst_app.workflows.validation.evaluation import evaluate
from analyst_app.workflows.validation.trial import Sources, Trial


@pytest.mark.parametrize(
    ("gallery", "probes", "floor"),
    [
        ("yale_gallery", "yale_expression", 0.98),
        ("yale_gallery", "yale_lighting", 0.95),
        ("orl_gallery", "orl_probes", 0.94),
        ("london_gallery", "london_turned", 0.45),
    ],
)
def test_fused_meets_its_floor_and_its_best_member(faces, gallery, probes, floor):
    trial = Trial.load(Sources(faces / f"{gallery}.csv", faces / f"{probes}.csv"))
    outcomes = evaluate(trial, ["fused", "gabor-subspace", "gabor"]).outcomes
    rates = {name: np.mean(each.ranks == 1) for name, each in outcomes.items()}
    assert rates["fused"] >= floor
    assert rates["fused"] >= max(rates.values()) - max(0.01, 1 / len(trial.probes))
