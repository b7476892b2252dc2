"""MaxMatch (Dahlmeier and Ng, 2012): the edits between two sentences that best fit an annotator's.

Point (i, j) means that i source words and j output words are used up. The lattice holds every
step on a cheapest Levenshtein path, with a substitution costing 1 or 2. An edit is a run of
steps that keeps at most two words. The best path has the most gold edits, then the fewest other
steps, then the fewest other edits.

The official scorer lists every run, in time cubic in the lattice. Here each point needs only one
label, as an edit that is still open is worth at most one edit later on.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from tfgec.corpora.m2 import GoldEdit
from tfgec.edits import Words
from tfgec.errors import TfgecError

MAX_KEPT = 2
# Only lines with little in common come near this: two of 1,000 tokens that share none.
MAX_POINTS = 1_100_000
_CLOSED = MAX_KEPT + 1

Point = tuple[int, int]


class Lattice:
    """The cheapest ways to turn `source` into `output`."""

    def __init__(self, source: Words, output: Words) -> None:
        self._source, self._output = source, output
        # For each point, the points that a step leads to, and whether the step keeps a word.
        self._steps: dict[Point, dict[Point, bool]] = {(len(source), len(output)): {}}
        for substitution in (1, 2):
            self._add_cheapest_steps(substitution)
        self._points = sorted(self._steps)

    def match(self, gold: Sequence[GoldEdit]) -> tuple[list[int], int]:
        """Give the indices of the gold edits that the output makes, and its number of others."""
        jumps = self._gold_jumps(gold)
        # Three ranked aims in one integer: an edit costs 1, and each unit outweighs all below it.
        step = len(self._source) + len(self._output) + 2
        reward = step * step
        # A label is the cost, the words kept in the open edit, and the gold edits passed.
        labels: dict[Point, tuple[int, int, tuple[int, ...]]] = {(0, 0): (0, _CLOSED, ())}
        for point in self._points:
            cost, kept, passed = labels.pop(point)
            keep = cost + step, min(kept + 1, _CLOSED), passed
            change = (
                (cost + step + 1, 0, passed) if kept == _CLOSED else (cost + step, kept, passed)
            )
            offers = [(to, keep if keeps else change) for to, keeps in self._steps[point].items()]
            for to, index in jumps.get(point, ()):
                offers.append((to, (cost - reward, _CLOSED, (*passed, index))))
            for to, label in offers:
                if to not in labels or label < labels[to]:
                    labels[to] = label
        # An annotator may "correct" a word to itself. Keeping that word is not an edit.
        return [index for index in passed if not self._is_idle(gold[index])], cost % step

    def _is_idle(self, edit: GoldEdit) -> bool:
        return edit.corrections == (self._source[edit.start : edit.end],)

    def _add_cheapest_steps(self, substitution: int) -> None:
        source, output = self._source, self._output
        distance = _distances(source, output, substitution).item
        pending = [(len(source), len(output))]
        seen = set(pending)
        while pending:
            if len(seen) > MAX_POINTS:
                raise TfgecError("too long and too unlike its source to align")
            i, j = point = pending.pop()
            here = distance(i, j)
            origins = []
            if i and j:
                keeps = source[i - 1] == output[j - 1]
                if distance(i - 1, j - 1) + (0 if keeps else substitution) == here:
                    origins.append(((i - 1, j - 1), keeps))
            if i and distance(i - 1, j) + 1 == here:
                origins.append(((i - 1, j), False))
            if j and distance(i, j - 1) + 1 == here:
                origins.append(((i, j - 1), False))
            for origin, keeps in origins:
                self._steps.setdefault(origin, {})[point] = keeps
                if origin not in seen:
                    seen.add(origin)
                    pending.append(origin)

    def _gold_jumps(self, gold: Sequence[GoldEdit]) -> dict[Point, list[tuple[Point, int]]]:
        """For each point, where the gold edits that can start there lead, and their indices."""
        jumps = defaultdict(list)
        inserted_until: dict[int, int] = {}
        for index, edit in enumerate(gold):
            for start, end in self._runs(edit):
                if edit.start < edit.end:
                    jumps[start].append((end, index))
                elif start[1] >= inserted_until.get(edit.start, 0):
                    # One place for an insertion, or a word put in twice would be right twice.
                    jumps[start].append((end, index))
                    inserted_until[edit.start] = end[1]
                    break
        return jumps

    def _runs(self, edit: GoldEdit) -> Iterator[tuple[Point, Point]]:
        """The runs of steps that make this edit, from the left."""
        for j in range(len(self._output) + 1):
            start = edit.start, j
            if start in self._steps:
                for words in edit.corrections:
                    end = edit.end, j + len(words)
                    if self._output[j : end[1]] == words and self._joined(start, end):
                        yield start, end

    def _joined(self, start: Point, end: Point) -> bool:
        """Whether steps lead from `start` to `end` and keep no more words than an edit may."""
        pending = [(start, 0)]
        seen = set(pending)
        while pending:
            point, kept = pending.pop()
            for to, keeps in self._steps[point].items():
                state = to, kept + keeps
                if to[0] <= end[0] and to[1] <= end[1] and state[1] <= MAX_KEPT:
                    if to == end:
                        return True
                    if state not in seen:
                        seen.add(state)
                        pending.append(state)
        return False


def _distances(source: Words, output: Words, substitution: int) -> np.ndarray:
    """The Levenshtein distance between each prefix of `source` and each prefix of `output`."""
    ids = {word: index for index, word in enumerate(output)}
    same = np.equal.outer([ids.get(word, -1) for word in source], [ids[word] for word in output])
    # With j taken off column j, insertions are free, and a row is a running minimum.
    diagonal = np.where(same, np.int16(-1), np.int16(substitution - 1))
    table = np.zeros((len(source) + 1, len(output) + 1), np.int16)
    for above, row, costs in zip(table, table[1:], diagonal, strict=False):
        np.add(above, 1, out=row)
        np.minimum(row[1:], above[:-1] + costs, out=row[1:])
        np.minimum.accumulate(row, out=row)
    table += np.arange(len(output) + 1, dtype=np.int16)
    return table
