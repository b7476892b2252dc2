"""Where training runs, and how batches reach each replica."""

import os
from collections.abc import Iterable, Iterator
from typing import Any

import tensorflow as tf

from tfgec.errors import TfgecError
from tfgec.runtime.predictor import Arrays
from tfgec.training.recipe import Task


def choose_strategy() -> tf.distribute.Strategy:
    """Several workers if TF_CONFIG says so, else every local GPU. Call it before any other op."""
    for gpu in tf.config.list_physical_devices("GPU"):
        tf.config.experimental.set_memory_growth(gpu, True)
    if os.environ.get("TF_CONFIG"):
        try:
            return tf.distribute.MultiWorkerMirroredStrategy()
        except (ValueError, KeyError, TypeError) as error:
            raise TfgecError(f"TF_CONFIG does not describe a cluster: {error}") from error
    devices = tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
    if len(devices) > 1:
        return tf.distribute.MirroredStrategy([device.name for device in devices])
    return tf.distribute.get_strategy()


def is_chief(strategy: tf.distribute.Strategy) -> bool:
    return strategy.cluster_resolver is None or bool(strategy.extended.should_checkpoint)


def precision_policy() -> str:
    """Mixed precision on GPUs. bfloat16 needs compute capability 8."""
    capabilities = [details.get("compute_capability", (0, 0)) for details in _gpu_details()]
    if not capabilities:
        return "float32"
    return "mixed_bfloat16" if min(capabilities) >= (8, 0) else "mixed_float16"


def describe(strategy: tf.distribute.Strategy) -> str:
    device = next((details.get("device_name", "GPU") for details in _gpu_details()), "CPU")
    replicas = strategy.num_replicas_in_sync
    return f"{device}, {replicas} replica{'s' * (replicas > 1)}, {precision_policy()}"


def mean_over_replicas(strategy: tf.distribute.Strategy, value: float) -> float:
    """Average a number over the workers, each of which must call this."""
    values = strategy.experimental_distribute_values_from_function(
        lambda _: tf.constant(value, tf.float64)
    )
    return float(strategy.reduce("MEAN", values, axis=None))


def shard(batch: Arrays, replica: int, replicas: int) -> Arrays:
    size = len(next(iter(batch.values())))
    if size % replicas:
        raise TfgecError(f"a batch of {size} cannot be divided between {replicas} replicas")
    share = size // replicas
    return {name: array[replica * share : (replica + 1) * share] for name, array in batch.items()}


def distribute_batches(strategy: tf.distribute.Strategy, task: Task, start: int) -> Iterator[Any]:
    """Feed the task's batches through `tf.data`, giving each replica its own rows.

    Every worker draws the same batches, so a run sees the same data on any number of replicas.
    """
    replicas = strategy.num_replicas_in_sync
    signature = {
        name: tf.TensorSpec([None] * array.ndim, array.dtype)
        for name, array in shard(next(task.batches(start)), 0, replicas).items()
    }

    def dataset(context: tf.distribute.InputContext) -> tf.data.Dataset:
        local = replicas // context.num_input_pipelines
        first = context.input_pipeline_id * local

        shards = (
            shard(batch, first + index, replicas)
            for batch in task.batches(start)
            for index in range(local)
        )

        def next_arrays() -> list[Any]:
            arrays = next(shards)
            return [arrays[name] for name in signature]

        def fetch(_: tf.Tensor) -> dict[str, tf.Tensor]:
            tensors = tf.numpy_function(next_arrays, [], [s.dtype for s in signature.values()])
            pairs = zip(signature.items(), tf.nest.flatten(tensors), strict=True)
            return {name: tf.ensure_shape(tensor, spec.shape) for (name, spec), tensor in pairs}

        # `from_generator` retunes malloc for the whole process, which slows every step on a CPU.
        return tf.data.Dataset.counter().map(fetch).prefetch(8)

    batches: Iterable[Any] = (
        strategy.distribute_datasets_from_function(dataset)
        if replicas > 1
        else dataset(tf.distribute.InputContext())
    )
    return iter(batches)


def _gpu_details() -> list[dict[str, Any]]:
    gpus = tf.config.list_physical_devices("GPU")
    return [tf.config.experimental.get_device_details(gpu) for gpu in gpus]
