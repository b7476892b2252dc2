"""Packs labelled sentences into batches of one fixed shape, with next to no padding."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from tfgec.edits import Pair
from tfgec.tagger.pieces import PAD, WINDOW, PieceEncoder
from tfgec.tagger.tags import UNCHANGED, Labeller

Batch = dict[str, NDArray[np.int32]]

NO_LABEL = -1
# A batch is closed once this many sentences have found no room in it.
_MAX_WAITING = 12


def pack(
    pairs: Iterable[Pair], encoder: PieceEncoder, labeller: Labeller, rows: int
) -> Iterator[Batch]:
    """Yield `pieces` (rows, WINDOW) and `labels` (rows, WINDOW, 3), set on words' first pieces.

    Sentences longer than the window are left out.
    """
    waiting: list[NDArray[np.int32]] = []
    grid, used = _empty(rows)

    def place(sentence: NDArray[np.int32]) -> bool:
        room = WINDOW - used - len(sentence)
        row = np.where(room < 0, WINDOW, room).argmin()
        if room[row] < 0:
            return False
        grid[row, used[row] : used[row] + len(sentence)] = sentence
        used[row] += len(sentence)
        return True

    def close() -> Batch:
        nonlocal grid, used, waiting
        batch = {"pieces": grid[..., 0], "labels": grid[..., 1:]}
        grid, used = _empty(rows)
        waiting = [sentence for sentence in waiting if not place(sentence)]
        return batch

    for source, target in pairs:
        pieces, starts = encoder.encode(source)
        if len(pieces) > WINDOW:
            continue
        sentence = np.full((len(pieces), 4), NO_LABEL, np.int32)
        sentence[:, 0] = pieces
        sentence[starts, 1:] = UNCHANGED
        for position, label in labeller.label(source, target).items():
            sentence[starts[position], 1:] = label
        if not place(sentence):
            waiting.append(sentence)
        if len(waiting) >= _MAX_WAITING:
            yield close()
    while used.any():
        yield close()


def _empty(rows: int) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    grid = np.full((rows, WINDOW, 4), NO_LABEL, np.int32)
    grid[..., 0] = PAD
    return grid, np.zeros(rows, np.int64)
