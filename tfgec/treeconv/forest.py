"""Many trees as flat arrays: the form in which parses are cached and features are made."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from tfgec.treeconv.trees import LABELS, TAGS, Tree

Integers = NDArray[np.int32]

_TAG_IDS = {tag: number for number, tag in enumerate(TAGS)}
_LABEL_IDS = {label: number for number, label in enumerate(LABELS)}


@dataclass(frozen=True, slots=True)
class Forest:
    """Trees laid end to end. A position is a word's index in the whole forest.

    Attributes:
        lexicon: the distinct words, as written.
        words: at each position, an index into `lexicon`.
        tags: at each position, an index into `TAGS`; 0 for a tag that is not there.
        labels: at each position, an index into `LABELS`; 0 likewise.
        heads: at each position, the position of the head.
        bounds: the first position of each tree, then the number of positions.
        slots: the positions of the prepositions to predict.
    """

    lexicon: list[str]
    words: Integers
    tags: Integers
    labels: Integers
    heads: Integers
    bounds: Integers
    slots: Integers

    @classmethod
    def of(cls, trees: Sequence[Tree]) -> Self:
        """Lay out trees in order."""
        bounds = np.cumsum([0, *(len(tree.words) for tree in trees)], dtype=np.int32)
        placed = list(zip(bounds.tolist(), trees, strict=False))
        ids: dict[str, int] = {}
        columns = (
            [ids.setdefault(word, len(ids)) for tree in trees for word in tree.words],
            [_TAG_IDS.get(tag, 0) for tree in trees for tag in tree.tags],
            [_LABEL_IDS.get(label, 0) for tree in trees for label in tree.labels],
            [start + head for start, tree in placed for head in tree.heads],
            [start + slot for start, tree in placed for slot in tree.slots],
        )
        words, tags, labels, heads, slots = (np.array(column, np.int32) for column in columns)
        return cls(list(ids), words, tags, labels, heads, bounds, slots)

    def save(self, path: Path) -> None:
        """Write an `.npz` file."""
        arrays = {field.name: getattr(self, field.name) for field in fields(self)}
        arrays["lexicon"] = np.frombuffer("\n".join(self.lexicon).encode(), np.uint8)
        np.savez_compressed(path, **arrays)

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `save` wrote."""
        with np.load(path) as file:
            arrays = dict(file)
        return cls(arrays.pop("lexicon").tobytes().decode().split("\n"), **arrays)

    def trees_of_slots(self) -> Integers:
        """Give the index of the tree that each slot lies in."""
        return (np.searchsorted(self.bounds, self.slots, side="right") - 1).astype(np.int32)
