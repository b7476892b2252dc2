"""The one exporter: from a model folder to a SavedModel, an ONNX file or a release."""

import importlib.util
import shutil
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np
import onnx
import tensorflow as tf
from numpy.typing import NDArray
from tensorflow_serving.apis import prediction_log_pb2

from tfgec.downloads import staged
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.onnx_predictor import OnnxPredictor
from tfgec.runtime.predictor import Arrays
from tfgec.training import onnx_graph, onnx_weights, runs
from tfgec.training.settings import stored_recipe
from tfgec.training.weights import (
    Precision,
    assign_by_path,
    read_weights,
    values_by_path,
    write_weights,
)


def stored_values(folder: Path) -> dict[str, NDArray[Any]]:
    """A folder's weights by path: those of its weights file, and the rest from its ONNX file."""
    if not (folder / store.WEIGHTS).exists():
        raise TfgecError(f"{folder} has no {store.WEIGHTS}: name a release or a run folder")
    has_onnx = (folder / store.ONNX).exists()
    in_onnx = onnx_weights.read_onnx_weights(folder / store.ONNX) if has_onnx else {}
    return in_onnx | read_weights(folder / store.WEIGHTS)


class StoredModel:
    """A model folder loaded into Keras: `model` as it was trained, `network` as it is served."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = store.read_manifest(folder)
        self.recipe = stored_recipe(folder)
        values = stored_values(folder)
        self.model: keras.Model = self.recipe.build(folder)
        assign_by_path(self.recipe.stored_weights(self.model), values)
        self.network = self.recipe.serving_model(self.model)

    def write_saved_model(self, target: Path) -> None:
        """Write a folder that TF Serving can load, and that is a model folder too."""
        root = tf.Module()
        # Keras's own variables, held by a plain module, load in Python but not in the server.
        root.weights = [variable.value for variable in self.network.variables]
        ids, words = self.recipe.example_requests(self.folder)
        ids_signature = store.ids_signature(self.folder)
        specs = [onnx_graph.input_specs(self.network)]
        serve = tf.function(
            lambda inputs: onnx_graph.infer(self.network, inputs), specs, autograph=False
        )
        signatures, requests = {ids_signature: serve}, {ids_signature: ids}
        if importlib.util.find_spec("tensorflow_text"):
            root.text = self.recipe.text_module(self.folder, serve)
            signatures[store.TEXT_SIGNATURE] = root.text.serve
            requests[store.TEXT_SIGNATURE] = words
        else:
            print("Without tensorflow-text, the SavedModel takes only ids.", file=sys.stderr)
        with staged(target) as draft:
            tf.saved_model.save(root, str(draft), signatures)
            _write_warm_up(draft / store.WARM_UP, self.manifest.name, requests)
            runs.copy_files(store.model_files(self.folder), draft)

    def write_onnx(self, target: Path) -> None:
        graph = onnx_graph.convert(self.network)
        examples, _ = self.recipe.example_requests(self.folder)
        with staged(target) as draft:
            if self.recipe.quantize:
                onnx_weights.write_quantized(graph, draft, examples)
            else:
                onnx.save(graph, draft)
            # The converter passes over ops that it does not know, so try what it made.
            OnnxPredictor(draft).predict(examples)

    def write_release(self, target: Path, name: str, precision: Precision | None) -> None:
        """Store the weights once: at the given precision, or with none as a ready ONNX file."""
        with staged(target) as draft:
            draft.mkdir()
            runs.copy_files(store.assets(self.folder), draft)
            store.write_manifest(draft, replace(self.manifest, name=name))
            weights = values_by_path(self.recipe.stored_weights(self.model))
            if precision is None:
                self.write_onnx(draft / store.ONNX)
                served = values_by_path(self.network.weights)
                for path in onnx_weights.read_onnx_weights(draft / store.ONNX):
                    if path in weights and np.array_equal(weights[path], served.get(path, ())):
                        del weights[path]
            write_weights(draft / store.WEIGHTS, weights, precision or "float16")


def export_run(folder: Path) -> None:
    """Give a run folder its ONNX file and its SavedModel, from its best weights."""
    stored = StoredModel(folder)
    stored.write_onnx(folder / store.ONNX)
    shutil.rmtree(folder / runs.SAVED_MODEL, ignore_errors=True)
    stored.write_saved_model(folder / runs.SAVED_MODEL)


def _write_warm_up(path: Path, name: str, requests: dict[str, Arrays]) -> None:
    path.parent.mkdir()
    with tf.io.TFRecordWriter(str(path)) as writer:
        for signature, inputs in requests.items():
            log = prediction_log_pb2.PredictionLog()
            request = log.predict_log.request
            request.model_spec.name, request.model_spec.signature_name = name, signature
            for key, array in inputs.items():
                request.inputs[key].CopyFrom(tf.make_tensor_proto(array))
            writer.write(log.SerializeToString())
