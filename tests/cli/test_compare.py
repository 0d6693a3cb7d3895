import json

from tests.support.sample import sample_entry


def compare(run, one, other, *options):
    eyes = (
        ("--eyes", ",".join(map(str, (*it.landmarks.right_eye, *it.landmarks.left_eye))))
        for it in (one, other)
    )
    return run("compare", one.path, other.path, *(word for it in eyes for word in it), *options)


def test_scores_need_no_gallery_and_a_missing_figure_has_its_reason(run):
    probe = sample_entry(3, 5)
    itself, same, other = (
        json.loads(compare(run, probe, known, "--json").stdout)
        for known in (probe, sample_entry(3, 0), sample_entry(4, 0))
    )
    assert "fused" not in same["scores"]
    assert all(itself["scores"][name] > other["scores"][name] for name in same["scores"])
    assert same["scores"]["gabor-subspace"] > other["scores"]["gabor-subspace"] + 0.1
    assert (same["stranger_chance"], itself["stranger_chance"]) == (None, None)
    assert "no reference" in same["why_no_figure"] and "one picture" in itself["why_no_figure"]


def test_the_text_gives_no_verdict_and_a_bad_reference_is_named(run, tmp_path):
    pair = sample_entry(3, 5), sample_entry(3, 0)
    said = compare(run, *pair).stdout
    assert "Texture (gabor-subspace)" in said and "%" not in said
    refused = compare(run, *pair, "--reference", tmp_path / "none")
    assert (refused.exit_code, "none" in refused.stderr) == (1, True)
