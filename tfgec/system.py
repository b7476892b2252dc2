"""The contract between the corrector and a model."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from tfgec.edits import TokenEdit


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as a system sees it.

    Attributes:
        words: its tokens, with straight quotes.
        locked: indices of the words that no edit may change.
        fragment: a heading, list item or cell, which needs no capital and no full stop.
    """

    words: tuple[str, ...]
    locked: frozenset[int] = frozenset()
    fragment: bool = False


class System(Protocol):
    """Anything that corrects tokenised sentences. Several threads may call it at once."""

    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        """Give each sentence's edits, in order, never overlapping, whatever its neighbours.

        Changes that only make sense together come as one edit. With no `min_confidence`, the
        system uses its own tuned thresholds.
        """
        ...
