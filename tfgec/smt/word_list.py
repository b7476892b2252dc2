"""A numbered list of words in a model folder, for Python and for a SavedModel's text signature."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from tfgec.text.files import read_text


def write_words(path: Path, words: Iterable[str]) -> None:
    path.write_text("\n".join(words), encoding="utf-8", newline="\n")


def read_words(path: Path) -> list[str]:
    return read_text(path).split("\n")


def lookup_table(words: Sequence[str], default: int) -> Any:
    """A TensorFlow table from each word to its number."""
    import tensorflow as tf

    numbers = tf.lookup.KeyValueTensorInitializer(words, tf.range(len(words)))
    return tf.lookup.StaticHashTable(numbers, default)
