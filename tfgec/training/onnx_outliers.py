"""Moves the outliers in a product's input into its matrix, so that the input suits 8 bits.

A pretrained encoder has a few channels that are tens of times larger than the rest, whatever the
text. All of an input's channels share one 8-bit scale, so those few would flatten the others.
"""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx
import onnxruntime
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from tfgec.runtime.predictor import Arrays

# After a matrix's name, this names the factors on its input. Its rows were divided by them.
FACTORS = "_input_factors"
# A channel is an outlier by how far it passes this percentile of them all.
_USUAL = 99
_WORTH_MOVING = 3
# Moving all of an outlier would only flatten the matrix's other rows instead.
_SHARE_MOVED = 0.6


def move_outliers(model: onnx.ModelProto, examples: Arrays) -> None:
    """Change the graph, but not what it computes in float. `examples` show where outliers are."""
    graph = model.graph
    readers = Counter(name for node in graph.node for name in node.input)
    matrices = {m.name: m for m in graph.initializer if len(m.dims) == 2 and readers[m.name] == 1}
    products = [n for n in graph.node if n.op_type == "MatMul" and n.input[1] in matrices]
    values = _compute(model, sorted({node.input[0] for node in products}), examples)
    for node in products:
        source, name = node.input
        peaks = np.abs(values[source]).reshape(-1, values[source].shape[-1]).max(axis=0)
        usual = np.percentile(peaks, _USUAL)
        if not 0 < _WORTH_MOVING * usual < peaks.max():
            continue
        factors = (np.maximum(peaks / usual, 1) ** -_SHARE_MOVED).astype(np.float32)
        matrix = numpy_helper.to_array(matrices[name]) / factors[:, None]
        matrices[name].CopyFrom(numpy_helper.from_array(matrix, name))
        graph.initializer.append(numpy_helper.from_array(factors, name + FACTORS))
        node.input[0] = f"{name}/input"
        scaling = helper.make_node("Mul", [source, name + FACTORS], [node.input[0]])
        graph.node.insert(list(graph.node).index(node), scaling)


def _compute(
    model: onnx.ModelProto, names: Sequence[str], inputs: Arrays
) -> dict[str, NDArray[Any]]:
    """The values that some of a graph's tensors take."""
    outputs, before = model.graph.output, len(model.graph.output)
    outputs.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = onnxruntime.InferenceSession(
        model.SerializeToString(), providers=["CPUExecutionProvider"]
    )
    del outputs[before:]
    return dict(zip(names, session.run(None, dict(inputs))[before:], strict=True))
