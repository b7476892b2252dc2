"""The tagger as Keras functional models: the one that trains, and the one that is served."""

from dataclasses import dataclass
from typing import Any

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tfgec.tagger.layers import AdaptedDense, EncoderBlock, PackedEmbedding

Weights = dict[str, NDArray[Any]]

HEADS = ("operations", "insertions")
# How many of each head's likeliest tags the served model gives for a piece.
CHOICES = 4


@dataclass(frozen=True)
class Architecture:
    """Sizes of a tagger. With a `rank`, the encoder is frozen and only its adapters learn."""

    vocabulary: int
    operations: int
    insertions: int
    layers: int
    width: int
    heads: int
    inner: int
    rank: int = 0
    dropout: float = 0.0
    freeze_embeddings: bool = False


def build_tagger(sizes: Architecture, teacher_width: int = 0) -> keras.Model:
    """Map `pieces` (batch, length) to each head's logits and the encoder's `vectors`.

    With a `teacher_width`, `imitation` is the vectors projected to it, to compare with a teacher's.
    """
    pieces = keras.Input((None,), dtype="int32", name="pieces")
    frozen = sizes.freeze_embeddings or sizes.rank > 0
    x, bias = PackedEmbedding(sizes.vocabulary, sizes.width, frozen, name="embedding")(pieces)
    for index in range(sizes.layers):
        x = EncoderBlock(
            sizes.width, sizes.heads, sizes.inner, sizes.rank, sizes.dropout, name=f"block_{index}"
        )(x, bias)
    outputs = {head: AdaptedDense(getattr(sizes, head), name=head)(x) for head in HEADS}
    outputs["vectors"] = x
    if teacher_width:
        outputs["imitation"] = AdaptedDense(teacher_width, name="imitation")(x)
    return keras.Model({"pieces": pieces}, outputs, name="tagger")


def build_served(trained: keras.Model) -> keras.Model:
    """Merge the adapters into the encoder, and give only each head's likeliest tags.

    Outputs, each (batch, length, CHOICES): `operations` and `insertions`, which are ids, and
    `operations_probability` and `insertions_probability`.
    """
    blocks = [layer for layer in trained.layers if isinstance(layer, EncoderBlock)]
    counts = [trained.get_layer(head).units for head in HEADS]
    vocabulary = trained.get_layer("embedding").settings["vocabulary"]
    shape = len(blocks), blocks[0].width, blocks[0].heads, blocks[0].inner
    plain = build_tagger(Architecture(vocabulary, counts[0], counts[1], *shape))
    weights = get_weights(trained)
    for path in [path for path in weights if path.endswith("/up")]:
        layer = path.removesuffix("/up")
        weights[f"{layer}/kernel"] += weights[f"{layer}/down"] @ weights[path]
    set_weights(plain, weights)
    outputs = {}
    for head in HEADS:
        likeliest = ops.top_k(ops.softmax(plain.output[head]), CHOICES)
        outputs[f"{head}_probability"], outputs[head] = likeliest
    return keras.Model(plain.input, outputs, name="tagger")


def get_weights(model: keras.Layer) -> Weights:
    return {weight.path: np.array(weight.numpy()) for weight in model.weights}


def set_weights(model: keras.Model, weights: Weights) -> None:
    """Set the model's weights that `weights` names, and leave the others."""
    for weight in model.weights:
        if weight.path in weights:
            weight.assign(weights[weight.path])
