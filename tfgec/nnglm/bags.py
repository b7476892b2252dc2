"""Sentences as bags of word ids. The target vocabulary is the start of the source's."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tfgec.smt.word_list import read_words

WORDS_FILE = "words.txt"
RESERVED = "", "<unknown>"
PAD, UNKNOWN = range(len(RESERVED))


class Vocabulary:
    """Numbers words as they are written."""

    def __init__(self, folder: Path, target_size: int) -> None:
        self.words = read_words(folder / WORDS_FILE)
        self.target_size = min(target_size, len(self.words))
        self._ids = {word: number for number, word in enumerate(self.words)}

    def source_bag(self, words: Iterable[str]) -> list[int]:
        return sorted({self._ids.get(word, UNKNOWN) for word in words})

    def target_id(self, word: str) -> int:
        number = self._ids.get(word, UNKNOWN)
        return number if number < self.target_size else UNKNOWN

    def target_bag(self, words: Iterable[str]) -> list[int]:
        return sorted(set(map(self.target_id, words)))


def padded(bags: Sequence[Sequence[int]], multiple: int = 1) -> NDArray[np.int32]:
    """Stack bags, at a width that is a multiple of the given one."""
    width = -(-max(1, *map(len, bags)) // multiple) * multiple
    return np.array([[*bag, *[PAD] * (width - len(bag))] for bag in bags], np.int32)
