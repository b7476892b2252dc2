"""The SavedModel's default signature, which takes words as strings and gives tags by name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import tensorflow as tf
import tensorflow_text

from tfgec.tagger import pieces
from tfgec.tagger.model import HEADS
from tfgec.tagger.tags import Tags
from tfgec.training.recipe import Tensors


class TextModule(tf.Module):
    """Does in the graph what `PieceEncoder` does.

    It takes `words` (batch, length), padded with "", of at most 126 pieces a row. To the network's
    outputs it adds `starts`, where the start marker and each word begin in them, and the tags by
    name: `operations_name` and `insertions_name`.
    """

    def __init__(self, folder: Path, network: Callable[[Tensors], Tensors]) -> None:
        super().__init__()
        self.tokenizer = tensorflow_text.SentencepieceTokenizer(
            (folder / pieces.FILE_NAME).read_bytes()
        )
        self._tags = Tags.load(folder)
        self._network = network

    @tf.function(input_signature=[tf.TensorSpec([None, None], tf.string, "words")], autograph=False)
    def serve(self, words: Any) -> Tensors:
        rows = tf.ragged.boolean_mask(words, tf.not_equal(words, ""))
        by_word = rows.with_flat_values(self._encode(rows.flat_values))
        marker = tf.ones([tf.shape(words)[0], 1], tf.int32)
        ids = tf.concat([marker * pieces.START, by_word.merge_dims(1, 2), marker * pieces.END], 1)
        longest = tf.reduce_max(ids.row_lengths())
        too_long = f"a sentence has more than {pieces.WINDOW} pieces: send it in parts"
        with tf.control_dependencies([tf.Assert(longest <= pieces.WINDOW, [too_long])]):
            outputs = dict(self._network({"pieces": ids.to_tensor(pieces.PAD)}))
        lengths = tf.cast(by_word.row_lengths(2).to_tensor(), tf.int32)
        outputs["starts"] = tf.cumsum(tf.concat([marker, lengths], 1), 1, exclusive=True)
        for head in HEADS:
            outputs[f"{head}_name"] = tf.gather(getattr(self._tags, head), outputs[head])
        return outputs

    def _encode(self, words: Any) -> Any:
        attached = tf.strings.regex_full_match(words, pieces.ATTACHED)
        text = tf.strings.substr(tf.where(attached, words, " " + words), 0, pieces.MAX_WORD_BYTES)
        data = tf.strings.bytes_split(text)
        codes = tf.cast(tf.io.decode_raw(data.flat_values, tf.uint8, fixed_length=1), tf.int32)
        spelt = data.with_flat_values(tf.gather(pieces.BYTE_CHARACTERS, codes[:, 0]))
        ids = self.tokenizer.tokenize(tf.strings.reduce_join(spelt, 1))
        return ids[:, : pieces.MAX_WORD_PIECES]
