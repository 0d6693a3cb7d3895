"""Rewrites of an ONNX graph that onnxruntime runs faster, with the same outputs but for rounding.

They are made in memory. The installed file, and so its hash, stays as it was published.
"""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from google.protobuf import descriptor_pb2, message_factory

from analyst_app.base.arrays import Array

_FIELDS = {
    "Model": (
        *("int64 ir_version 1", "Graph graph 7", "bytes* opset_import 8"),
        *("Training* training_info 20", "Function* functions 25"),
    ),
    "Training": ("Graph initialization 1", "Graph algorithm 2"),
    "Function": ("Node* node 7", "Attribute* attribute_proto 11"),
    "Graph": (
        *("Node* node 1", "Tensor* initializer 5", "Value* input 11", "Value* output 12"),
        *("bytes* value_info 13", "Sparse* sparse_initializer 15"),
    ),
    "Node": ("string* input 1", "string* output 2", "string op_type 4", "Attribute* attribute 5"),
    "Attribute": (
        *("string name 1", "int64 i 3", "Tensor t 5", "Graph g 6", "Tensor* tensors 10"),
        *("Graph* graphs 11", "int32 type 20", "Sparse sparse_tensor 22"),
        "Sparse* sparse_tensors 23",
    ),
    "Sparse": ("Tensor values 1", "Tensor indices 2"),
    "Tensor": (
        *("int64* dims 1", "int32 data_type 2", "float* float_data 4", "string name 8"),
        *("bytes raw_data 9", "bytes* external_data 13", "int32 data_location 14"),
    ),
    "Value": ("string name 1", "Type type 2"),
    "Type": ("TensorType tensor_type 1",),
    "TensorType": ("int32 elem_type 1",),
}
"""The fields of onnx.proto that are used here, with * for a list, and every one that leads to a
tensor. Protobuf keeps the others as they are. The `onnx` package has them all, but importing it
stalls every thread for 0.7 s."""
_FLOAT, _INTEGER_ATTRIBUTE = 1, 2
_LARGE_LAYER = 1_000_000
"""Weights. Reading this many from memory takes longer than applying them to one face."""

Message = Any


def _model_class() -> Message:
    file = descriptor_pb2.FileDescriptorProto(name="onnx-subset.proto")
    for message, fields in _FIELDS.items():
        add_field = file.message_type.add(name=message).field.add
        for kind, name, number in map(str.split, fields):
            label = "LABEL_REPEATED" if kind.endswith("*") else "LABEL_OPTIONAL"
            kind = kind.removesuffix("*")
            typed = {"type_name": kind} if kind in _FIELDS else {"type": f"TYPE_{kind.upper()}"}
            add_field(name=name, number=int(number), label=label, **typed)
    return message_factory.GetMessages([file])["Model"]


_Model = _model_class()


def rewritten(content: bytes) -> tuple[bytes, bytes | None]:
    """The network, and apart from it its last layer, if that is better run on many faces."""
    model = _self_contained(content)
    _make_weights_constant(model)
    _replace_prelus(model.graph)
    head = _split_off_head(model)
    return model.SerializeToString(), head and head.SerializeToString()


def of_any_size(content: bytes) -> bytes:
    """A fully convolutional network, without the one size that it was exported for."""
    model = _self_contained(content)
    del model.graph.value_info[:]
    for value in (*model.graph.input, *model.graph.output):
        value.type.tensor_type.DiscardUnknownFields()  # Its shape.
    return bytes(model.SerializeToString())


def _self_contained(content: bytes) -> Message:
    """A tensor may name any file to be read as its values, and onnxruntime 1.23 would read it."""
    model = _Model.FromString(content)
    if any(tensor.data_location or tensor.external_data for tensor in _tensors(model)):
        raise ValueError("A tensor is kept in another file.")
    return model


def _tensors(message: Message) -> Iterator[Message]:
    """All of them: weights, constants, and those of branches, loops and functions."""
    if message.DESCRIPTOR.name == "Tensor":
        yield message
        return
    for field, value in message.ListFields():
        if field.message_type:
            for part in value if isinstance(value, Sequence) else [value]:
                yield from _tensors(part)


def _make_weights_constant(model: Message) -> None:
    """A weight that is also an input might be overridden, so it would never be folded."""
    weights = {weight.name for weight in model.graph.initializer}
    inputs = [value for value in model.graph.input if value.name not in weights]
    del model.graph.input[:]
    model.graph.input.extend(inputs)
    model.ir_version = max(model.ir_version, 4)  # Earlier versions require them to be inputs.


def _float_weights(graph: Message) -> dict[str, Message]:
    return {weight.name: weight for weight in graph.initializer if weight.data_type == _FLOAT}


def _replace_prelus(graph: Message) -> None:
    """PRelu is not vectorised, and takes each layer out of the convolutions' memory layout."""
    weights, nodes = _float_weights(graph), list(graph.node)
    channels: dict[str, int] = {}
    del graph.node[:]
    for node in nodes:
        count = channels.get(node.input[0]) if node.input else None
        weight = weights.get(node.input[1]) if len(node.input) > 1 else None
        shape = list(weight.dims) if weight else []
        if node.op_type == "Conv" and len(shape) == 4:
            channels[node.output[0]] = shape[0]
        elif node.op_type == "BatchNormalization" and count:
            channels[node.output[0]] = count
        if node.op_type == "PRelu" and weight and shape in ([count, 1, 1], [1, count, 1, 1]):
            slopes = np.append(np.frombuffer(weight.raw_data, "<f4"), weight.float_data)
            _add_prelu(graph, node.input[0], slopes, node.output[0])
        else:
            graph.node.append(node)


def _add_prelu(graph: Message, x: str, slopes: Array, y: str) -> None:
    """y = x + (1 - slope) relu(-x), which onnxruntime fuses into two passes."""
    _add_scaling(graph, x, -np.ones_like(slopes), f"{y} negated")
    graph.node.add(op_type="Relu", input=[f"{y} negated"], output=[f"{y} shortfall"])
    _add_scaling(graph, f"{y} shortfall", 1 - slopes, f"{y} correction")
    graph.node.add(op_type="Add", input=[f"{y} correction", x], output=[y])


def _add_scaling(graph: Message, x: str, factors: Array, y: str) -> None:
    """A factor for each channel, as a depthwise convolution."""
    name, count = f"{y} factors", len(factors)
    graph.initializer.add(name=name, dims=(count, 1, 1, 1), data_type=_FLOAT, float_data=factors)
    group = {"name": "group", "i": count, "type": _INTEGER_ATTRIBUTE}
    graph.node.add(op_type="Conv", input=[x, name], output=[y], attribute=[group])


def _split_off_head(model: Message) -> Message | None:
    """Move a large last layer, with its batch norm, to a model that takes any number of rows."""
    graph, weights = model.graph, _float_weights(model.graph)
    nodes = graph.node[-2:] if graph.node[-1].op_type == "BatchNormalization" else graph.node[-1:]
    layer, result = nodes[0], nodes[-1].output[0]
    names = [name for node in nodes for name in node.input if name != layer.output[0]]
    if not (
        layer.op_type == "Gemm"
        and not any(each.name == "transA" and each.i for each in layer.attribute)
        and [value.name for value in graph.output] == [result]
        and all(name in weights for name in names[1:])
        and math.prod(weights[names[1]].dims) >= _LARGE_LAYER
    ):
        return None
    floats = {"tensor_type": {"elem_type": _FLOAT}}
    head = _Model(ir_version=model.ir_version, opset_import=model.opset_import)
    head.graph.node.extend(nodes)
    head.graph.initializer.extend(weights[name] for name in dict.fromkeys(names[1:]))
    head.graph.input.add(name=names[0], type=floats)
    head.graph.output.add(name=result, type=floats)
    del graph.node[-len(nodes) :], graph.output[:]
    graph.output.extend(head.graph.input)
    return head
