import io
import json
import zipfile

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import array_shapes, arrays

from analyst_app.base.errors import Refusal
from analyst_app.base.locations import resource
from analyst_app.recognition import registry
from analyst_app.recognition.models import GenericModel
from analyst_app.storage import model_file
from analyst_app.storage.model_file import load_model, model_bytes, shipped_model


def reloaded(folder, content):
    path = folder / "model.npz"
    path.write_bytes(content)
    return load_model(path)


def archive(header=None, **members):
    header = {"version": 1, "source": "x", "people": []} | (header or {})
    buffer = io.BytesIO()
    np.savez_compressed(buffer, header=np.frombuffer(json.dumps(header).encode(), "u1"), **members)
    return buffer.getvalue()


@given(arrays(st.sampled_from(["f4", "i8"]), array_shapes(min_dims=0)), st.text())
def test_small_arrays_come_back_exactly(tmp_path_factory, array, source):
    model = GenericModel({"part": {"array": array}}, source, frozenset("a"))
    back = reloaded(tmp_path_factory.mktemp("model"), model_bytes(model))
    np.testing.assert_array_equal(back.components["part"]["array"], array, strict=True)
    assert (back.source, back.people) == (source, {"a"})


def test_a_large_matrix_takes_a_byte_a_value_and_loses_a_hundredth(tmp_path):
    matrix = np.random.default_rng(0).standard_normal((100, 2000), np.float32)
    content = model_bytes(GenericModel({"part": {"axes": matrix}}))
    assert len(content) < 1.02 * matrix.size
    assert np.std(reloaded(tmp_path, content).components["part"]["axes"] - matrix) < 0.01


@pytest.mark.parametrize("content", [b"", b"text", archive()[:-30], archive({"people": 3})])
def test_another_kind_of_file_is_refused_by_name(tmp_path, content):
    with pytest.raises(Refusal, match=r"model\.npz is not a Face Analyst model"):
        reloaded(tmp_path, content)


def test_a_newer_format_is_refused(tmp_path):
    with pytest.raises(Refusal, match="newer"):
        reloaded(tmp_path, archive({"version": model_file.FORMAT_VERSION + 1}))


def test_a_pickled_member_is_never_run(tmp_path):
    class Trap:
        def __reduce__(self):
            return (tmp_path / "ran").touch, ()

    with pytest.raises(Refusal):
        reloaded(tmp_path, archive(**{"part/trap": np.array([Trap()])}))
    assert not (tmp_path / "ran").exists()


def test_a_file_that_unpacks_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(model_file, "MAX_BYTES", 50_000)
    with pytest.raises(Refusal):
        reloaded(tmp_path, archive(**{"part/zeros": np.zeros(100_000)}))


def test_the_shipped_models_have_every_part_within_30_megabytes():
    assert set(shipped_model().components) == {
        p.name for p in registry.components_for(registry.all_names())
    }
    assert shipped_model().source == "generic_large.csv"
    files = list(resource("").glob("*.npz"))
    assert all(map(zipfile.is_zipfile, files))
    assert sum(file.stat().st_size for file in files) < 30e6
