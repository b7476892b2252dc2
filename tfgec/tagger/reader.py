"""Runs the network over a sentence of any length."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tfgec.runtime.predictor import Predictor
from tfgec.tagger.pieces import WINDOW, PieceEncoder
from tfgec.tagger.tags import BEYOND, UNCHANGED


class Reading(NamedTuple):
    """The likeliest tags at the start of a sentence (row 0) and at each word, best first."""

    operations: NDArray[Any]
    operations_probability: NDArray[Any]
    insertions: NDArray[Any]
    insertions_probability: NDArray[Any]

    def soundness(self, harmless: tuple[NDArray[Any], NDArray[Any]] | None = None) -> NDArray[Any]:
        """For each row, the probability that neither its word nor the gap after it needs work.

        `harmless` marks the operations and the insertions that do not count as work.
        """
        is_word = harmless[0][self.operations] if harmless else self.operations == UNCHANGED
        is_gap = harmless[1][self.insertions] if harmless else self.insertions == UNCHANGED
        word, gap = is_word * self.operations_probability, is_gap * self.insertions_probability
        return np.asarray(word.sum(1) * gap.sum(1))

    def mendable(self) -> tuple[list[float], list[float]]:
        """For each row, the probability of the tags that change its word, and of its insertions."""
        word = (self.operations > BEYOND) * self.operations_probability
        gap = (self.insertions > BEYOND) * self.insertions_probability
        return word.sum(1).tolist(), gap.sum(1).tolist()


class Reader:
    """Sends one sentence a call: int8 scales by the whole input, so neighbours would show."""

    def __init__(self, encoder: PieceEncoder, predictor: Predictor) -> None:
        self._encoder = encoder
        self._predictor = predictor

    def read(self, words: Sequence[str]) -> Reading:
        pieces, starts = self._encoder.encode(words)
        if len(pieces) > WINDOW:
            return self._read_in_windows(words, np.array([*starts[1:], len(pieces) - 1]))
        outputs = self._predictor.predict({"pieces": np.array([pieces], np.int32)})
        rows = np.array(starts)
        return Reading(*(outputs[name][0].take(rows, 0) for name in Reading._fields))

    def _read_in_windows(self, words: Sequence[str], offsets: NDArray[Any]) -> Reading:
        """A window's edges look like a sentence's ends, so only its middle is believed."""
        parts = []
        start = rows_done = 0
        while rows_done <= len(words):
            end = int(np.searchsorted(offsets, offsets[start] + WINDOW - 2, "right")) - 1
            margin = (end - start) // 6
            last_row = end if end == len(words) else end - margin
            reading = self.read(words[start:end])
            parts.append([array[rows_done - start : last_row - start + 1] for array in reading])
            start, rows_done = last_row - margin, last_row + 1
        return Reading(*map(np.concatenate, zip(*parts, strict=True)))
