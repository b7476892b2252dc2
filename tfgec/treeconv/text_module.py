"""The SavedModel's default signature, which takes words, tags and labels as strings."""

from collections.abc import Callable
from typing import Any

import tensorflow as tf

from tfgec.training.recipe import Tensors, lookup_table
from tfgec.treeconv.trees import LABELS, TAGS
from tfgec.treeconv.vocabulary import DIGIT, PAD, SLOT, UNKNOWN, Vocabulary


class TextModule(tf.Module):
    """Looks strings up in the graph. Rows are padded with "", and `slot` is a word's index."""

    def __init__(self, vocabulary: Vocabulary, network: Callable[[Tensors], Tensors]) -> None:
        super().__init__()
        self.word_ids = lookup_table(vocabulary.words, UNKNOWN)
        self.tag_ids = lookup_table(TAGS, 0)
        self.label_ids = lookup_table(LABELS, 0)
        self._network = network

    @tf.function(
        input_signature=[
            tf.TensorSpec([None, None], tf.string, "words"),
            tf.TensorSpec([None, None], tf.string, "tags"),
            tf.TensorSpec([None, None], tf.string, "labels"),
            tf.TensorSpec([None, None, None], tf.float32, "adjacency"),
            tf.TensorSpec([None], tf.int32, "slot"),
        ],
        autograph=False,
    )
    def serve(self, words: Any, tags: Any, labels: Any, adjacency: Any, slot: Any) -> Tensors:
        keys = tf.strings.regex_replace(tf.strings.lower(words, "utf-8"), DIGIT, "0")
        ids = tf.where(tf.equal(words, ""), PAD, self.word_ids.lookup(keys))
        is_slot = tf.equal(tf.range(tf.shape(words)[1])[None], slot[:, None])
        return self._network(
            {
                "words": tf.where(is_slot, SLOT, ids),
                "tags": tf.where(is_slot, 0, self.tag_ids.lookup(tags)),
                "labels": tf.where(is_slot, 0, self.label_ids.lookup(labels)),
                "adjacency": adjacency,
            }
        )
