"""Training speed, and how long the step waits for `tf.data`, from TensorFlow's profiler.

    python benchmarks/training.py MODEL [--config NAME] [--set NAME=VALUE] [--data PATH ...]

Speed is timed with the profiler off. The wait is the time that it then records in the iterator's
`GetNext` op, as a share of the profiled steps' time.
"""

import argparse
import tempfile
import time
from pathlib import Path

import tensorflow as tf
from tensorflow.tsl.profiler.protobuf import xplane_pb2

from tfgec.training import devices, settings
from tfgec.training.recipe import Recipe
from tfgec.training.step import make_optimizer, make_step


def seconds_in_get_next(trace: Path) -> float:
    space = xplane_pb2.XSpace.FromString(next(trace.rglob("*.xplane.pb")).read_bytes())
    picoseconds = [
        event.duration_ps
        for plane in space.planes
        for line in plane.lines
        for event in line.events
        if plane.event_metadata[event.metadata_id].name == "IteratorGetNextOp::DoCompute"
    ]
    assert picoseconds, "the profile has no iterator events"
    return sum(picoseconds) / 1e12


def measure(recipe: Recipe, data: list[str], steps: int, folder: Path) -> str:
    strategy = tf.distribute.get_strategy()
    task = recipe.prepare(data, folder)
    model = recipe.build(folder)
    task.initialize(model)
    step = make_step(strategy, model, make_optimizer(recipe, model, task.steps), task, recipe.xla)
    batches = devices.distribute_batches(strategy, task, 0)

    def learn() -> tuple[int, float]:
        examples, began = 0, time.perf_counter()
        for _ in range(steps):
            batch = next(batches)
            float(step(batch)["loss"])
            examples += len(next(iter(batch.values())))
        return examples, time.perf_counter() - began

    learn()  # Compiles the step for each shape of batch.
    examples, seconds = learn()
    with tf.profiler.experimental.Profile(str(folder / "trace")):
        _, profiled = learn()
    waiting = seconds_in_get_next(folder / "trace") / profiled
    return f"{examples / seconds:,.0f} examples a second, {waiting:.1%} of the time in tf.data"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--config")
    parser.add_argument("--set", action="append", default=[])
    parser.add_argument("--data", nargs="+", default=[])
    parser.add_argument("--steps", type=int, default=100)
    args = parser.parse_args()
    chosen = settings.choose_settings(args.model, args.config, args.set, args.data)
    assert isinstance(chosen, Recipe), f"{args.model} has no network"
    with tempfile.TemporaryDirectory() as folder:
        print(f"{args.model}: {measure(chosen, args.data, args.steps, Path(folder))}")


if __name__ == "__main__":
    main()
