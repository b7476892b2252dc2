"""Runs a SavedModel in this process."""

import contextlib
from pathlib import Path

import tensorflow as tf

from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.runtime.predictor import Arrays

# Importing it registers the ops of the text signatures. Windows has no build of it.
with contextlib.suppress(ModuleNotFoundError):
    import tensorflow_text  # noqa: F401


class SavedModelPredictor:
    """Calls one signature of an exported version: by default, the one that takes ids."""

    def __init__(self, folder: Path, signature: str | None = None) -> None:
        try:
            # The signature holds the variables only weakly.
            self._saved_model = tf.saved_model.load(str(folder))
            self._function = self._saved_model.signatures[signature or store.ids_signature(folder)]
        except KeyError as error:
            raise TfgecError(
                f"{folder} has no signature {error}: its files have changed. Export it again."
            ) from error
        except (OSError, ValueError, RuntimeError, tf.errors.OpError) as error:
            raise TfgecError(f"cannot load {folder}: {error}") from error

    def predict(self, inputs: Arrays) -> Arrays:
        outputs = self._function(**{name: tf.constant(array) for name, array in inputs.items()})
        return {name: tensor.numpy() for name, tensor in outputs.items()}
