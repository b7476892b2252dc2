"""Loads and runs a SavedModel through TensorFlow's C API, as TF Serving does."""

import ctypes
from ctypes import byref, c_char_p, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

LIBRARY = next(Path(tf.__file__).parent.glob("libtensorflow_cc.*"), None)


class Port(ctypes.Structure):
    _fields_ = (("operation", c_void_p), ("index", c_int))


def call(name, *arguments, returns=c_void_p):
    function = getattr(ctypes.CDLL(str(LIBRARY)), name)
    function.restype = returns
    result = function(*arguments)
    return c_void_p(result) if returns is c_void_p else result


def checked(name, *arguments):
    status = call("TF_NewStatus")
    result = call(name, *arguments, status)
    assert call("TF_GetCode", status, returns=c_int) == 0, call(
        "TF_Message", status, returns=c_char_p
    )
    return result


def run_saved_model(folder, signature_name, inputs):
    proto = saved_model_pb2.SavedModel.FromString((folder / "saved_model.pb").read_bytes())
    signature = proto.meta_graphs[0].signature_def[signature_name]
    graph, options, tags = call("TF_NewGraph"), call("TF_NewSessionOptions"), c_char_p(b"serve")
    session = checked(
        "TF_LoadSessionFromSavedModel", options, None, bytes(folder), byref(tags), 1, graph, None
    )

    def ports(infos):
        names = [info.name.encode().split(b":") for info in infos]
        found = [Port(call("TF_GraphOperationByName", graph, op), int(i)) for op, i in names]
        return (Port * len(found))(*found)

    outputs = dict(signature.outputs)
    feeds = (c_void_p * len(inputs))(*map(to_tensor, inputs.values()))
    results = (c_void_p * len(outputs))()
    fed = ports(signature.inputs[name] for name in inputs), feeds, len(feeds)
    fetched = ports(outputs.values()), results, len(results)
    checked("TF_SessionRun", session, None, *fed, *fetched, None, 0, None)
    arrays = {name: to_array(c_void_p(each)) for name, each in zip(outputs, results, strict=True)}
    checked("TF_DeleteSession", session)
    return arrays


def to_tensor(array):
    kind, shape = tf.as_dtype(array.dtype).as_datatype_enum, (c_int64 * array.ndim)(*array.shape)
    tensor = call("TF_AllocateTensor", kind, shape, array.ndim, c_size_t(array.nbytes))
    ctypes.memmove(call("TF_TensorData", tensor), array.tobytes(), array.nbytes)
    return tensor


def to_array(tensor):
    rank = call("TF_NumDims", tensor, returns=c_int)
    shape = [call("TF_Dim", tensor, axis, returns=c_int64) for axis in range(rank)]
    size = call("TF_TensorByteSize", tensor, returns=c_size_t)
    dtype = tf.as_dtype(call("TF_TensorType", tensor, returns=c_int)).as_numpy_dtype
    return np.frombuffer(ctypes.string_at(call("TF_TensorData", tensor), size), dtype).reshape(
        shape
    )
