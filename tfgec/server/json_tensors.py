"""TF Serving's two JSON forms of tensors: by rows (`instances`) and by columns (`inputs`)."""

import base64
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from tensorflow.core.framework.types_pb2 import DataType
from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef, TensorInfo

from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import Invalid
from tfgec.server.tensors import check_names, check_shape

_JSON_TYPES: dict[str, set[type]] = {"b": {bool}, "i": {int}, "u": {int}, "f": {int, float}}


def read_inputs(body: dict[str, Any], signature: SignatureDef) -> Arrays:
    if ("instances" in body) == ("inputs" in body):
        raise Invalid("The request needs either 'instances' or 'inputs', and not both.")
    columns = body["inputs"] if "inputs" in body else _transpose(body["instances"])
    if not _is_named(columns):
        if len(signature.inputs) != 1:
            raise Invalid(f"The inputs must go by their names: {sorted(signature.inputs)}.")
        columns = dict.fromkeys(signature.inputs, columns)
    check_names(columns, signature)
    return {name: _to_array(name, columns[name], info) for name, info in signature.inputs.items()}


def write_outputs(outputs: Arrays, by_rows: bool) -> dict[str, Any]:
    columns = {name: _to_json(name, array) for name, array in outputs.items()}
    if by_rows and (
        any(array.ndim == 0 for array in outputs.values())
        or len({len(array) for array in outputs.values()}) > 1
    ):
        raise Invalid("The outputs differ in their first dimension. Send 'inputs' instead.")
    if len(columns) == 1:
        return {"predictions" if by_rows else "outputs": next(iter(columns.values()))}
    if not by_rows:
        return {"outputs": columns}
    rows = zip(*columns.values(), strict=True)
    return {"predictions": [dict(zip(columns, row, strict=True)) for row in rows]}


def _is_named(value: object) -> bool:
    return isinstance(value, dict) and value.keys() != {"b64"}


def _transpose(rows: object) -> Any:
    if not isinstance(rows, list) or not rows:
        raise Invalid("'instances' must be a list with at least one item.")
    if not _is_named(rows[0]):
        return rows
    if not all(_is_named(row) and row.keys() == rows[0].keys() for row in rows):
        raise Invalid("Every instance must have the same inputs.")
    return {name: [row[name] for row in rows] for name in rows[0]}


def _to_array(name: str, value: object, info: TensorInfo) -> NDArray[Any]:
    dtype = np.dtype(tf.as_dtype(info.dtype).as_numpy_dtype)
    try:
        cells = np.array(value, dtype=object)
        values = cells.ravel().tolist()
        types = set(map(type, values))
        if list in types:
            raise ValueError("its lists differ in length")
        check_shape(name, cells.shape, info)
        if info.dtype == tf.string:
            return np.array([*map(_to_bytes, values)], dtype=object).reshape(cells.shape)
        if wrong := types - _JSON_TYPES[dtype.kind]:
            raise ValueError(f"it holds a value of type {wrong.pop().__name__}")
        return np.array(value, dtype=dtype)
    except (ValueError, OverflowError) as error:
        expected = DataType.Name(info.dtype)
        raise Invalid(f"Input '{name}' is not a tensor of {expected}: {error}.") from None


def _to_bytes(value: object) -> bytes:
    match value:
        case str():
            return value.encode()
        case {"b64": str(encoded)}:
            return base64.b64decode(encoded, validate=True)
    raise ValueError(f"it holds a value of type {type(value).__name__}")


def _to_json(name: str, array: NDArray[Any]) -> Any:
    def write(value: bytes) -> object:
        if name.endswith("_bytes"):
            return {"b64": base64.b64encode(value).decode()}
        return value.decode(errors="replace")

    if array.dtype == object:
        array = np.array([*map(write, array.flat)], dtype=object).reshape(array.shape)
    return array.tolist()
