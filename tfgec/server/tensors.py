"""Checks a request's tensors against a signature, and converts them from and to protobuf."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any

import tensorflow as tf
from numpy.typing import NDArray
from tensorflow.core.framework.tensor_pb2 import TensorProto
from tensorflow.core.framework.types_pb2 import DataType
from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef, TensorInfo

from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import Invalid, TooLarge

# A few bytes can declare any shape, as a tensor's last value repeats to fill it.
MAX_VALUES = 4 * 2**20

# Like the stock server, answer in the typed fields: clients read `float_val` directly.
_FIELDS = {
    "object": "string_val",
    "float32": "float_val",
    "float64": "double_val",
    "int32": "int_val",
    "int64": "int64_val",
    "bool": "bool_val",
}


def check_names(names: Collection[str], signature: SignatureDef) -> None:
    if set(names) != set(signature.inputs):
        raise Invalid(f"The inputs must be {sorted(signature.inputs)}, not {sorted(names)}.")


def check_shape(name: str, shape: Sequence[int], info: TensorInfo) -> None:
    expected = [dim.size for dim in info.tensor_shape.dim]
    fits = info.tensor_shape.unknown_rank or (
        len(shape) == len(expected)
        and all(wanted in (-1, size) for size, wanted in zip(shape, expected, strict=True))
    )
    if not fits or any(size < 0 for size in shape):
        raise Invalid(
            f"Input '{name}' must have shape {expected}, where -1 is any size, not {list(shape)}."
        )
    if math.prod(size or 1 for size in shape) > MAX_VALUES:
        raise TooLarge(f"Input '{name}' has shape {list(shape)}: more than {MAX_VALUES} values.")


def from_protos(tensors: Mapping[str, TensorProto], signature: SignatureDef) -> Arrays:
    check_names(tensors.keys(), signature)
    return {name: _from_proto(name, tensors[name], info) for name, info in signature.inputs.items()}


def _from_proto(name: str, tensor: TensorProto, info: TensorInfo) -> NDArray[Any]:
    if tensor.dtype != info.dtype:
        given = DataType.Name(tensor.dtype) if tensor.dtype in DataType.values() else tensor.dtype
        raise Invalid(f"Input '{name}' must be {DataType.Name(info.dtype)}, not {given}.")
    shape = [dim.size for dim in tensor.tensor_shape.dim]
    check_shape(name, shape, info)
    misfit = Invalid(f"The values of input '{name}' do not fill its shape {shape}.")
    if info.dtype == tf.string and len(tensor.string_val) != math.prod(shape):
        raise misfit
    try:
        array: NDArray[Any] = tf.make_ndarray(tensor)
    except ValueError:
        raise misfit from None
    return array


def to_proto(array: NDArray[Any]) -> TensorProto:
    if array.dtype.name not in _FIELDS:
        return tf.make_tensor_proto(array)
    return TensorProto(
        dtype=tf.as_dtype(array.dtype).as_datatype_enum,
        tensor_shape={"dim": [{"size": size} for size in array.shape]},
        **{_FIELDS[array.dtype.name]: array.ravel().tolist()},
    )
