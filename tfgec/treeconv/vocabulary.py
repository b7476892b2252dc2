"""The words that a model knows, and their pretrained vectors."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tfgec.errors import TfgecError
from tfgec.text.files import read_text

FILE = "vocabulary.txt"
# Upper case keeps these apart from any word of a text, which is looked up in lower case.
RESERVED = ("[PAD]", "[UNKNOWN]", "[SLOT]")
PAD, UNKNOWN, SLOT = range(len(RESERVED))
DIGIT = "[0-9]"


class Vocabulary:
    """Numbers words, commonest first, after the reserved entries."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self._ids = {word: number for number, word in enumerate(words)}

    def ids(self, words: Iterable[str]) -> NDArray[np.int32]:
        """Look up words as they are written."""
        return np.array([self._ids.get(_key(word), UNKNOWN) for word in words], np.int32)

    def save(self, folder: Path) -> None:
        """Write the words into a model's folder."""
        (folder / FILE).write_text("\n".join(self.words), encoding="utf-8", newline="\n")

    @classmethod
    def load(cls, folder: Path) -> Self:
        """Read the words of a model's folder."""
        return cls(read_text(folder / FILE).split("\n"))


def read_vectors(path: Path, limit: int) -> tuple[Vocabulary, NDArray[np.float32]]:
    """Read the first `limit` words of a file in GloVe's text format."""
    vectors: dict[str, NDArray[np.float32]] = {}
    width = 0
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if len(vectors) == limit:
            break
        if not line.strip():
            continue
        word, *values = line.rstrip().split(" ")
        width = width or len(values)
        try:
            vector = np.array(values, np.float32)
            if not 0 < len(vector) == width or not np.isfinite(vector).all():
                raise ValueError
        except ValueError:
            raise TfgecError(
                f"{path}:{number}: expected a word and {width or 'its'} numbers, apart by spaces"
            ) from None
        vectors.setdefault(_key(word), vector)
    if not vectors:
        raise TfgecError(f"{path}: holds no word vectors")
    reserved = np.zeros((len(RESERVED), width), np.float32)
    return Vocabulary([*RESERVED, *vectors]), np.vstack([reserved, *vectors.values()])


def _key(word: str) -> str:
    """Only a number's shape matters to a preposition: "in 0000", "at 00:00"."""
    return word.lower() if word.isalpha() else re.sub(DIGIT, "0", word.lower())
