"""The global lexicon model's batches, loss, validation and rescaling."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import logit

from tfgec.edits import Pair
from tfgec.nnglm.bags import Vocabulary, padded
from tfgec.nnglm.layers import multi_hot
from tfgec.nnglm.model import OUTPUT
from tfgec.runtime.predictor import Arrays
from tfgec.training.recipe import Task, Tensors, Validation

RESCALING_FILE = "rescaling.json"
_WIDTH_STEP = 64
_VALIDATION_PAIRS, _VALIDATION_BATCH = 2000, 250

Bags = list[tuple[list[int], list[int]]]


def write_rescaling(folder: Path, scale: float, offset: float) -> None:
    (folder / RESCALING_FILE).write_text(json.dumps({"scale": scale, "offset": offset}) + "\n")


def fit_rescaling(present: NDArray[np.float32], absent: NDArray[np.float32]) -> tuple[float, float]:
    """Fit a logistic regression on logits, in which present and absent words weigh the same.

    Few of all words are in any one sentence, so the raw probabilities crowd near zero.
    """

    def loss(line: NDArray[np.float64]) -> float:
        missed, added = -(line[0] * present + line[1]), line[0] * absent + line[1]
        return float(np.logaddexp(0, missed).mean() + np.logaddexp(0, added).mean())

    scale, offset = minimize(loss, np.array([1.0, 0.0]), method="Nelder-Mead").x
    return float(scale), float(offset)


class LexiconTask(Task):
    """Predicts which words are in a sentence's correction."""

    def __init__(
        self,
        vocabulary: Vocabulary,
        training: Sequence[Pair],
        held_out: Sequence[Pair],
        *,
        steps: int,
        batch_size: int,
        seed: int,
        sum_loss: bool,
        rescale: bool,
    ) -> None:
        self.training, self.held_out = (
            [(vocabulary.source_bag(old), vocabulary.target_bag(new)) for old, new in pairs]
            for pairs in (training, held_out)
        )
        self.steps, self._size = steps, vocabulary.target_size
        self._batch_size, self._seed, self._rescale = batch_size, seed, rescale
        self._loss_scale = self._size if sum_loss else 1

    def initialize(self, model: keras.Model) -> None:
        """With a copy bias, start from how often each word is kept, and how often it is added."""
        layer = model.get_layer(OUTPUT)
        if not layer.copy:
            return
        counts: list[Counter[int]] = [Counter(), Counter(), Counter()]
        for source, target in self.training:
            for counter, ids in zip(counts, (source, target, {*source} & {*target}), strict=True):
                counter.update(ids)
        written, wanted, kept = np.array([[each[i] for i in range(self._size)] for each in counts])
        added = logit((wanted - kept + 0.5) / (len(self.training) - written + 1))
        layer.bias.assign(added)
        layer.copy_bias.assign(logit((kept + 4.5) / (written + 5)) - added)

    def batches(self, start: int) -> Iterator[Arrays]:
        size, total = self._batch_size, len(self.training)
        per_pass = -(-total // size)
        for number in count(start // per_pass):
            order = np.random.default_rng([self._seed, number]).permutation(total)
            for chosen in np.resize(order, (per_pass, size))[max(start - number * per_pass, 0) :]:
                yield _batch([self.training[index] for index in chosen])

    def loss(self, model: keras.Model, batch: Tensors) -> Tensors:
        logits = model(dict(batch), training=True)["logits"]
        wanted = multi_hot(batch["candidates"], self._size)
        error = ops.mean(ops.binary_crossentropy(wanted, logits, from_logits=True))
        return {"loss": error * self._loss_scale}

    def error(self, model: keras.Model, bags: Bags) -> float:
        """The paper's E, the mean cross-entropy of a target word, on the first of some pairs."""
        present, absent = self._logits(model, bags)
        total = np.logaddexp(0, -present).sum() + np.logaddexp(0, absent).sum()
        return float(total / (present.size + absent.size))

    def validate(self, model: keras.Model) -> Validation:
        return Validation({"log_likelihood": -self.error(model, self.held_out)})

    def finish(self, model: keras.Model, folder: Path) -> None:
        if self._rescale:
            present, absent = self._logits(model, self.held_out)
            sample = np.random.default_rng(self._seed).choice(absent, 10 * len(present))
            write_rescaling(folder, *fit_rescaling(present, sample))

    def _logits(self, model: keras.Model, bags: Bags) -> tuple[NDArray[np.float32], ...]:
        """The logits of the words that are in the corrections, and of those that are not."""
        present, absent = [], []
        for at in range(0, min(len(bags), _VALIDATION_PAIRS), _VALIDATION_BATCH):
            batch = _batch(bags[at : at + _VALIDATION_BATCH])
            logits = model.predict_on_batch(batch)["logits"]
            wanted = multi_hot(batch["candidates"], self._size).numpy() > 0
            present.append(logits[wanted])
            absent.append(logits[~wanted])
        return np.concatenate(present), np.concatenate(absent)


def _batch(bags: Bags) -> Arrays:
    sources, targets = zip(*bags, strict=True)
    both = padded([*sources, *targets], _WIDTH_STEP)
    return {"source": both[: len(bags)], "candidates": both[len(bags) :]}
