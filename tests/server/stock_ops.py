"""Which ops the stock server can run."""

import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

from tfgec.runtime import store

# It links TensorFlow's core and tensorflow-text's `ops_lib`, from which these come.
TEXT_OPS = {
    "CaseFoldUTF8",
    "FastBertNormalize",
    "FastWordpieceTokenizeWithOffsets",
    "NormalizeUTF8",
    "RegexSplitWithOffsets",
    "SentencepieceOp",
    "SentencepieceTokenizeOp",
    "WordpieceTokenizeWithOffsets",
}
PYTHON_OPS = {"EagerPyFunc", "PyFunc", "PyFuncStateless"}


def unlinked_ops(folder):
    """The ops of a SavedModel that the stock server lacks."""
    saved_model = saved_model_pb2.SavedModel.FromString((folder / store.SAVED_MODEL).read_bytes())
    graph = saved_model.meta_graphs[0].graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]
    linked = {*dir(tf.raw_ops), *TEXT_OPS, *(function.signature.name for function in functions)}
    return {node.op for node in nodes} - (linked - PYTHON_OPS)
