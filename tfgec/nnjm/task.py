"""The joint model's batches, loss and validation."""

from collections.abc import Iterator

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tfgec.nnjm.model import VECTORS
from tfgec.nnjm.steps import KEEP_ID, Steps
from tfgec.runtime.predictor import Arrays
from tfgec.training.recipe import Task, Tensors, Validation

# Copies are nine steps in ten and teach little, so a pass takes only this share of them.
_COPIES = 0.2
# Beside synthetic errors, the learners' share of a batch grows from the first step to the last.
_FIRST_SHARE, _LAST_SHARE = 0.03, 0.55
# The passes over the learners' text in a run of the default length, and the most in a long one.
_PASSES, _MOST_PASSES = 5, 8
_VALIDATION_STEPS = 40_000
_VALIDATION_BATCH = 4000


class JointTask(Task):
    """Predicts the steps of learners' corrections, and of synthetic ones if there are any."""

    def __init__(
        self,
        learners: Steps,
        synthetic: Steps,
        held_out: Steps,
        vectors: NDArray[np.float32] | None,
        *,
        steps: int,
        batch_size: int,
        seed: int,
    ) -> None:
        self._corpora, self._held_out, self._vectors = (learners, synthetic), held_out, vectors
        rng = np.random.default_rng(seed)
        batches_a_pass = len(_one_pass(learners, rng)) / batch_size
        mixed = len(synthetic.labels) > 0
        mean_share = (_FIRST_SHARE + _LAST_SHARE) / 2 if mixed else 1
        self.steps = steps or 1 + int(_PASSES * batches_a_pass / mean_share)
        shares = _learner_shares(self.steps, batches_a_pass) if mixed else np.ones(self.steps)
        of_learners = np.rint(shares * batch_size).astype(int)
        self._bounds = [np.cumsum([0, *sizes]) for sizes in (of_learners, batch_size - of_learners)]
        self._orders = [
            _passes(corpus, bounds[-1], rng)
            for corpus, bounds in zip(self._corpora, self._bounds, strict=True)
        ]

    def initialize(self, model: keras.Model) -> None:
        if self._vectors is not None:
            model.get_layer(VECTORS).set_weights([self._vectors])

    def batches(self, start: int) -> Iterator[Arrays]:
        while True:
            step, start = start % self.steps, start + 1
            parts = [
                (corpus, order[bounds[step] : bounds[step + 1]])
                for corpus, order, bounds in zip(
                    self._corpora, self._orders, self._bounds, strict=True
                )
            ]
            yield {
                "words": np.vstack([corpus.windows(chosen) for corpus, chosen in parts]),
                "labels": np.hstack([corpus.labels[chosen] for corpus, chosen in parts]),
            }

    def loss(self, model: keras.Model, batch: Tensors) -> Tensors:
        scores = model({"words": batch["words"]}, training=True)["log_probabilities"]
        # Lowering a copy's odds as the sampling did leaves the model's own odds the true ones.
        scores += np.log(_COPIES) * (np.arange(scores.shape[1]) == KEEP_ID).astype("float32")
        losses = ops.sparse_categorical_crossentropy(batch["labels"], scores, from_logits=True)
        return {"loss": ops.mean(losses)}

    def validate(self, model: keras.Model) -> Validation:
        labels = self._held_out.labels[:_VALIDATION_STEPS]
        windows = self._held_out.windows(slice(len(labels)))
        scores = np.vstack(
            [
                model.predict_on_batch({"words": part})["log_probabilities"]
                for part in np.split(
                    windows, range(_VALIDATION_BATCH, len(labels), _VALIDATION_BATCH)
                )
            ]
        )
        predicted = scores.argmax(axis=1)
        right = np.sum((predicted == labels) & (labels != KEEP_ID))
        return Validation(
            {
                "log_likelihood": float(scores[np.arange(len(labels)), labels].mean()),
                "step_precision": 100 * right / max(np.sum(predicted != KEEP_ID), 1),
                "step_recall": 100 * right / max(np.sum(labels != KEEP_ID), 1),
            }
        )


def _learner_shares(steps: int, batches_a_pass: float) -> NDArray[np.float64]:
    """The longer a run, the later their share rises, so that it does not learn them by heart."""
    rise, mean = _LAST_SHARE - _FIRST_SHARE, _MOST_PASSES * batches_a_pass / steps
    power = max(1, rise / max(mean - _FIRST_SHARE, _FIRST_SHARE) - 1)
    return _FIRST_SHARE + rise * np.linspace(0, 1, steps) ** power


def _one_pass(steps: Steps, rng: np.random.Generator) -> NDArray[np.intp]:
    taken = (steps.labels != KEEP_ID) | (rng.random(len(steps.labels)) < _COPIES)
    return rng.permutation(np.flatnonzero(taken))


def _passes(steps: Steps, total: int, rng: np.random.Generator) -> NDArray[np.intp]:
    passes = [np.empty(0, np.intp)]
    while total > 0:
        passes.append(_one_pass(steps, rng))
        total -= len(passes[-1])
    return np.concatenate(passes)
