"""Runs an ONNX file, with no TensorFlow."""

import os
from pathlib import Path
from weakref import WeakKeyDictionary

from onnxruntime import InferenceSession, SessionOptions

from tfgec.errors import TfgecError
from tfgec.runtime.cores import usable_cores
from tfgec.runtime.predictor import Arrays

# On a CPU, this fused op takes several times as long as the two that it replaces.
_SLOWER_FUSED = ["SkipLayerNormFusion"]
# After this many calls that overlapped no other, the caller is taken to be alone.
_ALONE_AFTER = 16
# One sentence's products are too small to divide any further.
_MOST_THREADS = 4
# Long enough to bridge the gap between two products. The default keeps idle cores busy for long.
_SPIN_MICROSECONDS = 300

# These sessions have threads, which a forked process would lack and wait for as it exits.
_wide_sessions: "WeakKeyDictionary[OnnxPredictor, InferenceSession]" = WeakKeyDictionary()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(before=_wide_sessions.clear)


class OnnxPredictor:
    """Gives each of several callers one core, and a lone caller several, with the same results.

    A call frees the GIL, so threads scale it better than dividing each call would.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._narrow = _open(path, threads=1)
        self._modified = path.stat().st_mtime_ns
        self._outputs = [output.name for output in self._narrow.get_outputs()]
        self._running: list[None] = []
        self._calls_alone = 0

    def predict(self, inputs: Arrays) -> Arrays:
        self._calls_alone = 0 if self._running else self._calls_alone + 1
        self._running.append(None)
        try:
            session = self._wide() if self._calls_alone > _ALONE_AFTER else self._narrow
            outputs = session.run(self._outputs, dict(inputs))
        finally:
            self._running.pop()
        return dict(zip(self._outputs, outputs, strict=True))

    def _wide(self) -> InferenceSession:
        if session := _wide_sessions.get(self):
            return session
        threads = min(usable_cores(), _MOST_THREADS)
        # By now, a run may have replaced its file, or a version's folder may be gone.
        is_same = self._path.exists() and self._path.stat().st_mtime_ns == self._modified
        session = _open(self._path, threads) if is_same and threads > 1 else self._narrow
        return _wide_sessions.setdefault(self, session)


def _open(path: Path, threads: int) -> InferenceSession:
    options = SessionOptions()
    options.intra_op_num_threads = threads
    options.add_session_config_entry("session.intra_op.spin_duration_us", str(_SPIN_MICROSECONDS))
    options.log_severity_level = 3
    try:
        return InferenceSession(
            path, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSED
        )
    except Exception as error:  # ONNX Runtime's errors have no narrower base class.
        raise TfgecError(f"cannot load {path}: {error}") from error
