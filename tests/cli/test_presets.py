import numpy as np
import onnx
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS
from analyst_app.storage.networks import active_embedding, installed, is_untested
from analyst_app.workflows.loaded_models import load_models
from tests.benchmarks.stand_in import stand_in
from tests.support.onnx_files import install_as_released, pooling_network


@pytest.fixture
def content(networks):
    return (networks / "mobilefacenet.onnx").read_bytes()


def wanting(preset, content):
    """The test network, behind a layer that turns this preset's input into its own."""
    model, given, own = onnx.load_model_from_string(content), PRESETS[preset], PRESETS["imagenet"]
    gain = np.divide(given.deviation, own.deviation).reshape(3, 1, 1, 1)
    shift = np.subtract(given.mean, own.mean) / own.deviation
    for name, weight in {"gain": gain, "shift": shift}.items():
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.float32(weight), name))
    (picture,) = model.graph.input
    layer = onnx.helper.make_node("Conv", ["given", "gain", "shift"], [picture.name], group=3)
    model.graph.node.insert(0, layer)
    picture.name = "given"
    return model.SerializeToString()


@pytest.mark.parametrize(
    ("wanted", "named"), [("sface", None), ("arcface", "imagenet"), ("imagenet", "arcface")]
)
def test_the_right_preset_is_found_and_a_wrong_one_overruled_aloud(
    run, content, tmp_path, wanted, named
):
    (tmp_path / "own.onnx").write_bytes(wanting(wanted, content))
    result = run("models", "add", tmp_path / "own.onnx", *(("--preset", named) if named else ()))
    assert result.stdout == f"Installed own.onnx, with the {wanted} preset.\n"
    assert (f"than with {named}" in result.stderr) if named else not result.stderr
    assert load_models().network.fingerprint.endswith(wanted)


def test_a_network_with_random_weights_is_refused_whatever_preset_is_named(run, tmp_path):
    (tmp_path / "own.onnx").write_bytes(stand_in(blocks=((16, 2), (32, 2), (32, 2), (32, 2))))
    result = run("models", "add", tmp_path / "own.onnx", "--preset", "sface")
    assert result.exit_code == 1
    assert "own.onnx cannot tell faces apart" in result.stderr
    assert installed() == []


def test_a_right_preset_from_the_last_release_is_tested_once_and_kept(content):
    install_as_released("own.onnx", content, "imagenet")
    assert is_untested(active_embedding())
    assert load_models().network.fingerprint.endswith("imagenet")
    assert not is_untested(active_embedding())


def test_a_wrong_preset_from_the_last_release_stops_every_job_until_corrected(run, content):
    install_as_released("own.onnx", content, "sface")
    assert "Not tested" in run("models", "list").stdout
    for _ in range(2):
        with pytest.raises(Refusal, match="sface preset, but it needs imagenet"):
            load_models()
    assert "Repeat any search" in run("models", "use", "own.onnx").stderr
    assert load_models().network.fingerprint.endswith("imagenet")


def test_a_useless_network_from_the_last_release_is_not_used():
    install_as_released("own.onnx", pooling_network(), "sface")
    with pytest.raises(Refusal, match=r"cannot tell faces apart.*Remove it"):
        load_models()
