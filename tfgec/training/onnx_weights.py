"""The weights in an ONNX file: making them 8-bit, and reading them back by their Keras paths."""

import logging
from pathlib import Path
from typing import Any

import onnx
from google.protobuf.message import DecodeError
from numpy.typing import NDArray
from onnx import helper, numpy_helper
from onnxruntime.quantization import QuantType, quantize_dynamic

from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays
from tfgec.training.onnx_graph import WEIGHT_PREFIX
from tfgec.training.onnx_outliers import FACTORS, move_outliers
from tfgec.training.weights import SMALLEST_INT8, quantize_rows

# ONNX Runtime's quantiser names a matrix's parts so, and tables follow it. Zero points are 0.
_VALUES, _SCALE, _ZERO = "_quantized", "_scale", "_zero_point"


def read_onnx_weights(path: Path) -> dict[str, NDArray[Any]]:
    """The weights by path, with the very values that the file computes with."""
    try:
        model = onnx.load(path)
    except DecodeError as error:
        raise TfgecError(f"{path} is damaged: {error}") from error
    arrays = {each.name: numpy_helper.to_array(each) for each in model.graph.initializer}
    for name in [name.removesuffix(_VALUES) for name in arrays if name.endswith(_VALUES)]:
        restored = arrays.pop(name + _VALUES) * arrays.pop(name + _SCALE)
        arrays.pop(name + _ZERO, None)
        if name + FACTORS in arrays:
            restored *= arrays.pop(name + FACTORS)[:, None]
        arrays.setdefault(name, restored)
    return {
        name.removeprefix(WEIGHT_PREFIX): array
        for name, array in arrays.items()
        if name.startswith(WEIGHT_PREFIX)
    }


def write_quantized(model: onnx.ModelProto, target: Path, examples: Arrays) -> None:
    """Make every product with a constant matrix, and every large embedding table, 8-bit."""
    move_outliers(model, examples)
    _quantize_tables(model.graph)
    # The quantiser advises fusing ops first, which ONNX Runtime does as it loads the file.
    logging.disable(logging.WARNING)
    try:
        # Without `reduce_range`, sums overflow on processors that have AVX2 but not VNNI.
        quantize_dynamic(
            model,
            target,
            op_types_to_quantize=["MatMul"],
            per_channel=True,
            reduce_range=True,
            weight_type=QuantType.QInt8,
        )
    finally:
        logging.disable(logging.NOTSET)


def _quantize_tables(graph: onnx.GraphProto) -> None:
    """Give each row a scale. The library's one scale for a table lets outliers flatten the rest."""
    for table in list(graph.initializer):
        readers = [node for node in graph.node if table.name in node.input]
        if not readers or not all(map(_gathers_rows, readers)):
            continue
        array = numpy_helper.to_array(table)
        if array.dtype != "float32" or array.ndim != 2 or array.size < SMALLEST_INT8:
            continue
        values, scales = quantize_rows(array)
        graph.initializer.append(numpy_helper.from_array(values, table.name + _VALUES))
        graph.initializer.append(numpy_helper.from_array(scales, table.name + _SCALE))
        for node in readers:
            position = list(graph.node).index(node)
            for replacement in reversed(_scaled_gather(*node.input, *node.output)):
                graph.node.insert(position, replacement)
            graph.node.remove(node)
        graph.initializer.remove(table)


def _gathers_rows(node: onnx.NodeProto) -> bool:
    return node.op_type == "Gather" and all(axis.i == 0 for axis in node.attribute)


def _scaled_gather(*names: str) -> list[onnx.NodeProto]:
    table, ids, result = names
    rows, floats, scales = (f"{result}/{part}" for part in ("rows", "floats", "scales"))
    return [
        helper.make_node("Gather", [table + _VALUES, ids], [rows]),
        helper.make_node("Cast", [rows], [floats], to=onnx.TensorProto.FLOAT),
        helper.make_node("Gather", [table + _SCALE, ids], [scales]),
        helper.make_node("Mul", [floats, scales], [result]),
    ]
