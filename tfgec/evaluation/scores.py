"""What every scorer returns, and the counting that M2 and ERRANT share."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from tfgec.corpora.m2 import GoldSentence
from tfgec.edits import Words
from tfgec.errors import TfgecError

# A system's corrected sentences, as tokens, in the order of the gold sentences.
Outputs = Sequence[Sequence[str]]


class Counts(NamedTuple):
    """True positives, false positives and false negatives, and their scores on a scale of 100."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    @property
    def precision(self) -> float:
        return 100 * self.tp / (self.tp + self.fp) if self.fp else 100.0

    @property
    def recall(self) -> float:
        return 100 * self.tp / (self.tp + self.fn) if self.fn else 100.0

    @property
    def f05(self) -> float:
        weight = 5 * self.tp + 4 * self.fp + self.fn
        return 100 * (5 * self.tp / weight) if weight else 100.0


class Comparison(NamedTuple):
    """One sentence against one annotator: the type of each edit, by how it fared."""

    tp: Sequence[str]
    fp: Sequence[str]
    fn: Sequence[str]


@dataclass(frozen=True)
class Scores:
    """An output's score.

    Attributes:
        value: F0.5 or GLEU, on a scale of 100.
        statistics: a row of numbers for each sentence.
        formula: gives the score from a sum of those rows, for resampling.
        counts: the totals behind an F0.5.
        by_type: the same for each error type.
    """

    value: float
    statistics: np.ndarray
    formula: Callable[[Sequence[float]], float]
    counts: Counts | None = None
    by_type: dict[str, Counts] = field(default_factory=dict)


class Scorer(Protocol):
    """Scores outputs against fixed gold, and remembers its work on each sentence it has seen."""

    def score(self, outputs: Outputs) -> Scores: ...


def pair_up(gold: Sequence[GoldSentence], outputs: Outputs, limit: int) -> list[tuple[int, Words]]:
    """Number the outputs. Refuse a changed line of over `limit` tokens, too slow to align."""
    if len(outputs) != len(gold):
        raise TfgecError(f"{len(outputs):,} outputs for {len(gold):,} gold sentences")
    pairs = list(enumerate(map(tuple, outputs)))
    for index, output in pairs:
        source = gold[index].words
        if len(source) * len(output) > limit * limit and output != source:
            raise TfgecError(
                f"line {index + 1} is too long to align: {len(source):,} tokens against"
                f" {len(output):,}, where this metric's limit is {limit:,} against {limit:,}."
                " Give one sentence a line"
            )
    return pairs


def tally(
    sentences: Iterable[Sequence[Comparison]], rank: Callable[[Counts], tuple[float, ...]]
) -> Scores:
    """Sum the sentences, taking for each the annotator who gives the best total so far."""
    total = Counts()
    rows = []
    found: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    missed: Counter[str] = Counter()

    def plus(option: Comparison) -> Counts:
        return Counts(
            total.tp + len(option.tp), total.fp + len(option.fp), total.fn + len(option.fn)
        )

    for options in sentences:
        best = max(options, key=lambda option: rank(plus(option)))
        total = plus(best)
        rows.append([len(types) for types in best])
        for counter, types in zip((found, wrong, missed), best, strict=True):
            if types:
                counter.update(types)
    by_type = {
        name: Counts(found[name], wrong[name], missed[name])
        for name in sorted(found + wrong + missed)
        if name
    }
    return Scores(total.f05, np.array(rows, float), _f05, total, by_type)


def _f05(totals: Sequence[float]) -> float:
    return Counts(*map(int, totals)).f05
