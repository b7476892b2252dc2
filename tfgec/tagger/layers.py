"""A BERT-style encoder's layers, made for packed rows, plain adapters and int8 export.

keras-hub's layers compute the same function, but they cannot restart positions within a row,
their LoRA forms the full matrix at every step, and their projections export in a form that ONNX
Runtime does not quantise.
"""

from typing import Any

import keras
from keras import ops

from tfgec.tagger.pieces import END, WINDOW

Tensor = Any
Shape = tuple[int | None, ...]


class _Configured(keras.layers.Layer):
    """A layer whose settings are the keyword arguments that it was made with."""

    def __init__(self, settings: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.settings = settings

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), **self.settings}


@keras.saving.register_keras_serializable("tfgec")
class AdaptedDense(_Configured):
    """`xW + b`. With a `rank`, `W` is frozen and `(xA)B` is added, as in LoRA.

    Shapes: (..., inputs) to (..., units).

    Example:
    >>> AdaptedDense(16, rank=2)(ops.ones((1, 5, 8))).shape
    TensorShape([1, 5, 16])
    """

    def __init__(self, units: int, rank: int = 0, **kwargs: Any) -> None:
        super().__init__({"units": units, "rank": rank}, **kwargs)
        self.units, self.rank = units, rank

    def build(self, shape: Shape) -> None:
        small = keras.initializers.RandomNormal(stddev=0.02)
        self.kernel = self.add_weight(
            (shape[-1], self.units),
            "zeros" if self.rank else small,
            trainable=not self.rank,
            name="kernel",
        )
        self.bias = self.add_weight((self.units,), "zeros", name="bias")
        if self.rank:
            self.down = self.add_weight((shape[-1], self.rank), "lecun_normal", name="down")
            self.up = self.add_weight((self.rank, self.units), "zeros", name="up")

    def call(self, x: Tensor) -> Tensor:
        # `ops.matmul` would flatten x first, which keeps ONNX Runtime from fusing the bias.
        y = x @ self.kernel.value + self.bias
        return y + ops.matmul(ops.matmul(x, self.down), self.up) if self.rank else y

    def compute_output_shape(self, shape: Shape) -> Shape:
        return (*shape[:-1], self.units)


@keras.saving.register_keras_serializable("tfgec")
class Norm(keras.layers.LayerNormalization):
    """Layer normalisation, spelt out in the order that ONNX Runtime fuses into one op.

    Normalises the last axis, and keeps the shape.

    Example:
    >>> Norm()(ops.ones((1, 5, 8))).shape
    TensorShape([1, 5, 8])
    """

    def call(self, x: Tensor) -> Tensor:
        x = ops.cast(x, "float32")
        centred = x - ops.mean(x, -1, keepdims=True)
        variance = ops.mean(ops.power(centred, 2.0), -1, keepdims=True)
        normal = centred / ops.sqrt(variance + self.epsilon)
        return ops.cast(normal * self.gamma + self.beta, self.compute_dtype)


@keras.saving.register_keras_serializable("tfgec")
class PackedEmbedding(_Configured):
    """Embeds rows in which sentences follow each other, each closed by the end piece.

    Takes pieces (batch, length). Gives vectors (batch, length, width), and a bias (batch, 1,
    length, length) that keeps attention within each sentence. Whatever follows the last end piece
    is a sentence of its own, so any padding is masked.

    Example:
    >>> vectors, bias = PackedEmbedding(20, 8)(ops.array([[0, 7, END, 0, END]]))
    >>> vectors.shape, bias.shape
    (TensorShape([1, 5, 8]), TensorShape([1, 1, 5, 5]))
    """

    def __init__(self, vocabulary: int, width: int, frozen: bool = False, **kwargs: Any) -> None:
        super().__init__({"vocabulary": vocabulary, "width": width, "frozen": frozen}, **kwargs)
        self.norm = Norm(epsilon=1e-5, name="norm")

    def build(self, shape: Shape) -> None:
        vocabulary, width, frozen = self.settings.values()
        start = keras.initializers.RandomNormal(stddev=0.02)
        self.pieces, self.positions = (
            self.add_weight((size, width), start, trainable=not frozen, autocast=False, name=name)
            for size, name in ((vocabulary, "pieces"), (WINDOW, "positions"))
        )
        self.norm.build((*shape, width))

    def call(self, pieces: Tensor) -> tuple[Tensor, Tensor]:
        ends = ops.cast(ops.equal(pieces, END), "int32")
        sentence = ops.cumsum(ends, axis=1) - ends
        own, other = ops.expand_dims(sentence, 2), ops.expand_dims(sentence, 1)
        earlier = ops.sum(ops.cast(ops.less(other, own), "int32"), axis=2)
        position = ops.cumsum(ops.ones_like(ends), axis=1) - earlier - 1
        vectors = ops.take(self.pieces, pieces, axis=0)
        vectors += ops.take(self.positions, ops.minimum(position, WINDOW - 1), axis=0)
        apart = ops.cast(ops.not_equal(own, other), self.compute_dtype)
        return self.norm(vectors), ops.expand_dims(apart * -1e4, 1)

    def compute_output_shape(self, shape: Shape) -> tuple[Shape, Shape]:
        return (*shape, self.settings["width"]), (shape[0], 1, shape[1], shape[1])


@keras.saving.register_keras_serializable("tfgec")
class EncoderBlock(_Configured):
    """Self-attention and a feed-forward network, each followed by normalisation.

    Takes vectors (batch, length, width) and the attention bias of `PackedEmbedding`, and gives
    vectors of the same shape.

    Example:
    >>> EncoderBlock(8, heads=2, inner=16)(ops.ones((1, 5, 8)), ops.zeros((1, 1, 5, 5))).shape
    TensorShape([1, 5, 8])
    """

    def __init__(
        self, width: int, heads: int, inner: int, rank: int = 0, dropout: float = 0, **kwargs: Any
    ) -> None:
        settings = {"width": width, "heads": heads, "inner": inner, "rank": rank}
        super().__init__({**settings, "dropout": dropout}, **kwargs)
        self.width, self.heads, self.inner = width, heads, inner
        self.qkv = AdaptedDense(3 * width, rank, name="qkv")
        self.mix = AdaptedDense(width, rank, name="mix")
        self.expand = AdaptedDense(inner, rank, name="expand")
        self.contract = AdaptedDense(width, rank, name="contract")
        self.attention_norm = Norm(epsilon=1e-5, name="attention_norm")
        self.output_norm = Norm(epsilon=1e-5, name="output_norm")
        self.dropout = keras.layers.Dropout(dropout)

    def build(self, x_shape: Shape) -> None:
        for layer in (self.qkv, self.mix, self.expand, self.attention_norm, self.output_norm):
            layer.build(x_shape)
        self.contract.build((*x_shape[:-1], self.inner))

    def call(self, x: Tensor, bias: Tensor, training: bool = False) -> Tensor:
        x = self.attention_norm(x + self.dropout(self._attend(x, bias), training=training))
        changed = self.contract(_gelu(self.expand(x)))
        return self.output_norm(x + self.dropout(changed, training=training))

    def compute_output_shape(self, x_shape: Shape) -> Shape:
        return x_shape

    def _attend(self, x: Tensor, bias: Tensor) -> Tensor:
        rows, size = ops.shape(bias)[0], self.width // self.heads
        projected = ops.reshape(self.qkv(x), (rows, -1, 3 * self.heads, size))
        query, key, value = ops.split(ops.transpose(projected, (0, 2, 1, 3)), 3, axis=1)
        scores = ops.matmul(query, ops.transpose(key, (0, 1, 3, 2))) * size**-0.5 + bias
        weights = ops.cast(ops.softmax(ops.cast(scores, "float32")), self.compute_dtype)
        mixed = ops.transpose(ops.matmul(weights, value), (0, 2, 1, 3))
        return self.mix(ops.reshape(mixed, (rows, -1, self.width)))


def _gelu(x: Tensor) -> Tensor:
    """Keras's own uses an op that ONNX lacks. This form ONNX Runtime fuses."""
    return x * 0.5 * (ops.erf(x / 2**0.5) + 1.0)
