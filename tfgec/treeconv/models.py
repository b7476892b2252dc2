"""The three networks, as functional models from `Examples.inputs()` to the logits of the 13."""

from typing import Any, NamedTuple

import keras
from keras import layers, ops

from tfgec.treeconv.layers import Tensor, TreeConv, WordDense
from tfgec.treeconv.readout import AttentionPool, SlotNeighbours, SlotOffsets
from tfgec.treeconv.trees import LABELS, PREPOSITIONS, TAGS
from tfgec.treeconv.vocabulary import UNKNOWN

VECTORS = "vectors"
LOGITS = "logits"
_WINDOW = 3
_OFFSET_REACH = 8
_GATE_WIDTH = 8
_POOLS = 4


class Lexicon(NamedTuple):
    """The sizes of the word tables: frozen vectors for all, learnt ones for the commonest."""

    words: int
    vector_width: int
    learnt_words: int
    learnt_width: int


def baseline_model(lexicon: Lexicon, tag_width: int) -> keras.Model:
    """The paper's baseline: the slot's parent and children, through three dense layers of 26."""
    inputs = _inputs()
    hidden = _parent_and_children(inputs, _paper_embeddings(inputs, lexicon, tag_width))
    for number in range(3):
        hidden = layers.Dense(2 * len(PREPOSITIONS), "tanh", name=f"hidden_{number}")(hidden)
    return _classifier(inputs, hidden, "baseline")


def paper_model(lexicon: Lexicon, tag_width: int, depth: int, **tree: Any) -> keras.Model:
    """The paper's network: words and tags each through a tree convolution, then the read-out."""
    inputs = _inputs()
    words, tags, labels = _paper_embeddings(inputs, lexicon, tag_width)
    if depth:
        words = TreeConv(depth, name="word_tree", **tree)([words, labels, inputs["adjacency"]])
        tags = TreeConv(depth, name="tag_tree", **tree)([tags, labels, inputs["adjacency"]])
    hidden = _parent_and_children(inputs, [words, tags, labels])
    hidden = layers.Dense(len(PREPOSITIONS), "tanh", name="hidden")(hidden)
    return _classifier(inputs, hidden, "paper")


def wide_model(
    lexicon: Lexicon, depth: int, hidden_width: int, dropout: float, **tree: Any
) -> keras.Model:
    """Residual tree convolutions, read out at the slot's neighbours in tree and sentence."""
    inputs = _inputs()
    words, adjacency, width = inputs["words"], inputs["adjacency"], lexicon.learnt_width
    offsets = SlotOffsets(_OFFSET_REACH)(words)
    states = (
        WordDense(width, name="projection")(_vectors(words, lexicon))
        + _learnt_vectors(words, lexicon)
        + layers.Embedding(len(TAGS), width, name="tag_table")(inputs["tags"])
        + layers.Embedding(len(LABELS), width, name="label_table")(inputs["labels"])
        + layers.Embedding(2 * _OFFSET_REACH + 1, width, name="offset_table")(offsets)
    )
    gates = layers.Embedding(len(LABELS), _GATE_WIDTH, name="gate_table")(inputs["labels"])
    for number in range(depth):
        mixed = TreeConv(name=f"tree_{number}", **tree)([states, gates, adjacency])
        states = states + WordDense(width, "relu", name=f"tree_{number}_dense")(mixed)

    neighbours = SlotNeighbours(_WINDOW)([states, words, adjacency])
    pooled = AttentionPool(_POOLS, name="pool")([states, words])
    hidden = layers.LayerNormalization(name="norm")(layers.Concatenate()([neighbours, pooled]))
    for number, units in enumerate((hidden_width, hidden_width // 2)):
        hidden = layers.Dense(units, "relu", name=f"hidden_{number}")(hidden)
        hidden = layers.Dropout(dropout)(hidden)
    return _classifier(inputs, hidden, "wide")


def with_log_probabilities(model: keras.Model) -> keras.Model:
    """The network as it is served."""
    return keras.Model(model.input, {"log_probabilities": ops.log_softmax(model.output[LOGITS])})


def _inputs() -> dict[str, Tensor]:
    ids = {
        name: keras.Input((None,), dtype="int32", name=name) for name in ("words", "tags", "labels")
    }
    return {**ids, "adjacency": keras.Input((None, None), name="adjacency")}


def _vectors(words: Tensor, lexicon: Lexicon) -> Tensor:
    table = layers.Embedding(lexicon.words, lexicon.vector_width, trainable=False, name=VECTORS)
    return table(words)


def _learnt_vectors(words: Tensor, lexicon: Lexicon) -> Tensor:
    rows = min(lexicon.words, lexicon.learnt_words)
    table = layers.Embedding(rows, lexicon.learnt_width, name="learnt_vectors")
    return table(ops.where(words < rows, words, UNKNOWN))


def _paper_embeddings(inputs: dict[str, Tensor], lexicon: Lexicon, tag_width: int) -> list[Tensor]:
    words = _vectors(inputs["words"], lexicon)
    if lexicon.learnt_width:
        words = layers.Concatenate()([words, _learnt_vectors(inputs["words"], lexicon)])
    return [
        words,
        layers.Embedding(len(TAGS), tag_width, name="tag_table")(inputs["tags"]),
        layers.Embedding(len(LABELS), tag_width, name="label_table")(inputs["labels"]),
    ]


def _parent_and_children(inputs: dict[str, Tensor], states: list[Tensor]) -> Tensor:
    return SlotNeighbours()([layers.Concatenate()(states), inputs["words"], inputs["adjacency"]])


def _classifier(inputs: dict[str, Tensor], hidden: Tensor, name: str) -> keras.Model:
    logits = layers.Dense(len(PREPOSITIONS), dtype="float32", name=LOGITS)(hidden)
    return keras.Model(inputs, {LOGITS: logits}, name=name)
