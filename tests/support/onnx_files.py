"""Tiny ONNX networks, written field by field as onnx.proto numbers them."""

import hashlib
import json

from analyst_app.storage import networks

FLOAT, FLOAT16 = 1, 10


def install_untried(name, content, preset):
    """Install a network without the test on faces, which one with made-up weights would fail."""
    networks.install(networks.Installed(name, hashlib.sha256(content).hexdigest(), preset), content)


def install_as_released(name, content, preset):
    """As release 0.1.0 did, which took any preset on trust."""
    install_untried(name, content, preset)
    (network,) = networks.installed()
    index = {"version": 1, "networks": [vars(network)]}
    network.path.with_name("installed.json").write_text(json.dumps(index))


def _varint(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)


def _message(*fields):
    encoded = b""
    for number, value in fields:
        if isinstance(value, int):
            encoded += _varint(number << 3) + _varint(value)
        else:
            content = value.encode() if isinstance(value, str) else value
            encoded += _varint(number << 3 | 2) + _varint(len(content)) + content
    return encoded


def _node(operator, inputs, output, **lists):
    attributes = [
        (5, _message((1, name), *((8, each) for each in values), (20, 7)))
        for name, values in lists.items()
    ]
    return 1, _message(*((1, name) for name in inputs), (2, output), (4, operator), *attributes)


def _value(name, shape, kind):
    sizes = [(1, _message((2 if isinstance(size, str) else 1, size))) for size in shape]
    return _message((1, name), (2, _message((1, _message((1, kind), (2, _message(*sizes)))))))


def pooling_network(batch="n", side=112, cells=4, channels_last=False, kind=FLOAT, bias_file=None):
    """Gives the mean of each channel over a grid of cells, plus 4-byte floats from `bias_file`."""
    shape = (batch, side, side, 3) if channels_last else (batch, 3, side, side)
    width, cell = 3 * cells**2, [side // cells] * 2
    graph = [
        _node("Transpose", ["x"], "planes", perm=[0, 3, 1, 2] if channels_last else [0, 1, 2, 3]),
        _node("AveragePool", ["planes"], "pooled", kernel_shape=cell, strides=cell),
        _node("Flatten", ["pooled"], "flat" if bias_file else "y"),
    ]
    if bias_file:
        location = _message((1, "location"), (2, bias_file))
        bias = _message((1, width), (2, FLOAT), (8, "bias"), (13, location), (14, 1))
        graph += [_node("Add", ["flat", "bias"], "y"), (5, bias)]
    graph += [(2, "pool"), (11, _value("x", shape, kind)), (12, _value("y", (batch, width), kind))]
    return _message((1, 8), (7, _message(*graph)), (8, _message((2, 13))))
