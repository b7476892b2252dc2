"""The joint model's network."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from tfgec.nnjm.steps import Ids

VECTORS = "vectors"


@keras.saving.register_keras_serializable("tfgec")
class ClassLookup(keras.Layer):
    """Maps word ids of any shape to their classes' ids, as in `ClassLookup([0, 1, 1])(ids)`."""

    def __init__(self, class_ids: Sequence[int], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.class_ids = np.array(class_ids, np.int32)

    def call(self, ids: Any) -> Any:
        return ops.take(self.class_ids, ids)

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "class_ids": self.class_ids.tolist()}


def build_model(
    class_ids: Ids,
    step_count: int,
    window_width: int,
    *,
    learnt_words: int,
    embedding_width: int,
    vector_width: int,
    hidden: Sequence[int],
    gated: bool,
    dropout: float,
) -> keras.Model:
    """Map `words` (steps, window_width) to the `log_probabilities` (steps, step_count).

    A word is the sum of its own and its class's embeddings, beside a frozen pretrained vector
    if `vector_width` is not 0. `class_ids` has the class of each word of the vocabulary.
    """
    words = keras.Input((window_width,), dtype="int32", name="words")
    classes = ClassLookup(class_ids.tolist())(words)
    learnt = min(learnt_words, len(class_ids))
    x = layers.Embedding(learnt + 1, embedding_width, name="own")(ops.minimum(words, learnt))
    spread = keras.initializers.RandomNormal(stddev=0.3)
    x += layers.Embedding(int(np.max(class_ids)) + 1, embedding_width, spread, name="class")(
        classes
    )
    if vector_width:
        vectors = layers.Embedding(len(class_ids), vector_width, trainable=False, name=VECTORS)
        x = layers.Concatenate()([x, vectors(words)])
    x = layers.Flatten()(x)
    for number, width in enumerate(hidden, 1):
        units = layers.Dense(width, "relu", name=f"hidden_{number}")(x)
        if gated:
            units *= layers.Dense(width, name=f"gate_{number}")(x)
        x = layers.Dropout(dropout)(units)
    logits = layers.Dense(step_count, dtype="float32", name="steps")(x)
    return keras.Model(
        {"words": words}, {"log_probabilities": ops.log_softmax(logits)}, name="nnjm"
    )
