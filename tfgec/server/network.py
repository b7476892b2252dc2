"""An exported network, run in a graph session as the stock server runs it."""

import math
from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf.meta_graph_pb2 import SignatureDef
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

import tfgec.runtime.saved_model_predictor  # noqa: F401  (registers the ops of tensorflow-text)
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays
from tfgec.server.refusals import Invalid, TooLarge
from tfgec.server.servable import find_signature
from tfgec.server.tensors import from_protos
from tfgec.server.workers import Job

# Sentences times their length. A call cannot be interrupted, so this bounds its time and memory.
MAX_POSITIONS = 2**15


class Network:
    """Loads a SavedModel and replays its warm-up requests, so one that cannot run fails here."""

    def __init__(self, folder: Path) -> None:
        # The workers already run calls side by side; -1 keeps each in its caller's thread.
        config = tf.compat.v1.ConfigProto(inter_op_parallelism_threads=-1)
        config.gpu_options.allow_growth = True
        self._session = tf.compat.v1.Session(graph=tf.Graph(), config=config)
        with self._session.graph.as_default():
            meta_graph = tf.compat.v1.saved_model.load(self._session, ["serve"], str(folder))
        self.signatures = {
            # A copy, as a part of the message would keep the whole graph's text in memory.
            name: SignatureDef.FromString(signature.SerializeToString())
            for name, signature in meta_graph.signature_def.items()
            if not name.startswith("__")
        }
        if (folder / store.WARM_UP).exists():
            for record in tf.compat.v1.io.tf_record_iterator(str(folder / store.WARM_UP)):
                request = PredictionLog.FromString(record).predict_log.request
                name = request.model_spec.signature_name or store.TEXT_SIGNATURE
                signature = find_signature(self, name)
                self._call(signature, from_protos(request.inputs, signature))

    def run(self, signature: SignatureDef, inputs: Arrays) -> Job[Arrays]:
        for name, array in inputs.items():
            if math.prod(array.shape[:2]) > MAX_POSITIONS:
                raise TooLarge(
                    f"Input '{name}' has shape {list(array.shape)}, and its first two sizes may "
                    f"multiply to {MAX_POSITIONS} at most. Send fewer sentences a call."
                )
        yield from ()
        return self._call(signature, inputs)

    def _call(self, signature: SignatureDef, inputs: Arrays) -> Arrays:
        fetches = {name: info.name for name, info in signature.outputs.items()}
        feeds = {signature.inputs[name].name: array for name, array in inputs.items()}
        try:
            outputs = self._session.run(fetches, feeds)
        except (tf.errors.InvalidArgumentError, tf.errors.OutOfRangeError) as error:
            # TensorFlow puts its stack before the cause, and the node's name after.
            lines = [line for line in error.message.splitlines() if line[:1].strip()]
            cause = next((line for line in reversed(lines) if "node" not in line), lines[-1])
            raise Invalid(f"The network refused the inputs: {cause}") from None
        return {
            name: np.asarray(value, dtype=object if isinstance(value, bytes) else None)
            for name, value in outputs.items()
        }
