import keras
import numpy as np

from tfgec.runtime.onnx_predictor import OnnxPredictor
from tfgec.training import onnx_graph, onnx_weights


def test_an_outlying_channel_does_not_flatten_the_others(tmp_path):
    rng = np.random.default_rng(0)
    x, kernel = rng.normal(size=(2, 8, 3, 400)).astype("float32"), rng.normal(size=(400, 16))
    x[..., 7], kernel[7] = 500, kernel[7] / 500
    inputs, layer = keras.Input((3, 400), name="x"), keras.layers.Dense(16, name="dense")
    network = keras.Model({"x": inputs}, {"y": layer(inputs)})
    layer.kernel.assign(kernel)
    path = tmp_path / "model.onnx"
    onnx_weights.write_quantized(onnx_graph.convert(network), path, {"x": x[0]})

    wanted = x[1] @ kernel
    error = OnnxPredictor(path).predict({"x": x[1]})["y"] - wanted
    # With one scale for the input as it was, the error is over half of the signal.
    assert error.std() < 0.1 * wanted.std()
    restored = onnx_weights.read_onnx_weights(path)
    assert restored.keys() == {"dense/kernel", "dense/bias"}
    np.testing.assert_allclose(restored["dense/kernel"], kernel, atol=0.04)
    np.testing.assert_allclose(restored["dense/kernel"][7], kernel[7], atol=0.002)
