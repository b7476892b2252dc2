"""The optimizer and the training step.

The step is our own because Keras 3's `fit` fails under `MultiWorkerMirroredStrategy`.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import keras
import tensorflow as tf

from tfgec.training.recipe import Recipe, Task, Tensors

# Models are written in keras.ops, so AutoGraph would only slow their tracing.
_compiled = partial(tf.function, autograph=False)


class _Scaled(keras.optimizers.Optimizer):
    """Puts a factor on each weight's learning rate."""

    def __init__(self, rate_scale: Callable[[str], float], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._rate_scale = rate_scale

    def build(self, variables: list[keras.Variable]) -> None:
        super().build(variables)
        self._scales = [self._rate_scale(variable.path) for variable in variables]

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        scale = self._scales[self._get_variable_index(variable)]
        super().update_step(gradient, variable, learning_rate * scale)


class _AdamW(_Scaled, keras.optimizers.Adam):
    """Keras's Adam decouples its weight decay, and unlike its AdamW it can have none."""

    def update_step(self, gradient: Any, variable: Any, learning_rate: Any) -> None:
        # Adam would square a sparse gradient's slices one by one, which is wrong for a repeated id.
        super().update_step(tf.convert_to_tensor(gradient), variable, learning_rate)


class _SGD(_Scaled, keras.optimizers.SGD):
    pass


def make_optimizer(recipe: Recipe, model: keras.Model, steps: int) -> keras.Optimizer:
    """Make the built optimizer. Call it in the strategy's scope."""
    warmup = round(recipe.warmup * steps)
    schedule = keras.optimizers.schedules.CosineDecay(
        initial_learning_rate=recipe.learning_rate / (warmup + 1),
        warmup_target=recipe.learning_rate,
        warmup_steps=warmup,
        decay_steps=max(steps - warmup, 1),
        alpha=recipe.final_rate,
    )
    replicas = tf.distribute.get_strategy().num_replicas_in_sync
    optimizer = {"adamw": _AdamW, "sgd": _SGD}[recipe.optimizer](
        recipe.rate_scale,
        name=recipe.optimizer,
        learning_rate=schedule,
        weight_decay=recipe.weight_decay or None,
        # Keras clips each replica's share of the gradient, and then sums the shares.
        global_clipnorm=recipe.clip_norm / replicas or None,
    )
    optimizer.exclude_from_weight_decay([w for w in model.trainable_weights if w.ndim < 2])
    if model.compute_dtype == "float16":
        optimizer = keras.optimizers.LossScaleOptimizer(optimizer)
    optimizer.build(model.trainable_weights)
    return optimizer


def make_step(
    strategy: tf.distribute.Strategy,
    model: keras.Model,
    optimizer: keras.Optimizer,
    task: Task,
    xla: bool,
) -> Callable[[Any], Tensors]:
    """Make the function that learns from one batch and gives the task's scalars."""
    replicas = strategy.num_replicas_in_sync
    weights = model.trainable_weights

    def differentiate(batch: Tensors) -> tuple[Tensors, list[Any]]:
        with tf.GradientTape() as tape:
            scalars = task.loss(model, batch)
            share = optimizer.scale_loss(scalars["loss"] / replicas)
        gradients = tape.gradient(share, [w.value for w in weights], unconnected_gradients="zero")
        return {name: tf.cast(value, tf.float32) for name, value in scalars.items()}, gradients

    # XLA cannot compile the exchange between replicas, so there it takes only the gradients.
    gradients_of = _compiled(differentiate, jit_compile=xla) if replicas > 1 else differentiate

    def learn(batch: Tensors) -> Tensors:
        scalars, gradients = gradients_of(batch)
        # Updating a weight that the backward pass has yet to read would copy it first.
        optimizer.apply(tf.tuple(gradients), weights)
        return scalars

    def learn_together(batch: Any) -> Tensors:
        scalars = strategy.run(learn, args=(batch,))
        return {name: strategy.reduce("MEAN", scalars[name], axis=None) for name in sorted(scalars)}

    step: Callable[[Any], Tensors] = (
        _compiled(learn_together) if replicas > 1 else _compiled(learn, jit_compile=xla)
    )
    return step
