import os
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock, call

import cv2
import numpy as np
import onnx
import pytest

from analyst_app.base.errors import Refusal
from analyst_app.faces.alignment import three_point, warp
from analyst_app.faces.detection.patch_features import as_landmarks
from analyst_app.recognition.methods.embedding.crops import LAYOUT
from analyst_app.recognition.methods.embedding.onnx_network import PRESETS, OnnxNetwork
from analyst_app.recognition.methods.embedding.onnx_rewrites import _Model, rewritten
from tests.benchmarks.stand_in import stand_in
from tests.support.drawn import draw
from tests.support.onnx_files import FLOAT16, pooling_network

CROPS = np.random.default_rng(0).integers(0, (80, 160, 256), (5, 112, 112, 3)).astype(np.uint8)
MEANS = CROPS.reshape(5, 4, 28, 4, 28, 3).mean(axis=(2, 4))
SCALED = {
    "sface": MEANS,
    "arcface": MEANS / 127.5 - 1,
    "imagenet": (MEANS / 255 - (0.485, 0.456, 0.406)) / (0.229, 0.224, 0.225),
}


def expected(preset):
    return SCALED[preset].transpose(0, 3, 1, 2).reshape(5, -1)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_scales_the_input_its_own_way(preset):
    outputs = OnnxNetwork("pool", pooling_network(), preset).embed(CROPS)
    np.testing.assert_allclose(outputs, expected(preset), atol=1e-3)


@pytest.mark.parametrize(
    "layout", [{"batch": 1}, {"batch": 3}, {"channels_last": True}, {"kind": FLOAT16}]
)
def test_any_batch_size_layout_and_precision_gives_the_same(layout):
    outputs = OnnxNetwork("pool", pooling_network(**layout), "arcface").embed(CROPS)
    assert outputs.dtype == np.float32
    np.testing.assert_allclose(outputs, expected("arcface"), atol=1e-2)


def test_the_sface_preset_feeds_what_opencv_feeds(tmp_path):
    content = pooling_network(batch=1)
    (tmp_path / "pool.onnx").write_bytes(content)
    theirs = cv2.FaceRecognizerSF.create(str(tmp_path / "pool.onnx"), "")
    feature = theirs.feature(cv2.cvtColor(CROPS[0], cv2.COLOR_RGB2BGR))
    ours = OnnxNetwork("pool", content, "sface").embed(CROPS[:1])
    np.testing.assert_allclose(ours, feature, atol=1e-3)


def test_the_crop_is_the_one_that_opencv_aligns_for_sface(tmp_path):
    (tmp_path / "pool.onnx").write_bytes(pooling_network(batch=1))
    recogniser = cv2.FaceRecognizerSF.create(str(tmp_path / "pool.onnx"), "")
    # Eyes, nose and mouth corners of OpenCV's template, tilted and moved.
    five = np.array([38.29 + 51.7j, 73.53 + 51.5j, 56.03 + 71.74j, 41.55 + 92.37j, 70.73 + 92.2j])
    five = five * np.exp(0.2j) + 70 + 60j
    photo = draw(0)[0]
    theirs = recogniser.alignCrop(photo, np.r_[[0] * 4, five.view(float), 1].astype("f")[None])
    marks = as_landmarks(np.r_[five[:2], five[3:].mean()])
    ours = warp(photo, three_point(marks, LAYOUT), (112, 112))
    assert cv2.absdiff(ours, theirs).mean() < 0.2


def test_threads_share_one_network():
    network = OnnxNetwork("pool", pooling_network(), "sface")
    with ThreadPoolExecutor(3) as pool:
        outputs = list(pool.map(network.embed, CROPS[:, None]))
    np.testing.assert_array_equal(np.concatenate(outputs), network.embed(CROPS))


def test_the_fingerprint_follows_the_file_and_the_preset():
    variants = [(pooling_network(), "sface"), (pooling_network(), "arcface")]
    variants.append((pooling_network(cells=7), "sface"))
    assert len({OnnxNetwork("same", *variant).fingerprint for variant in variants}) == 3


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"version https://git-lfs", "cannot be loaded"),
        (pooling_network()[:-20], "cannot be loaded"),
        (pooling_network(side=224), "not a face embedding network"),
        (pooling_network(cells=1), "not a face embedding network"),
        (pooling_network(cells=112), "not a face embedding network"),
        (pooling_network(batch=10**6), "not a face embedding network"),
    ],
    ids=["text", "truncated", "another size", "a classifier", "a picture", "a huge batch"],
)
def test_an_unsuitable_file_is_refused_by_name(content, cause, capfd):
    with pytest.raises(Refusal, match=f"odd.onnx .*{cause}"):
        OnnxNetwork("odd.onnx", content, "sface")
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("path", ["bias.bin", "{folder}/bias.bin", "../..{folder}/bias.bin"])
def test_a_network_cannot_read_another_file(path, tmp_path, monkeypatch):
    np.ones(48, np.float32).tofile(tmp_path / "bias.bin")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="other files"):
        OnnxNetwork("nosy", pooling_network(bias_file=path.format(folder=tmp_path)), "sface")


def as_constant(model, bias):
    return onnx.helper.make_node("Constant", [], ["bias"], value=bias)


def in_a_branch(model, bias):
    bias.name = "inner"
    result = onnx.helper.make_tensor_value_info("result", bias.data_type, bias.dims)
    copy = onnx.helper.make_node("Identity", ["inner"], ["result"])
    branch = onnx.helper.make_graph([copy], "branch", [], [result], [bias])
    model.graph.initializer.append(onnx.numpy_helper.from_array(np.array(True), "yes"))
    return onnx.helper.make_node("If", ["yes"], ["bias"], then_branch=branch, else_branch=branch)


def in_a_function(model, bias):
    nodes = [as_constant(model, bias)]
    function = onnx.helper.make_function("own", "Bias", [], ["bias"], nodes, model.opset_import)
    model.functions.append(function)
    model.opset_import.add(domain="own", version=1)
    return onnx.helper.make_node("Bias", [], ["bias"], domain="own")


@pytest.mark.parametrize("hide", [as_constant, in_a_branch, in_a_function])
def test_nor_can_a_tensor_that_is_not_among_its_weights(hide, tmp_path):
    np.ones(48, np.float32).tofile(tmp_path / "bias.bin")
    model = onnx.load_model_from_string(pooling_network(bias_file=str(tmp_path / "bias.bin")))
    model.graph.node.insert(0, hide(model, model.graph.initializer.pop()))
    with pytest.raises(ValueError, match="another file"):
        rewritten(model.SerializeToString())


def test_every_field_that_can_lead_to_a_tensor_is_followed():
    def ways(message, seen=()):
        if message.full_name in ("Tensor", "onnx.TensorProto"):
            return {()}
        fields = [each for each in message.fields if each.message_type and each not in seen]
        return {(f.number, *way) for f in fields for way in ways(f.message_type, (*seen, f))}

    assert ways(_Model.DESCRIPTOR) == ways(onnx.ModelProto.DESCRIPTOR)


@pytest.fixture(scope="module")
def small_sface():
    return stand_in(blocks=((16, 2), (32, 2), (48, 2)))


def test_a_rewritten_network_gives_what_its_file_gives(small_sface):
    trunk, head = (onnx.load_model_from_string(part).graph for part in rewritten(small_sface))
    assert "PRelu" not in {node.op_type for node in trunk.node}
    assert (len(trunk.input), head.node[0].op_type) == (1, "Gemm")
    theirs = cv2.dnn.readNetFromONNX(np.frombuffer(small_sface, np.uint8))
    network = OnnxNetwork("small", small_sface, "sface")
    for crop, together in zip(CROPS, network.embed(CROPS), strict=True):
        theirs.setInput(cv2.dnn.blobFromImage(crop))
        np.testing.assert_allclose(together, theirs.forward()[0], atol=1e-4)
        np.testing.assert_allclose(together, network.embed(crop[None])[0], atol=1e-5)


@pytest.mark.parametrize("layer", ["PRelu", "Gemm"])
def test_rewriting_reads_no_other_file(small_sface, layer, tmp_path, monkeypatch):
    model = onnx.load_model_from_string(small_sface)
    weight = next(each for each in model.graph.initializer if each.name.startswith(layer))
    (tmp_path / "weight.bin").write_bytes(weight.raw_data)
    onnx.external_data_helper.set_external_data(weight, "weight.bin")
    weight.ClearField("raw_data")
    monkeypatch.chdir(tmp_path)
    with pytest.raises(Refusal, match="other files"):
        OnnxNetwork("nosy", model.SerializeToString(), "sface")


@pytest.mark.parametrize("switch", ["ORT_DISABLE_TELEMETRY", "ORT_RUNNING_UNIT_TESTS"])
def test_telemetry_is_switched_off(monkeypatch, switch):
    monkeypatch.setenv(switch, "0")
    OnnxNetwork("pool", pooling_network(), "sface")
    assert os.environ[switch] == "1"


def test_telemetry_events_stop_before_a_network_is_loaded(monkeypatch):
    OnnxNetwork("pool", pooling_network(), "sface")  # Only the program may import it first.
    runtime = Mock(wraps=sys.modules["onnxruntime"])
    monkeypatch.setitem(sys.modules, "onnxruntime", runtime)
    OnnxNetwork("pool", pooling_network(), "sface")
    assert runtime.method_calls[0] == call.disable_telemetry_events()
