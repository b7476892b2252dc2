"""What a tagger learns from: the labels, or a teacher's distributions."""

from collections.abc import Mapping

from keras import ops

from tfgec.tagger.batches import NO_LABEL
from tfgec.tagger.layers import Tensor
from tfgec.tagger.model import HEADS
from tfgec.tagger.pieces import PAD

Tensors = Mapping[str, Tensor]


def label_loss(outputs: Tensors, batch: Tensors) -> Tensor:
    """Cross-entropy for each word. Where two operations give the right word, either will do."""
    first, second, insertion = ops.unstack(batch["labels"], 3, axis=-1)
    operations, insertions = (ops.cast(outputs[head], "float32") for head in HEADS)
    either = ops.logaddexp(_pick(operations, first), _pick(operations, second))
    right = ops.where(ops.equal(first, second), _pick(operations, first), either)
    loss = ops.logsumexp(operations, -1) - right
    loss += ops.logsumexp(insertions, -1) - _pick(insertions, insertion)
    return _mean(loss, ops.not_equal(first, NO_LABEL))


def teacher_loss(outputs: Tensors, taught: Tensors, batch: Tensors) -> Tensor:
    """How far each head's distribution is from the teacher's (Kullback-Leibler)."""
    loss = 0.0
    for head in HEADS:
        own, wanted = (ops.log_softmax(ops.cast(o[head], "float32")) for o in (outputs, taught))
        loss += ops.sum(ops.exp(wanted) * (wanted - own), -1)
    return _mean(loss, ops.not_equal(batch["labels"][..., 0], NO_LABEL))


def imitation_loss(outputs: Tensors, taught: Tensors, batch: Tensors) -> Tensor:
    """How far the vectors are from the teacher's. They teach at every piece, errors or none."""
    wanted = ops.cast(taught["vectors"], "float32")
    # A few of RoBERTa's dimensions are far larger than the rest, and would be all that counts.
    wanted = (wanted - ops.mean(wanted, (0, 1))) / (ops.std(wanted, (0, 1)) + 1e-3)
    error = ops.square(ops.cast(outputs["imitation"], "float32") - wanted)
    return _mean(ops.mean(error, -1), ops.not_equal(batch["pieces"], PAD))


def _pick(logits: Tensor, labels: Tensor) -> Tensor:
    return ops.take_along_axis(logits, ops.maximum(labels, 0)[..., None], axis=-1)[..., 0]


def _mean(values: Tensor, mask: Tensor) -> Tensor:
    weights = ops.cast(mask, "float32")
    return ops.sum(values * weights) / ops.maximum(ops.sum(weights), 1)
