"""What a preposition classifier learns from, and how it is validated."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass

import keras
import numpy as np
from keras import ops
from numpy.typing import NDArray

from tfgec.runtime.predictor import Arrays
from tfgec.training.recipe import Task, Tensors, Validation
from tfgec.training.weights import assign_by_path
from tfgec.treeconv.examples import Examples
from tfgec.treeconv.models import LOGITS, VECTORS
from tfgec.treeconv.trees import LABELS, PREPOSITIONS, TAGS
from tfgec.treeconv.vocabulary import PAD, SLOT, Vocabulary

# This many batches are sorted by length together, so that little of a batch is padding.
_SORTED_TOGETHER = 32
# The training step is traced anew for each size.
_PADDED_SIZES = 24, 32, 44, 64, 256
_VALIDATION_BATCH = 256
_MISTAKES_SHOWN = 30
_WORDS_PROJECTED = 3000


@dataclass
class PrepositionTask(Task):
    """Predicts the preposition that was written in each slot."""

    training: Examples
    held_out: Examples
    vocabulary: Vocabulary
    vectors: NDArray[np.float32]
    batch_size: int
    seed: int
    steps: int
    first_weights: Arrays | None = None

    def initialize(self, model: keras.Model) -> None:
        model.get_layer(VECTORS).set_weights([self.vectors])
        if self.first_weights:
            assign_by_path(model.weights, self.first_weights)

    def batches(self, start: int) -> Iterator[Arrays]:
        first, skipped = divmod(start, math.ceil(len(self.training) / self.batch_size))
        for epoch in itertools.count(first):
            for rows in self._shuffled(epoch)[skipped if epoch == first else 0 :]:
                batch = self.training[rows]
                yield {**batch.inputs(_PADDED_SIZES), "written": batch.written}

    def _shuffled(self, epoch: int) -> NDArray[np.int64]:
        """Give the rows of each batch of an epoch. A few repeat, to fill the last batch."""
        random = np.random.default_rng([self.seed, epoch])
        size = math.ceil(len(self.training) / self.batch_size) * self.batch_size
        rows = np.resize(random.permutation(len(self.training)), size)
        chunks = np.arange(size) // (self.batch_size * _SORTED_TOGETHER)
        rows = rows[np.lexsort((self.training.lengths()[rows], chunks))]
        return random.permutation(rows.reshape(-1, self.batch_size))

    def loss(self, model: keras.Model, batch: Tensors) -> Tensors:
        logits = model({name: batch[name] for name in model.input}, training=True)[LOGITS]
        written = batch["written"]
        return {
            "loss": ops.mean(ops.sparse_categorical_crossentropy(written, logits, True)),
            "accuracy": 100 * ops.mean(keras.metrics.sparse_categorical_accuracy(written, logits)),
        }

    def validate(self, model: keras.Model) -> Validation:
        examples = self.held_out[np.argsort(self.held_out.lengths())]
        batches = (
            examples[start : start + _VALIDATION_BATCH].inputs(_PADDED_SIZES)
            for start in range(0, len(examples), _VALIDATION_BATCH)
        )
        logits = np.concatenate([model(batch)[LOGITS].numpy() for batch in batches])
        losses = ops.sparse_categorical_crossentropy(examples.written, logits, True).numpy()
        predicted = logits.argmax(axis=1)
        confusion = np.zeros((len(PREPOSITIONS), len(PREPOSITIONS)), np.int64)
        np.add.at(confusion, (examples.written, predicted), 1)
        wrong = np.flatnonzero(predicted != examples.written)
        worst = wrong[np.argsort(-losses[wrong])[:_MISTAKES_SHOWN]]
        words = self.vocabulary.words[:_WORDS_PROJECTED]
        return Validation(
            scalars={
                "accuracy": 100 * float(np.mean(predicted == examples.written)),
                "loss": float(losses.mean()),
                "always_of": 100 * float(np.mean(examples.written == PREPOSITIONS.index("of"))),
            },
            confusion=(PREPOSITIONS, confusion),
            mistakes=[self._describe(examples, row, predicted[row]) for row in worst],
            embeddings={
                "words": (words, self.vectors[: len(words)]),
                "tags": (TAGS, model.get_layer("tag_table").get_weights()[0]),
                "labels": (LABELS, model.get_layer("label_table").get_weights()[0]),
            },
        )

    def _describe(self, examples: Examples, row: int, predicted: int) -> str:
        slot = f"[{PREPOSITIONS[examples.written[row]]}, not {PREPOSITIONS[predicted]}]"
        ids = examples.words[row]
        return " ".join(slot if i == SLOT else self.vocabulary.words[i] for i in ids if i != PAD)
