"""Describes a correction as a row of steps, each with the window from which it is predicted.

Devlin et al. (2014) predict each target word from a window around its source word and from the
target words before it. Nearly every word of a correction is a copy, so here the target word is
named relative to its source word: "the same", "its plural", "insert 'the'". A few hundred such
steps stand for the whole vocabulary, and deleting a word is one too.
"""

from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from tfgec.edits import Pair
from tfgec.english.lexicon import Lexicon
from tfgec.english.operations import DELETE, FORM, KEEP, REPLACE
from tfgec.english.word_classes import AUXILIARIES
from tfgec.smt.alignment import link_words
from tfgec.smt.word_classes import WordClasses
from tfgec.smt.word_list import read_words

Ids = NDArray[np.int32]

WORDS_FILE, STEPS_FILE = "words.txt", "steps.txt"
# The edge of a sentence is the empty word. The others stand for words outside the vocabulary.
RESERVED_WORDS = "", "<unknown>", "<Name>", "<number>"
EDGE, UNKNOWN, NAME, NUMBER = range(len(RESERVED_WORDS))
INSERT, CASE = "INSERT:", "CASE"
# A prefix alone stands for any word or form that has no step of its own.
RESERVED_STEPS = KEEP, DELETE, CASE, INSERT, REPLACE, FORM
KEEP_ID = 0
_ABSENT = -1


@dataclass(frozen=True)
class Window:
    """How many source words a step sees on each side of its own, and how many target words."""

    left: int
    right: int
    history: int

    @property
    def width(self) -> int:
        return self.left + 1 + self.right + self.history


def name_step(old: str, new: str, classes: WordClasses) -> str:
    """Name the step that makes `new` from a different word `old`. Either may be empty."""
    if not new:
        return DELETE
    if not old:
        return INSERT + new.lower()
    if old.lower() == new.lower():
        return CASE
    form = old.lower() not in AUXILIARIES and classes.inflections(old).get(new)
    return FORM + form if form else REPLACE + new.lower()


class Steps:
    """The steps of many pairs, in a row. Each pair ends with one that keeps the sentence's edge.

    Attributes:
        labels: the number of each step.
        starts: the first step of each pair.
    """

    def __init__(self, links: Ids, window: Window) -> None:
        old, new, labels = links.reshape(-1, 3).T
        real = labels != _ABSENT
        self.labels: Ids = labels[real]
        self.starts = np.flatnonzero(~real[np.flatnonzero(real) - 1])
        self._window = window
        self._source, self._target = old[old != _ABSENT], new[new != _ABSENT]
        self._source_at, self._target_at = (
            (np.cumsum(side != _ABSENT, dtype=np.int32) - (side != _ABSENT))[real]
            for side in (old, new)
        )

    def windows(self, chosen: NDArray[np.intp] | slice) -> Ids:
        """For each chosen step: its source window, and then its target history."""
        around = np.arange(-self._window.left, self._window.right + 1)
        before = np.arange(-self._window.history, 0)
        source = self._source[self._source_at[chosen, None] + around]
        return np.hstack([source, self._target[self._target_at[chosen, None] + before]])


class Encoder:
    """Turns pairs of sentences into steps, by the word lists of a model folder."""

    def __init__(self, folder: Path, window: Window) -> None:
        self._window = window
        self._words = _WordIds((word, n) for n, word in enumerate(read_words(folder / WORDS_FILE)))
        self._words[""] = _ABSENT
        self._steps = {name: n for n, name in enumerate(read_words(folder / STEPS_FILE))}
        self._classes = WordClasses(Lexicon.load(folder))

    def encode(self, pairs: Iterable[Pair]) -> Steps:
        window, ids = self._window, self._words
        gap = (EDGE, EDGE, _ABSENT) * max(window.left, window.right, window.history)
        links = array("i", gap)
        for source, target in pairs:
            row: list[int] = []
            for old, new in link_words(source, target):
                row += ids[old], ids[new], KEEP_ID if old == new else self._step(old, new)
            links.fromlist([*row, EDGE, EDGE, KEEP_ID, *gap])
        return Steps(np.asarray(links), window)

    def _step(self, old: str, new: str) -> int:
        name = name_step(old, new, self._classes)
        return self._steps.get(name) or self._steps[name[: name.index(":") + 1]]


class _WordIds(dict[str, int]):
    def __missing__(self, word: str) -> int:
        return NAME if "A" <= word[0] <= "Z" else NUMBER if "0" <= word[0] <= "9" else UNKNOWN
