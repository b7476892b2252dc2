"""Scores a tagger tag by tag while it trains. `tfgec evaluate` scores its corrections."""

from collections.abc import Sequence
from typing import Any

import keras
import numpy as np
from numpy.typing import NDArray

from tfgec.english.operations import GENERAL_OPERATIONS
from tfgec.tagger.batches import NO_LABEL, Batch
from tfgec.tagger.model import HEADS
from tfgec.tagger.pieces import PieceEncoder
from tfgec.tagger.tags import BEYOND, UNCHANGED, Tags
from tfgec.training.recipe import Validation

_THRESHOLD = 0.5
_MISTAKES = 20
_CONTEXT_PIECES = 8


def validate(
    model: keras.Model,
    batches: Sequence[Batch],
    tags: Tags,
    encoder: PieceEncoder,
    tag_vectors: NDArray[Any],
) -> Validation:
    """Count a tag as proposed where it changes something and has over half the probability."""
    best = np.concatenate([_best_tags(model, batch) for batch in batches])
    pieces = np.concatenate([batch["pieces"].ravel() for batch in batches])
    labels = np.concatenate([batch["labels"].reshape(-1, 3) for batch in batches])
    at_word = np.flatnonzero(labels[:, 0] != NO_LABEL)
    chosen, probability = best[at_word, :, 0].astype(int), best[at_word, :, 1]
    wanted, also_right = labels[at_word][:, [0, 2]], labels[at_word][:, [1, 2]]

    right = (chosen == wanted) | (chosen == also_right)
    proposed = (chosen > BEYOND) & (probability > _THRESHOLD)
    hits, errors = (proposed & right).sum(), (wanted != UNCHANGED).sum()
    scalars = {
        "tag_f05": 125 * hits / max(proposed.sum() + errors / 4, 1),
        "tag_precision": 100 * hits / max(proposed.sum(), 1),
        "tag_recall": 100 * hits / max(errors, 1),
    }

    names = [*GENERAL_OPERATIONS, "REPLACE"]
    classes = np.minimum([wanted[:, 0], np.where(right, wanted, chosen)[:, 0]], len(names) - 1)
    confusion = np.zeros((len(names), len(names)), int)
    np.add.at(confusion, tuple(classes), 1)

    wrong = np.flatnonzero(~right[:, 0])
    mistakes = []
    for index in wrong[np.argsort(-probability[wrong, 0])[:_MISTAKES]]:
        at = at_word[index]
        before = encoder.decode(pieces[max(0, at - _CONTEXT_PIECES) : at].tolist())
        after = encoder.decode(pieces[at : at + _CONTEXT_PIECES].tolist())
        said, truth = (tags.operations[tag[index, 0]] for tag in (chosen, wanted))
        mistakes.append(f"{before} |{after}: {said} ({probability[index, 0]:.2f}), not {truth}")
    return Validation(
        scalars, (names, confusion), mistakes, {"operations": (tags.operations, tag_vectors)}
    )


def _best_tags(model: keras.Model, batch: Batch) -> NDArray[Any]:
    """Give (pieces, heads, 2): the likeliest tag and its probability."""
    outputs = model.predict_on_batch({"pieces": batch["pieces"]})
    heads = [np.asarray(keras.ops.softmax(outputs[head].astype("float32"))) for head in HEADS]
    best = [np.stack([head.argmax(-1), head.max(-1)], -1).reshape(-1, 2) for head in heads]
    return np.stack(best, 1)
