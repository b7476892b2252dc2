"""A sentence under correction, which remembers how it came from the original."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from tfgec.system import Sentence


@dataclass(frozen=True, slots=True)
class Change:
    """Replaces `words[start:end]`.

    Attributes:
        form: the inflection that was asked for, if any.
        alone: whether it makes sense whatever becomes of the words beside it.
    """

    start: int
    end: int
    words: tuple[str, ...]
    confidence: float
    form: str = ""
    alone: bool = False


class Draft:
    """Takes changes pass by pass, and gives them back as changes to the original."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = list(sentence.words)
        # For each word: its index in the original, or None if a change wrote it.
        self._origins: list[int | None] = list(range(len(self.words)))
        # For each word and the end: where in the original it stands.
        self._places = list(range(len(self.words) + 1))
        self._history: list[Change] = []

    def is_locked(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self._origins[index] in self.sentence.locked

    def is_new(self, index: int) -> bool:
        return 0 <= index < len(self.words) and self._origins[index] is None

    def is_changed_before(self, index: int) -> bool:
        """Whether the word at `index` is new or has a new neighbour on its left."""
        origin = self._origins[index] if index < len(self.words) else len(self.sentence.words)
        previous = self._origins[index - 1] if index else -1
        return origin is None or previous is None or origin != previous + 1

    def apply(self, changes: Iterable[Change]) -> None:
        """Apply changes that are in order and do not overlap."""
        words: list[str] = []
        origins: list[int | None] = []
        places: list[int] = []
        done = 0
        for change in changes:
            place = self._places[change.start]
            words += *self.words[done : change.start], *change.words
            origins += *self._origins[done : change.start], *[None] * len(change.words)
            places += *self._places[done : change.start], *[place] * len(change.words)
            done = change.end
            alone = change.alone and None not in self._origins[change.start : change.end]
            end = place + change.end - change.start
            self._history.append(replace(change, start=place, end=end, alone=alone))
        self.words = words + self.words[done:]
        self._origins = origins + self._origins[done:]
        self._places = places + self._places[done:]

    def changes(self) -> Iterator[tuple[Change, range]]:
        """Give each change to the original, with the indices of the words that it now has.

        Changes that touch are one change, as sure as the least sure of them.
        """
        history = sorted(self._history, key=lambda change: (change.start, change.end))
        starts = [change.start for change in history]
        kept = [(i, origin) for i, origin in enumerate(self._origins) if origin is not None]
        anchors = [(-1, -1), *kept, (len(self.words), len(self.sentence.words))]
        for (left, start), (right, end) in pairwise(anchors):
            words = tuple(self.words[left + 1 : right])
            if words != self.sentence.words[start + 1 : end]:
                parts = history[bisect_right(starts, start) : bisect_left(starts, end + 1)]
                index = left + 1
                for change in _separate(start + 1, end, words, parts):
                    if change.words != self.sentence.words[change.start : change.end]:
                        yield change, range(index, index + len(change.words))
                    index += len(change.words)


def _separate(
    start: int, end: int, words: tuple[str, ...], parts: Sequence[Change]
) -> list[Change]:
    """Make one change of `parts`, but for those at its edges that can stand alone."""
    leading: list[Change] = []
    trailing: list[Change] = []
    low, high = 0, len(parts) - 1
    reach = list(accumulate((part.end for part in parts), max))
    while low < high:
        first, last = parts[low], parts[high]
        rest = len(words) - len(last.words)
        opens = first.start == start and first.end <= parts[low + 1].start
        closes = last.end == end and last.start >= max(start, reach[high - 1])
        if first.alone and opens and words[: len(first.words)] == first.words:
            leading.append(first)
            start, words, low = first.end, words[len(first.words) :], low + 1
        elif last.alone and closes and words[rest:] == last.words:
            trailing.append(last)
            end, words, high = last.start, words[:rest], high - 1
        else:
            break
    middle = parts[low : high + 1]
    form = next((part.form for part in reversed(middle) if part.form), "")
    confidence = min(part.confidence for part in middle)
    whole = Change(start, end, words, confidence, form, all(part.alone for part in middle))
    return [*leading, whole, *reversed(trailing)]
