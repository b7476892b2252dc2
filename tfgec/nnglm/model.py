"""The global lexicon model's network."""

from collections.abc import Sequence

import keras
from keras import layers, ops

from tfgec.nnglm.layers import BagOfWords, WordLogits

OUTPUT = "words"


def build_model(
    source_size: int,
    target_size: int,
    hidden: Sequence[int],
    *,
    activation: str = "sigmoid",
    dropout: float = 0.0,
    copy: bool = False,
    scale: float = 1.0,
    offset: float = 0.0,
) -> keras.Model:
    """Map a bag of `source` ids to all the target words' `logits`, for training.

    For scoring, it maps them to the `log_probabilities` of the `candidates` alone, whose logits
    are first rescaled by `scale` and `offset`.
    """
    source = keras.Input((None,), dtype="int32", name="source")
    candidates = keras.Input((None,), dtype="int32", name="candidates")
    x = layers.Activation(activation)(BagOfWords(source_size, hidden[0], name="hidden_1")(source))
    for number, width in enumerate(hidden[1:], 2):
        x = layers.Dense(width, activation, name=f"hidden_{number}")(layers.Dropout(dropout)(x))
    words = WordLogits(target_size, copy, dtype="float32", name=OUTPUT)
    rescaled = words(x, source, candidates) * scale + offset
    return keras.Model(
        {"source": source, "candidates": candidates},
        {"logits": words(x, source), "log_probabilities": -ops.softplus(-rescaled)},
        name="nnglm",
    )
