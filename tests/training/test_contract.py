"""What must hold for every registered recipe, tried on its tiny config."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2
from tensorflow_serving.apis import prediction_log_pb2

from tests.server.stock_ops import unlinked_ops
from tests.training import c_api
from tfgec.cli.main import main
from tfgec.registry import MODELS, WITHOUT_NETWORK
from tfgec.runtime import store
from tfgec.runtime.onnx_predictor import OnnxPredictor
from tfgec.runtime.saved_model_predictor import SavedModelPredictor
from tfgec.training.export import StoredModel


@pytest.fixture(scope="module", params=[model for model in MODELS if model not in WITHOUT_NETWORK])
def stored(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param) / "run"
    flags = ["--config", "tiny", "--set", "quantize=false", "--run-dir", str(folder)]
    assert main(["train", "--model", request.param, *flags]) == 0
    return StoredModel(folder)


@pytest.fixture(scope="module")
def ids(stored):
    return dict(stored.recipe.example_requests(stored.folder)[0])


@pytest.fixture(scope="module")
def expected(stored, ids):
    return {name: tensor.numpy() for name, tensor in stored.network(ids).items()}


def assert_same(actual, expected):
    assert actual.keys() == expected.keys()
    for name, array in expected.items():
        np.testing.assert_allclose(actual[name], array, rtol=1e-3, atol=1e-4, err_msg=name)


def test_onnx_agrees_with_keras(stored, ids, expected):
    assert_same(OnnxPredictor(stored.folder / store.ONNX).predict(ids), expected)


def test_neighbours_in_a_batch_change_nothing(stored, ids, expected):
    alone = OnnxPredictor(stored.folder / store.ONNX).predict({k: v[-1:] for k, v in ids.items()})
    assert_same(alone, {name: array[-1:] for name, array in expected.items()})


@pytest.mark.skipif(c_api.LIBRARY is None, reason="this TensorFlow build has no C library")
def test_the_c_api_agrees_with_keras(stored, ids, expected):
    folder = stored.folder / "saved_model"
    assert_same(c_api.run_saved_model(folder, store.ids_signature(folder), ids), expected)


def test_both_signatures_answer_their_warm_up_requests_as_keras_does(stored, expected):
    pytest.importorskip("tensorflow_text")
    folder = stored.folder / "saved_model"
    signatures = set()
    for record in tf.data.TFRecordDataset(str(folder / store.WARM_UP)):
        request = prediction_log_pb2.PredictionLog.FromString(record.numpy()).predict_log.request
        inputs = {name: tf.make_ndarray(tensor) for name, tensor in request.inputs.items()}
        signature = request.model_spec.signature_name
        answer = SavedModelPredictor(folder, signature).predict(inputs)
        # The signature for strings may add outputs that help a client read the others.
        assert_same({name: answer[name] for name in expected}, expected)
        signatures.add(signature)
    assert signatures == {store.TEXT_SIGNATURE, store.ids_signature(folder)}


def test_the_saved_model_needs_no_xla(stored):
    path = stored.folder / "saved_model" / store.SAVED_MODEL
    graph = saved_model_pb2.SavedModel.FromString(path.read_bytes()).meta_graphs[0].graph_def
    assert not any(function.attr["_XlaMustCompile"].b for function in graph.library.function)


def test_keras_round_trip(stored, ids, expected, tmp_path):
    stored.network.save(tmp_path / "network.keras")
    assert_same(keras.saving.load_model(tmp_path / "network.keras")(ids), expected)


def test_preparing_again_gives_the_assets_and_batches_that_resuming_needs(stored, tmp_path):
    batches = []
    for folder in tmp_path / "first", tmp_path / "second":
        folder.mkdir()
        batches.append(next(stored.recipe.prepare((), folder).batches(1)))
    assert store.ids_signature(tmp_path / "first") == store.ids_signature(tmp_path / "second")
    assert_same(*batches)


def test_the_stock_server_has_every_op(stored):
    assert unlinked_ops(stored.folder / "saved_model") == set()
