"""The tree convolution, as a Keras layer."""

from collections.abc import Sequence
from typing import Any

import keras
from keras import ops

Tensor = Any
ORDERS = ("parallel", "leaves_first")


def project(words: Tensor, kernel: Tensor) -> Tensor:
    """Compute `words @ kernel` as one product. With `@`, the gradient takes one per sentence."""
    batch, length, width = ops.shape(words)
    return ops.reshape(ops.reshape(words, (-1, width)) @ kernel, (batch, length, kernel.shape[1]))


@keras.saving.register_keras_serializable(package="tfgec")
class WordDense(keras.layers.Dense):
    """A dense layer from `(batch, words, width)` to `(batch, words, units)`, faster on a CPU.

    Example:
    >>> WordDense(16)(ops.ones((1, 3, 8))).shape
    TensorShape([1, 3, 16])
    """

    def call(self, inputs: Tensor) -> Tensor:
        return self.activation(project(inputs, self.kernel) + self.bias)


@keras.saving.register_keras_serializable(package="tfgec")
class TreeConv(keras.layers.Layer):
    """Mixes each word's state with its parent's and its children's, gated by their labels.

    With `e` a label embedding, `p(i)` the parent of word `i` and `*` the elementwise product:

        s_i = W_s e_i + b_s     d_i = W_d [e_p(i); e_i] + b_d     u_i = W_u [e_i; e_p(i)] + b_u
        h_i <- s_i * h_i + alpha_k d_p(i) * h_p(i) + beta_k sum_children u_c * h_c

    The update runs `depth` times. The gates are shared; each step has its own two scalars.

    Args:
        depth: the number of steps.
        activation: applied after each step.
        normalize: divide each state by the sum of the absolute weights that made it. A plain sum
            can come near zero, and then the gradients blow up.
        order: "parallel" updates every word at every step. "leaves_first" updates each word once,
            as soon as its children are done; the last step takes all the words that still wait.

    Call arguments:
        inputs: `[states, labels, adjacency]`, shaped `(batch, words, width)`,
            `(batch, words, label_width)` and `(batch, words, words)`. Row `i` of `adjacency` has
            -1 at the parent of word `i`, 1 at each of its children, and 0 elsewhere.
        mask: that of `states` is used and passed on. A masked word reaches no other word, whatever
            `adjacency` says, and its output is zero.

    Example:

    >>> states, labels = keras.random.normal((1, 3, 50)), keras.random.normal((1, 3, 4))
    >>> adjacency = ops.array([[[0, -1, 0], [1, 0, 1], [0, -1, 0]]])  # the middle word is the root
    >>> TreeConv(depth=6)([states, labels, adjacency]).shape
    TensorShape([1, 3, 50])
    """

    def __init__(
        self,
        depth: int = 1,
        activation: str | None = None,
        normalize: bool = False,
        order: str = "parallel",
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if depth < 1:
            raise ValueError(f"depth must be at least 1, not {depth}")
        if order not in ORDERS:
            raise ValueError(f"order must be one of {ORDERS}, not {order!r}")
        self.depth = depth
        self.activation = keras.activations.get(activation)
        self.normalize = normalize
        self.order = order

    def build(self, input_shape: Sequence[Sequence[int]]) -> None:
        width, label_width = input_shape[0][-1], input_shape[1][-1]
        # Gates start near 1 and flows near 0, so that a deep stack starts near the identity.
        self.self_kernel, self.self_bias = self._gate("self", label_width, width)
        self.down_kernel, self.down_bias = self._gate("down", 2 * label_width, width)
        self.up_kernel, self.up_bias = self._gate("up", 2 * label_width, width)
        flow = keras.initializers.Constant(0.3 / self.depth)
        self.alpha = self.add_weight(shape=(self.depth,), initializer=flow, name="alpha")
        self.beta = self.add_weight(shape=(self.depth,), initializer=flow, name="beta")

    def _gate(self, name: str, inputs: int, width: int) -> tuple[Tensor, Tensor]:
        return (
            self.add_weight((inputs, width), "glorot_uniform", name=f"{name}_kernel"),
            self.add_weight((width,), "ones", name=f"{name}_bias"),
        )

    def call(self, inputs: Sequence[Tensor], mask: Sequence[Tensor] | None = None) -> Tensor:
        states, labels, adjacency = inputs
        adjacency = ops.cast(adjacency, states.dtype)
        present = None
        if mask is not None and mask[0] is not None:
            present = ops.cast(mask[0], states.dtype)[:, :, None]
            adjacency = adjacency * present * ops.transpose(present, (0, 2, 1))
        parent, children = ops.relu(-adjacency), ops.relu(adjacency)

        above = parent @ labels
        own = project(labels, self.self_kernel) + self.self_bias
        down = project(ops.concatenate([above, labels], -1), self.down_kernel) + self.down_bias
        up = project(ops.concatenate([labels, above], -1), self.up_kernel) + self.up_bias
        if self.normalize:
            sizes = ops.abs(own), parent @ ops.abs(down), children @ ops.abs(up)

        waiting = ops.ones_like(states[:, :, :1])
        for step in range(self.depth):
            alpha, beta = self.alpha[step], self.beta[step]
            mixed = own * states + alpha * (parent @ (down * states))
            mixed += beta * (children @ (up * states))
            if self.normalize:
                mixed /= sizes[0] + ops.abs(alpha) * sizes[1] + ops.abs(beta) * sizes[2] + 1e-3
            mixed = self.activation(mixed)
            if self.order == "leaves_first":
                blocked = ops.minimum(children @ waiting, 1) if step < self.depth - 1 else 0
                ready = waiting * (1 - blocked)
                mixed = ready * mixed + (1 - ready) * states
                waiting -= ready
            states = mixed
        return states if present is None else states * present

    def compute_mask(
        self, inputs: Sequence[Tensor], mask: Sequence[Tensor] | None = None
    ) -> Tensor:
        return None if mask is None else mask[0]

    def compute_output_shape(self, input_shape: Sequence[Sequence[int]]) -> Sequence[int]:
        return input_shape[0]

    def get_config(self) -> dict[str, Any]:
        return {
            **super().get_config(),
            "depth": self.depth,
            "activation": keras.activations.serialize(self.activation),
            "normalize": self.normalize,
            "order": self.order,
        }
