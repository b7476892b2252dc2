"""Runs an ONNX file, with no TensorFlow."""

from pathlib import Path

import onnxruntime

from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays

# On a CPU, this fused op takes several times as long as the two that it replaces.
_SLOWER_FUSED = ["SkipLayerNormFusion"]


class OnnxPredictor:
    """Each call runs on its caller's thread alone and frees the GIL, so threads scale it."""

    def __init__(self, path: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self._session = onnxruntime.InferenceSession(
                path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
            )
        except Exception as error:  # ONNX Runtime's errors have no narrower base class.
            raise TfgecError(f"cannot load {path}: {error}") from error
        self._outputs = [output.name for output in self._session.get_outputs()]

    def predict(self, inputs: Arrays) -> Arrays:
        outputs = self._session.run(self._outputs, dict(inputs))
        return dict(zip(self._outputs, outputs, strict=True))
