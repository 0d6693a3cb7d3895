"""A network of SFace's architecture with random weights: as slow as SFace, and recognises nobody.

Like the published file, it takes one picture at a time, scales its own input, and lists its
weights among its inputs.
"""

import numpy as np
from onnx import TensorProto, helper, numpy_helper

_BLOCKS = (
    *((64, 1), (128, 2), (128, 1), (256, 2), (256, 1), (512, 2)),
    *((512, 1),) * 5,
    *((1024, 2), (1024, 1)),
)
"""MobileNetV1 (Howard et al., 2017): the channels and stride of each separable convolution."""
_WIDTH = 128


class _Chain:
    """A graph in which each node takes the output of the last."""

    def __init__(self):
        self.rng, self.nodes, self.weights, self.end = np.random.default_rng(0), [], [], "data"

    def add(self, operator, *weights, **attributes):
        name = f"{operator}{len(self.nodes)}"
        names = [f"{name}_{number}" for number in range(len(weights))]
        self.weights += map(numpy_helper.from_array, map(np.float32, weights), names)
        self.nodes.append(helper.make_node(operator, [self.end, *names], [name], **attributes))
        self.end = name

    def random(self, *shape):
        """Weights that keep the size of what passes through them."""
        return self.rng.standard_normal(shape, np.float32) * np.sqrt(2 / np.prod(shape[1:]))

    def normalise(self, channels):
        scale, variance = self.rng.uniform(0.8, 1.2, (2, channels))
        shift, mean = self.rng.normal(0, 0.02, (2, channels))
        self.add("BatchNormalization", scale, shift, mean, variance, epsilon=1e-3)

    def convolve(self, before, after, side, stride=1, group=1):
        shape = {"kernel_shape": [side] * 2, "strides": [stride] * 2, "pads": [side // 2] * 4}
        self.add("Conv", self.random(after, before // group, side, side), group=group, **shape)
        self.normalise(after)
        self.add("PRelu", self.rng.normal(0.1, 0.3, (after, 1, 1)))

    def model(self, width):
        def value(name, shape):
            return helper.make_tensor_value_info(name, TensorProto.FLOAT, shape)

        inputs = [value("data", (1, 3, 112, 112)), *(value(w.name, w.dims) for w in self.weights)]
        outputs = [value(self.end, (1, width))]
        graph = helper.make_graph(self.nodes, "stand-in", inputs, outputs, self.weights)
        return helper.make_model(graph, ir_version=6, opset_imports=[helper.make_opsetid("", 11)])


def stand_in(blocks=_BLOCKS):
    """The file's bytes: 38.7 MB with all the blocks."""
    chain, channels, side = _Chain(), 32, 112
    chain.add("Sub", [127.5])
    chain.add("Mul", [1 / 128])
    chain.convolve(3, channels, 3)
    for wider, stride in blocks:
        chain.convolve(channels, channels, 3, stride, group=channels)
        chain.convolve(channels, wider, 1)
        channels, side = wider, side // stride
    chain.normalise(channels)
    chain.add("Dropout")
    chain.add("Flatten")
    chain.add("Gemm", chain.random(_WIDTH, channels * side**2), np.zeros(_WIDTH), transB=1)
    chain.normalise(_WIDTH)
    return chain.model(_WIDTH).SerializeToString()
