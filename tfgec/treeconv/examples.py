"""Turns each slot of a forest into the classifier's input."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from tfgec.treeconv.forest import Forest, Integers
from tfgec.treeconv.trees import LABELS, PREPOSITIONS
from tfgec.treeconv.vocabulary import PAD, SLOT, Vocabulary

# When a sentence must be cut, this many words each side of the slot are always kept.
ALWAYS_KEPT = 4
# And no word further from the slot than this, or than the length cut to, is considered.
_REACH = 32


@dataclass(frozen=True, slots=True)
class Examples:
    """A row for each slot: the words around it in order, then padding.

    The slot's own word, tag and label are hidden. Other prepositions stay as written.

    Attributes:
        words: vocabulary ids, with `SLOT` in the slot.
        tags: indices into `TAGS`.
        labels: indices into `LABELS`.
        heads: the column of each word's head, or -1 if it has none in the row.
        written: the index into `PREPOSITIONS` of the word that stood in the slot.
    """

    words: Integers
    tags: NDArray[np.int8]
    labels: NDArray[np.int8]
    heads: NDArray[np.int16]
    written: Integers

    @classmethod
    def of(cls, forest: Forest, vocabulary: Vocabulary, length: int) -> Self:
        """Make the examples of a forest, with at most `length` words in each."""
        positions = _nearest(forest, length)
        present = positions >= 0
        is_slot = positions == forest.slots[:, None]
        shown = present & ~is_slot
        words = np.where(shown, vocabulary.ids(forest.lexicon)[forest.words[positions]], PAD)
        words[is_slot] = SLOT

        heads = forest.heads[positions]
        is_head = heads[:, :, None] == positions[:, None, :]
        has_head = present & (heads != positions) & is_head.any(-1)
        written = (forest.lexicon[word].lower() for word in forest.words[forest.slots])
        return cls(
            words=words,
            tags=np.where(shown, forest.tags[positions], 0).astype(np.int8),
            labels=np.where(shown, forest.labels[positions], 0).astype(np.int8),
            heads=np.where(has_head, is_head.argmax(-1), -1).astype(np.int16),
            written=np.array([PREPOSITIONS.index(word) for word in written], np.int32),
        )

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """Put examples of one length together."""
        names = (field.name for field in fields(cls))
        return cls(*(np.concatenate([getattr(part, name) for part in parts]) for name in names))

    def __len__(self) -> int:
        return len(self.written)

    def __getitem__(self, rows: slice | NDArray[np.integer[Any]]) -> Self:
        return type(self)(*(getattr(self, field.name)[rows] for field in fields(self)))

    def lengths(self) -> Integers:
        """Count the words of each row."""
        return np.asarray(np.count_nonzero(self.words != PAD, axis=1), np.int32)

    def inputs(self, sizes: Sequence[int] = ()) -> dict[str, NDArray[Any]]:
        """Give the network's inputs, with the heads spelt out as the paper's adjacency matrix.

        Rows are as wide as the longest, or as the first of `sizes` that holds it.
        """
        longest = self.lengths().max()
        longest = min(
            next((size for size in sizes if size >= longest), longest), self.words.shape[1]
        )
        is_parent = (self.heads[:, :longest, None] == np.arange(longest)).astype(np.int8)
        return {
            "words": self.words[:, :longest],
            "tags": self.tags[:, :longest].astype(np.int32),
            "labels": self.labels[:, :longest].astype(np.int32),
            "adjacency": (is_parent.transpose(0, 2, 1) - is_parent).astype(np.float32),
        }


def _nearest(forest: Forest, length: int) -> Integers:
    """Give the positions of the words to keep for each slot, in order, padded with -1.

    First come the slot's neighbours in the sentence and in the tree, then the words two steps
    away in the tree, then the rest by distance.
    """
    reach = max(_REACH, length)
    offsets = np.arange(-reach, reach + 1, dtype=np.int32)
    slots, trees = forest.slots[:, None], forest.trees_of_slots()[:, None]
    positions = slots + offsets
    inside = (positions >= forest.bounds[trees]) & (positions < forest.bounds[trees + 1])
    positions = np.where(inside, positions, slots)

    heads, parent = forest.heads[positions], forest.heads[slots]
    one_step = (heads == slots) | (positions == parent) | (abs(offsets) <= ALWAYS_KEPT)
    two_steps = (
        (forest.heads[heads] == slots) | (heads == parent) | (positions == forest.heads[parent])
    ) & (forest.labels[positions] != LABELS.index("punct"))
    rank = np.select([~inside, one_step, two_steps], [3, 0, 1], 2) * len(offsets) + abs(offsets)
    chosen = np.argsort(rank, axis=1, kind="stable")[:, :length]

    end = len(forest.words)
    kept = np.sort(np.take_along_axis(np.where(inside, positions, end), chosen, 1))
    return np.where(kept < end, kept, -1)
