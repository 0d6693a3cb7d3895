"""Any 112 x 112 face embedding network in ONNX form."""

import hashlib
import os
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from analyst_app.base.arrays import Array, Arrays, Pixels
from analyst_app.base.errors import Refusal

SIDE = 112
_LARGEST_FIXED_BATCH = 256
_INPUT_TYPES = {"tensor(float)": np.float32, "tensor(float16)": np.float16}


@dataclass(frozen=True)
class Preset:
    """How a network wants its RGB values: (value - mean) / deviation, from values in 0-255."""

    summary: str
    mean: tuple[float, float, float]
    deviation: tuple[float, float, float]


PRESETS = {
    # As OpenCV's FaceRecognizerSF::feature, which swaps BGR to RGB and scales nothing.
    "sface": Preset("RGB from 0 to 255", (0, 0, 0), (1, 1, 1)),
    "arcface": Preset("RGB from -1 to 1", (127.5, 127.5, 127.5), (127.5, 127.5, 127.5)),
    "imagenet": Preset(
        "RGB less the ImageNet mean, over its deviation",
        (123.675, 116.28, 103.53),
        (58.395, 57.12, 57.375),
    ),
}


class OnnxNetwork:
    """Meets `models.Network`. Refuses a file that does not turn face crops into vectors."""

    def __init__(self, name: str, content: bytes, preset: str) -> None:
        self.name = name
        self.fingerprint = f"{hashlib.sha256(content).hexdigest()[:16]}-{preset}"
        self._mean = np.array(PRESETS[preset].mean, np.float32)[:, None, None]
        self._gain = 1 / np.array(PRESETS[preset].deviation, np.float32)[:, None, None]
        self._session, self._head = _open_sessions(name, content)
        inputs = self._session.get_inputs()
        if len(inputs) != 1 or len(inputs[0].shape) != 4 or inputs[0].type not in _INPUT_TYPES:
            raise self._unsuitable()
        self._input = inputs[0]
        self._channels_last = self._input.shape[3] == 3
        batch = self._input.shape[0]
        self._fixed_batch = batch if isinstance(batch, int) and batch > 0 else None
        self._try_out()

    def embed(self, crops: Pixels) -> Array:
        # One crop a run keeps the activations in cache, and a crop's output independent of others.
        step = self._fixed_batch or 1
        outputs = [self._run(crops[start : start + step]) for start in range(0, len(crops), step)]
        joined = np.concatenate(outputs, dtype=np.float32)
        if self._head:
            joined = self._head.run(None, {self._head.get_inputs()[0].name: joined})[0]
        return joined

    def _run(self, crops: Pixels) -> Array:
        batch = np.zeros((self._fixed_batch or 1, 3, SIDE, SIDE), np.float32)
        batch[: len(crops)] = crops.transpose(0, 3, 1, 2)
        batch -= self._mean
        batch *= self._gain
        if self._channels_last:
            batch = batch.transpose(0, 2, 3, 1)
        feed = {self._input.name: np.ascontiguousarray(batch, _INPUT_TYPES[self._input.type])}
        output: Array = self._session.run(None, feed)[0]
        return output.reshape(len(batch), -1)[: len(crops)]

    def _try_out(self) -> None:
        if (self._fixed_batch or 1) > _LARGEST_FIXED_BATCH:
            raise self._unsuitable()
        crops = np.random.default_rng(0).integers(0, 256, (2, SIDE, SIDE, 3), np.uint8)
        try:
            first, second = self.embed(crops)
        except Exception as error:
            raise self._unsuitable() from error
        if not 32 <= len(first) <= 4096 or not np.isfinite(first).all() or (first == second).all():
            raise self._unsuitable()

    def _unsuitable(self) -> Refusal:
        return Refusal(
            f"{self.name} is not a face embedding network: it must turn a {SIDE} × {SIDE} colour "
            "picture into a vector of 32 to 4,096 values."
        )


def open_detector(content: bytes) -> Callable[[Array], Arrays]:
    """From a picture of any size to the outputs by name. OpenCV takes half as long again."""
    from analyst_app.recognition.methods.embedding.onnx_rewrites import of_any_size

    session = _open_session(of_any_size(content))
    source, names = session.get_inputs()[0].name, [each.name for each in session.get_outputs()]
    return lambda planes: dict(zip(names, session.run(names, {source: planes}), strict=True))


def _open_sessions(name: str, content: bytes) -> tuple[Any, Any]:
    """For the network, and for its last layer if that runs apart."""
    # Here, so that a job with no network does not wait for protobuf.
    from analyst_app.recognition.methods.embedding.onnx_rewrites import rewritten

    try:
        trunk, head = rewritten(content)
        return _open_session(trunk), head and _open_session(head)
    except Exception as error:  # onnxruntime's errors share no base class.
        raise Refusal(
            f"{name} cannot be loaded. It is damaged, is not an ONNX network, or needs other "
            "files or custom operators, which are not allowed."
        ) from error


def _open_session(content: bytes) -> Any:
    # Official builds report usage from the moment of import, unless these are already set.
    # Windows' builds heed only the second, which keeps them from registering for event tracing.
    os.environ.update(ORT_DISABLE_TELEMETRY="1", ORT_RUNNING_UNIT_TESTS="1")
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # Callers spread their batches over the cores.
    options.log_severity_level = 4
    options.add_session_config_entry("session.load_model_format", "ONNX")
    return onnxruntime.InferenceSession(
        content, options, ["CPUExecutionProvider"], read_config_from_model=0, enable_fallback=0
    )
