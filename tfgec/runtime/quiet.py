"""Loads TensorFlow without its start-up chatter."""

import os
import sys
from pathlib import Path


def load_tensorflow() -> None:
    """Import TensorFlow and let it look for GPUs, with standard error shut.

    Its native libraries log as they load, whatever TF_CPP_MIN_LOG_LEVEL says. Set that to 0 to see
    it all, which helps when a GPU is not found.
    """
    if "tensorflow" in sys.modules or os.environ.get("TF_CPP_MIN_LOG_LEVEL") == "0":
        return
    sys.stderr.flush()
    original = os.dup(2)
    try:
        with Path(os.devnull).open("w") as sink:
            os.dup2(sink.fileno(), 2)
            import tensorflow as tf

            tf.config.list_physical_devices()
            tf.get_logger().setLevel("ERROR")
    finally:
        os.dup2(original, 2)
        os.close(original)
