"""Stores a model's weights by path, at full size or compactly. Works on any Keras backend."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal

import keras
import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from tfgec.downloads import staged
from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays

Precision = Literal["float32", "float16", "int8"]

# Smaller arrays save little as 8-bit values, and tend to be the sensitive ones.
SMALLEST_INT8 = 4096
_SCALE = ":scale"


def values_by_path(variables: Sequence[keras.Variable]) -> dict[str, NDArray[Any]]:
    repeated = [path for path, count in Counter(v.path for v in variables).items() if count > 1]
    if repeated:
        raise ValueError(f"Give these weights' layers names of their own: {repeated}")
    return {variable.path: np.asarray(variable.numpy()) for variable in variables}


def assign_by_path(variables: Sequence[keras.Variable], values: Arrays) -> None:
    for variable in variables:
        value = values.get(variable.path)
        if value is None or value.shape != tuple(variable.shape):
            raise TfgecError(
                f"the stored weights do not fit the model's settings: "
                f"they have no {variable.path} of shape {tuple(variable.shape)}"
            )
        variable.assign(value)


def quantize_rows(array: NDArray[Any]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Give 8-bit values and a scale for each row, whose product is close to the array."""
    scale = np.abs(array).max(axis=tuple(range(1, array.ndim)), keepdims=True) / 127
    return np.rint(array / np.where(scale, scale, 1)).astype(np.int8), scale.astype(np.float32)


def write_weights(path: Path, values: Arrays, precision: Precision = "float32") -> None:
    stored: dict[str, NDArray[Any]] = {}
    for name, array in values.items():
        if precision == "float32" or array.dtype != np.float32:
            stored[name] = array
        elif precision == "int8" and array.ndim > 1 and array.size >= SMALLEST_INT8:
            stored[name], stored[name + _SCALE] = quantize_rows(array)
        else:
            fits = np.abs(array).max(initial=0) <= np.finfo(np.float16).max
            stored[name] = array.astype(np.float16) if fits else array
    contiguous = {name: np.asarray(array, order="C") for name, array in stored.items()}
    with staged(path) as draft:
        draft.write_bytes(safetensors.numpy.save(contiguous))


def read_weights(path: Path) -> dict[str, NDArray[Any]]:
    try:
        stored = safetensors.numpy.load_file(path)
    except safetensors.SafetensorError as error:
        raise TfgecError(f"{path} is damaged: {error}") from error
    values = {}
    for name, array in stored.items():
        if name + _SCALE in stored:
            values[name] = array * stored[name + _SCALE]
        elif not name.endswith(_SCALE):
            values[name] = array.astype(np.float32) if array.dtype == np.float16 else array
    return values
