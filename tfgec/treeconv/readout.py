"""Layers that reduce a sentence's states to one vector about its slot."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

from tfgec.treeconv.layers import Tensor, project
from tfgec.treeconv.vocabulary import PAD, SLOT


@keras.saving.register_keras_serializable(package="tfgec")
class SlotOffsets(keras.layers.Layer):
    """Numbers each word by its signed distance from the slot, from 0 (far left) to `2 * reach`.

    Takes ids `(batch, words)`, and gives the same shape. Padding is numbered like any word.

    Example:
    >>> SlotOffsets(reach=2)(ops.array([[7, SLOT, 8, 9, 5]])).numpy().tolist()
    [[1, 2, 3, 4, 4]]
    """

    def __init__(self, reach: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.reach = reach

    def call(self, words: Tensor) -> Tensor:
        return ops.clip(_offsets(words), -self.reach, self.reach) + self.reach

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "reach": self.reach}


@keras.saving.register_keras_serializable(package="tfgec")
class SlotNeighbours(keras.layers.Layer):
    """Joins the states of the slot's parent, its summed children and `window` words each side.

    Takes `[states, words, adjacency]`, shaped `(batch, words, width)`, `(batch, words)` and
    `(batch, words, words)`. Gives `(batch, (2 + 2 * window) * width)`. A neighbour that is not
    there, or is padding, gives zeros.

    Example:
    >>> states, words = ops.array([[[1.0], [2.0], [3.0]]]), ops.array([[7, SLOT, 8]])
    >>> adjacency = ops.array([[[0.0, 1, 0], [-1, 0, 1], [0, -1, 0]]])  # a chain from word 0
    >>> SlotNeighbours()([states, words, adjacency]).numpy().tolist()
    [[1.0, 3.0]]
    """

    def __init__(self, window: int = 0, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.window = window

    def call(self, inputs: Sequence[Tensor]) -> Tensor:
        states, words, adjacency = inputs
        row = ops.cast(ops.equal(words, SLOT), states.dtype)[:, None, :] @ adjacency
        choices = [ops.relu(-row), ops.relu(row)]
        if self.window:
            wanted = [offset for offset in range(-self.window, self.window + 1) if offset]
            there = ops.equal(_offsets(words)[:, None, :], ops.array(wanted, "int32")[:, None])
            present = ops.not_equal(words, PAD)[:, None, :]
            choices.append(ops.cast(ops.logical_and(there, present), states.dtype))
        chosen = ops.concatenate(choices, 1) @ states
        return ops.reshape(chosen, (-1, (2 + 2 * self.window) * states.shape[-1]))

    def compute_output_shape(self, input_shape: Sequence[Sequence[int]]) -> Sequence[int]:
        return input_shape[0][0], (2 + 2 * self.window) * input_shape[0][-1]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "window": self.window}


@keras.saving.register_keras_serializable(package="tfgec")
class AttentionPool(keras.layers.Layer):
    """Joins `heads` learnt averages of the states, which find what a wrong parse has misplaced.

    Takes `[states, words]`, shaped `(batch, words, width)` and `(batch, words)`. Gives
    `(batch, heads * width)`, and leaves padding out.

    Example:
    >>> AttentionPool(heads=4)([ops.ones((1, 3, 8)), ops.array([[7, SLOT, PAD]])]).shape
    TensorShape([1, 32])
    """

    def __init__(self, heads: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.heads = heads

    def build(self, input_shape: Sequence[Sequence[int]]) -> None:
        shape = input_shape[0][-1], self.heads
        self.queries = self.add_weight(shape, "glorot_uniform", name="queries")

    def call(self, inputs: Sequence[Tensor]) -> Tensor:
        states, words = inputs
        scores = ops.transpose(project(states, self.queries), (0, 2, 1))
        scores -= 1e4 * ops.cast(ops.equal(words, PAD), scores.dtype)[:, None, :]
        return ops.reshape(ops.softmax(scores) @ states, (-1, self.heads * states.shape[-1]))

    def compute_output_shape(self, input_shape: Sequence[Sequence[int]]) -> Sequence[int]:
        return input_shape[0][0], self.heads * input_shape[0][-1]

    def get_config(self) -> dict[str, Any]:
        return {**super().get_config(), "heads": self.heads}


def _offsets(words: Tensor) -> Tensor:
    slot = ops.argmax(ops.cast(ops.equal(words, SLOT), "int32"), axis=1)
    return ops.arange(ops.shape(words)[1], dtype="int32")[None, :] - slot[:, None]
