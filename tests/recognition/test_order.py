"""The same people and photos give the same scores, in any order and after any history."""

import numpy as np
import pytest

from analyst_app.faces.simulation.camera import Camera
from analyst_app.recognition import protocols, registry
from analyst_app.recognition.protocols import Settings
from analyst_app.storage.gallery import Gallery
from analyst_app.workflows.search.searcher import Searcher
from tests.support import drawn
from tests.support.onnx_files import install_untried

METHODS = [name for name in registry.all_names() if not name.startswith(("gabor-1", "gabor-3"))]


@pytest.fixture
def small_samples(monkeypatch, networks):
    """Every sample is smaller than the gallery, as in a large one."""
    install_untried("test", (networks / "mobilefacenet.onnx").read_bytes(), "imagenet")
    monkeypatch.setattr(protocols, "MOST_SAMPLED", 12)


def scores_by_name(gallery, probe):
    ranking = Searcher(gallery).ranker().rank([probe], METHODS, Settings())
    order = np.argsort([gallery.person(each).subject for each in ranking.people.ids.tolist()])
    columns = {**ranking.scores, "chance": ranking.by_chance.chances}
    return {name: scores[order] for name, scores in columns.items()}


def test_neither_order_nor_erasures_change_a_score(tmp_path, small_samples):
    photos = drawn.save_photos(tmp_path, 32) + drawn.save_photos(tmp_path, 4, (2,))
    gone = drawn.save_photos(tmp_path, range(40, 55))
    probe = Camera(11, blur=0.6, noise=2).film(drawn.drawn_face(3, 1), np.random.default_rng(0))
    with Gallery.create(tmp_path / "a") as plain, Gallery.create(tmp_path / "b") as other:
        expected = scores_by_name(drawn.fill(plain, photos), probe)
        scores_by_name(drawn.fill(other, gone + photos[::-1]), probe)
        with other.edit() as editor:
            for person in range(1, len(gone) + 1):
                editor.remove_person(person)
        found = scores_by_name(other, probe)
    assert expected.keys() == {*METHODS, "chance"}
    for name, scores in expected.items():
        np.testing.assert_allclose(found[name], scores, atol=2e-3 * scores.std(), err_msg=name)
