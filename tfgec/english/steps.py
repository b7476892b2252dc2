"""Explains how one sentence becomes another, as an operation and an insertion at each word."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA

from tfgec.edits import TokenEdit, align
from tfgec.english import operations as op
from tfgec.english.lexicon import Lexicon
from tfgec.english.word_classes import AUXILIARIES

# A longer rewrite is not a grammatical correction that can be learnt word by word.
_MAX_REWRITE = 7


@dataclass(slots=True)
class Step:
    """What happens at one word: any one of `operations`, and then `insertion` after it."""

    operations: tuple[str, ...] = (op.KEEP,)
    insertion: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class _Move:
    cost: float
    taken: int
    made: int
    operations: tuple[str, ...] = ()
    insertion: tuple[str, ...] = ()


class StepFinder:
    """Finds the steps between sentences. Position 0 is the start, and word `i` is at `i + 1`."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._substitute = lru_cache(maxsize=200_000)(self._substitution)

    def find(self, source: Sequence[str], target: Sequence[str]) -> dict[int, Step]:
        """Give a step for each position where something changes."""
        steps: dict[int, Step] = {}
        edits = align(source, target)
        swapped: list[TokenEdit] = []
        for first, second in pairwise(edits):
            if first not in swapped and _is_swap(source, first, second):
                steps[first.start + 1] = Step((op.SWAP,))
                swapped += first, second
        for edit in edits:
            if edit in swapped:
                continue
            position = edit.start
            for move in self._cheapest(tuple(source[edit.start : edit.end]), edit.replacement):
                if move.taken:
                    steps[position + 1] = Step(move.operations, move.insertion)
                    position += move.taken
                else:
                    steps.setdefault(position, Step()).insertion += move.insertion
        return steps

    def _cheapest(self, old: tuple[str, ...], new: tuple[str, ...]) -> list[_Move]:
        if old and max(len(old), len(new)) > _MAX_REWRITE:
            return [_Move(0, 1, 0, (op.UNFIXABLE,))] * len(old)
        best: dict[tuple[int, int], tuple[float, list[_Move]]] = {(0, 0): (0, [])}
        for i in range(len(old) + 1):
            for j in range(len(new) + 1):
                cost, path = best[i, j]
                for move in self._moves(old[i : i + 2], new[j : j + 2]):
                    reached = i + move.taken, j + move.made
                    if reached not in best or cost + move.cost < best[reached][0]:
                        best[reached] = cost + move.cost, [*path, move]
        return best[len(old), len(new)][1]

    def _moves(self, old: tuple[str, ...], new: tuple[str, ...]) -> Iterator[_Move]:
        if old:
            yield _Move(1, 1, 0, (op.DELETE,))
        if new:
            yield _Move(1, 0, 1, insertion=new[:1])
        if not (old and new):
            return
        yield self._substitute(old[0], new[0])
        if len(old) == 2:
            if "-".join(old) == new[0]:
                yield _Move(0.3, 2, 1, (op.KEEP,), ("-",))
            if found := self._explain((op.MERGE,), old, new[:1]):
                yield _Move(0.3, 2, 1, found)
        is_split = len(new) == 2 and _letters(old[:1]) == _letters(new)
        if is_split and (found := self._explain(op.SPLITS, old[:1], new)):
            yield _Move(0.3, 1, 2, found)

    def _substitution(self, old: str, new: str) -> _Move:
        if old.lower() == new.lower():
            made = (o for o in op.CASES if op.apply_operation(o, old, "", self._lexicon) == (new,))
            return _Move(0.2, 1, 1, (next(made, op.KEEP),))
        replace = (op.REPLACE + new.lower(),)
        if op.is_punctuation(old) != op.is_punctuation(new):
            return _Move(1.95, 1, 1, replace)
        if old.lower() in AUXILIARIES and new.lower() in AUXILIARIES:
            return _Move(0.9, 1, 1, replace)
        if found := self._explain(op.INFLECTIONS, (old,), (new,)):
            return _Move(0.5, 1, 1, found)
        return _Move(0.8 + OSA.normalized_distance(old.lower(), new.lower()), 1, 1, replace)

    def _explain(
        self, operations: Sequence[str], old: tuple[str, ...], new: tuple[str, ...]
    ) -> tuple[str, ...]:
        word, following = (*old, "")[:2]
        wanted = " ".join(new).lower()
        return tuple(
            operation
            for operation in operations
            if " ".join(op.apply_operation(operation, word, following, self._lexicon) or ()).lower()
            == wanted
        )


def _letters(words: Sequence[str]) -> str:
    return "".join(words).lower().replace("'", "").replace("-", "")


def _is_swap(source: Sequence[str], first: TokenEdit, second: TokenEdit) -> bool:
    if second.start - first.end != 1 or second.end - first.start != 2:
        return False
    result = [*first.replacement, source[first.end], *second.replacement]
    return result == [source[first.start + 1], source[first.start]]
