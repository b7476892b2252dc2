"""The one trainer: it takes any recipe from its data to an exported run folder."""

import math
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import keras
import numpy as np
import tensorflow as tf
from tqdm import tqdm

from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.training import checkpoint, devices, runs
from tfgec.training.board import Board
from tfgec.training.export import export_run
from tfgec.training.recipe import Recipe, Task, Validation
from tfgec.training.step import make_optimizer, make_step
from tfgec.training.weights import assign_by_path, read_weights, values_by_path, write_weights

# About this many points make each training curve.
_CURVE_POINTS = 200


@dataclass
class Pace:
    """Examples learnt from, the seconds that took, and those spent waiting for the input."""

    examples: int = 0
    seconds: float = 0.0
    waiting: float = 0.0

    @property
    def examples_per_second(self) -> float:
        return self.examples / self.seconds if self.seconds else 0.0


@dataclass(frozen=True)
class Outcome:
    """The best weights' validation, and how fast the run went."""

    validation: Validation
    pace: Pace


def train(run: runs.Run, recipe: Recipe, strategy: tf.distribute.Strategy) -> Outcome | None:
    """Train and export. Only the chief worker writes, and only it gets an outcome."""
    chief = devices.is_chief(strategy)
    if chief:
        run.check_free()
    keras.utils.set_random_seed(recipe.seed)
    with ExitStack() as stack:
        # Assets are made apart, so that bad data leaves no trace and overwrites nothing.
        assets = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="tfgec-")))
        task = recipe.prepare(run.data, assets)
        board = None
        if chief:
            stack.enter_context(run.claimed(store.assets(assets)))
            board = stack.enter_context(closing(Board(run.folder / runs.LOGS)))
        with _precision(devices.precision_policy()):
            trainer = _Trainer(run, recipe, task, assets, strategy, board)
        try:
            trainer.fit()
        except (tf.errors.UnavailableError, tf.errors.AbortedError) as error:
            raise TfgecError("a worker was lost. Start them all again with --resume.") from error
        if board is None:
            return None

        model = trainer.local_model
        assign_by_path(recipe.stored_weights(model), read_weights(run.folder / store.WEIGHTS))
        best = trainer.best or task.validate(model)
        board.embeddings(best.embeddings)
        task.finish(model, assets)
        run.store_assets(store.assets(assets))
        print("Exporting", file=sys.stderr)
        export_run(run.folder)
        return Outcome(best, trainer.pace)


@contextmanager
def _precision(policy: str) -> Iterator[None]:
    before = keras.config.dtype_policy()
    keras.config.set_dtype_policy(policy)
    try:
        yield
    finally:
        keras.config.set_dtype_policy(before)


class _Trainer:
    """The training loop. `board` is the chief's, and None on the other workers."""

    def __init__(
        self,
        run: runs.Run,
        recipe: Recipe,
        task: Task,
        assets: Path,
        strategy: tf.distribute.Strategy,
        board: Board | None,
    ) -> None:
        self.recipe, self.folder = recipe, run.folder
        self.task, self.strategy, self.board = task, strategy, board
        with strategy.scope():
            self.model = self.recipe.build(assets)
            task.initialize(self.model)
            self.optimizer = make_optimizer(self.recipe, self.model, task.steps)
        self.step = make_step(strategy, self.model, self.optimizer, task, self.recipe.xla)
        # The chief validates alone, which a distributed model cannot do.
        distributed = strategy.num_replicas_in_sync > 1
        self.local_model = self.recipe.build(assets) if distributed and board else self.model
        self.state = checkpoint.state_of(self.recipe, self.model, self.optimizer)
        self.progress = self._restore() if run.resumed_assets else checkpoint.Progress()
        self.best: Validation | None = None
        self.pace = Pace()

    def fit(self) -> None:
        progress, steps = self.progress, self.task.steps
        validate_every = math.ceil(steps / self.recipe.validations)
        log_every = math.ceil(steps / _CURVE_POINTS)
        if self.board and not progress.step:
            loss = tf.function(partial(self.task.loss, self.local_model), autograph=False)
            batch = tf.nest.map_structure(tf.constant, dict(next(self.task.batches(0))))
            self.board.describe(self.recipe, loss.get_concrete_function(batch).graph)
        batches = devices.distribute_batches(self.strategy, self.task, progress.step)
        start = progress.step
        quiet = None if self.board else True
        with tqdm(total=steps, initial=start, unit="step", disable=quiet) as bar:
            while progress.step < steps and not 0 < self.recipe.patience <= progress.stale:
                due = min(steps, (progress.step // validate_every + 1) * validate_every)
                # The first step is mostly compiling, so it goes alone and is not timed.
                first = progress.step == start
                count = 1 if first else min(log_every, due - progress.step)
                scalars = self._learn(batches, count, Pace() if first else self.pace)
                bar.set_postfix(loss=f"{scalars['loss']:.3f}", refresh=False)
                bar.update(count)
                if progress.step == due:
                    self._validate(scalars["loss"])
        if self.board and progress.step < steps:
            print(f"Stopped early: no gain in {progress.stale} validations", file=sys.stderr)

    def _restore(self) -> checkpoint.Progress:
        path = self.folder / runs.CHECKPOINT
        progress = checkpoint.restore(path, self.state) if path.exists() else checkpoint.Progress()
        if not math.isclose(
            devices.mean_over_replicas(self.strategy, progress.step), progress.step
        ):
            raise TfgecError(
                f"the workers see different checkpoints: they must share {self.folder}"
            )
        if self.board:
            print(f"Resuming at step {progress.step}", file=sys.stderr)
        return progress

    def _learn(self, batches: Iterator[Any], count: int, pace: Pace) -> dict[str, float]:
        """Take `count` steps, and log the mean of their scalars."""
        began = time.perf_counter()
        results = []
        for _ in range(count):
            asked = time.perf_counter()
            batch = next(batches)
            pace.waiting += time.perf_counter() - asked
            results.append(self.step(batch))
            rows = tf.nest.flatten(batch, expand_composites=True)[0].shape[0]
            pace.examples += rows * self.strategy.num_replicas_in_sync
        scalars = {name: float(np.mean([each[name] for each in results])) for name in results[0]}
        pace.seconds += time.perf_counter() - began
        self.progress.step += count
        if not math.isfinite(scalars["loss"]):
            raise TfgecError(
                f"the loss is {scalars['loss']} at step {self.progress.step}. "
                "Try a lower learning_rate, or set clip_norm."
            )
        if self.board:
            scalars["learning_rate"] = float(self.optimizer.learning_rate)
            if pace is self.pace:
                scalars["examples_per_second"] = pace.examples_per_second
            self.board.scalars("train", scalars, self.progress.step)
        return scalars

    def _validate(self, loss: float) -> None:
        """Score the model, keep its weights if they are the best yet, and save a checkpoint."""
        progress = self.progress
        if self.board:
            if self.local_model is not self.model:
                self.local_model.set_weights(self.model.get_weights())
            result = self.task.validate(self.local_model)
            self.board.validation(result, self.local_model, progress.step)
            figures = "  ".join(f"{name} {value:.4g}" for name, value in result.scalars.items())
            tqdm.write(f"step {progress.step}  training loss {loss:.4g}  {figures}", sys.stderr)
            progress.stale += 1
            if result.score > progress.best_score or not (self.folder / store.WEIGHTS).exists():
                self.best, progress.best_score, progress.stale = result, result.score, 0
                weights = self.recipe.stored_weights(self.local_model)
                write_weights(self.folder / store.WEIGHTS, values_by_path(weights))
            checkpoint.save(self.folder / runs.CHECKPOINT, self.state, progress)
        improved = self.board is not None and progress.stale == 0
        improved = devices.mean_over_replicas(self.strategy, improved) > 0
        if self.board is None:
            progress.stale = 0 if improved else progress.stale + 1
