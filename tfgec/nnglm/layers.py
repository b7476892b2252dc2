"""The first and last layers of the global lexicon model, which take word ids for sparse vectors."""

from typing import Any

import keras
import tensorflow as tf
from keras import ops

from tfgec.nnglm.bags import PAD


@keras.saving.register_keras_serializable("tfgec")
class BagOfWords(keras.Layer):
    """A dense layer on a binary bag of words: `W x + b`, as a sum of the words' rows of `W`.

    Maps distinct ids (batch, words), padded with 0, to (batch, units).

    Example: `BagOfWords(30_000, 1000)(np.array([[7, 42, 0]]))`
    """

    def __init__(self, vocabulary_size: int, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.units = vocabulary_size, units

    def build(self, _shape: object) -> None:
        self.kernel = self.add_weight((self.vocabulary_size, self.units), name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias")

    def call(self, ids: Any) -> Any:
        # `ops.take` would copy the whole matrix at each step that follows a sparse update.
        rows = tf.gather(self.kernel.value, ids)
        present = ops.cast(ops.not_equal(ids, PAD), rows.dtype)
        return ops.sum(rows * present[..., None], axis=1) + self.bias

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "vocabulary_size": self.vocabulary_size,
            "units": self.units,
        }


@keras.saving.register_keras_serializable("tfgec")
class WordLogits(keras.Layer):
    """A logit for each target word, or only for some candidates.

    Takes `hidden` (batch, units) and the `source` ids (batch, words). Gives (batch,
    vocabulary_size), or with `candidates` (batch, k) only their (batch, k). With `copy`, a word
    that is in the source gets a second bias, which spares the hidden layers from learning to copy.

    Example: `WordLogits(6000)(hidden, source, candidates=np.array([[7, 9]]))`
    """

    def __init__(self, vocabulary_size: int, copy: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.vocabulary_size, self.copy = vocabulary_size, copy

    def build(self, hidden_shape: tuple[int, int]) -> None:
        self.kernel = self.add_weight((self.vocabulary_size, hidden_shape[-1]), name="kernel")
        self.bias = self.add_weight((self.vocabulary_size,), "zeros", name="bias")
        if self.copy:
            self.copy_bias = self.add_weight((self.vocabulary_size,), "zeros", name="copy_bias")

    def call(self, hidden: Any, source: Any, candidates: Any = None) -> Any:
        if candidates is None:
            # The other way round, TensorFlow takes six times as long on a small batch.
            logits = tf.transpose(tf.matmul(self.kernel, hidden, transpose_b=True)) + self.bias
            if self.copy:
                logits += multi_hot(source, self.vocabulary_size, logits.dtype) * self.copy_bias
            return logits
        rows = tf.gather(self.kernel, candidates)
        logits = ops.sum(rows * hidden[:, None], axis=2) + tf.gather(self.bias, candidates)
        if self.copy:
            matches = ops.cast(ops.equal(candidates[..., None], source[:, None]), logits.dtype)
            logits += ops.max(matches, axis=2) * tf.gather(self.copy_bias, candidates)
        return logits

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "vocabulary_size": self.vocabulary_size, "copy": self.copy}


def multi_hot(ids: Any, size: int, dtype: Any = "float32") -> Any:
    """The binary vectors (batch, size) of distinct ids, less padding and ids beyond `size`."""
    present = (ids != PAD) & (ids < size)
    rows = tf.broadcast_to(tf.range(tf.shape(ids)[0])[:, None], tf.shape(ids))
    places = tf.stack([rows, tf.minimum(ids, size - 1)], axis=2)
    return tf.scatter_nd(places, tf.cast(present, dtype), (tf.shape(ids)[0], size))
