import json

import pytest

from analyst_app.base.locations import resource
from analyst_app.recognition import registry
from analyst_app.storage.model_file import load_model
from tests.support.drawn import save_list, save_photo


def test_a_small_model_serves_a_gallery_that_keeps_its_own_copy(run, tmp_path):
    generic, model = save_list(tmp_path / "generic.csv", (50, 51, 52), (0, 1)), tmp_path / "m.npz"
    (tmp_path / "photos" / "person-052" / "1.png").write_bytes(b"")
    trained = run("train", generic, "-o", model)
    assert "Trained on 5 photos of 3 people; 1 skipped." in trained.stdout
    assert "1.png is empty" in trained.stderr
    wanted = {part.name for part in registry.components_for(registry.all_names())}
    assert set(load_model(model).components) == wanted

    gallery, known = tmp_path / "gallery", save_list(tmp_path / "known.csv", 3)
    probe = save_photo(tmp_path, 1, 7)

    def first():
        return json.loads(run("search", gallery, probe.path, "--json").stdout)["candidates"][0]

    run("enroll", gallery, known)
    shipped = first()
    run("enroll", gallery, known, "--model", model)
    model.unlink()
    own = first()
    assert own["subject"] == shipped["subject"] == probe.subject
    assert own["scores"]["selected"] != shipped["scores"]["selected"]
    assert run("verify", gallery).exit_code == 0


@pytest.mark.parametrize(("people", "photos"), [(1, (0, 1)), (3, (0,))])
def test_too_little_to_learn_from_leaves_no_file(run, people, photos, tmp_path):
    result = run("train", save_list(tmp_path / "few.csv", people, photos), "-o", tmp_path / "m.npz")
    assert result.exit_code == 1 and "at least two people" in result.stderr
    assert sorted(path.name for path in tmp_path.iterdir()) == ["few.csv", "photos"]


@pytest.mark.parametrize("output", ["generic.csv", "photos/person-000/0.png", "photos", "no/m.npz"])
def test_a_model_replaces_nothing_but_a_model(run, output, tmp_path):
    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    generic = save_list(tmp_path / "generic.csv", 2, (0, 1))
    before = contents()
    result = run("train", generic, "-o", tmp_path / output, "--force")
    assert result.exit_code == 1 and str(tmp_path / output) in result.stderr
    assert contents() == before


def test_the_eye_refiner_is_not_taken_for_a_generic_model(run, tmp_path):
    known = save_list(tmp_path / "known.csv", 1)
    result = run("enroll", tmp_path / "gallery", known, "--model", resource("points.npz"))
    assert result.exit_code == 1 and "not a generic model" in result.stderr
    assert not (tmp_path / "gallery").exists()
