"""GLEU as JFLEG computes it (Napoles, Sakaguchi, Post and Tetreault, 2015, revised in 2016)."""

import math
import random
import sys
from collections import Counter
from collections.abc import Sequence

import numpy as np

from tfgec.corpora.m2 import GoldSentence
from tfgec.edits import Words
from tfgec.evaluation.scores import Outputs, Scores, pair_up

_ORDERS = (1, 2, 3, 4)
_DRAWS = 500


class GleuScorer:
    """The mean GLEU over 500 seeded draws of one reference for each sentence."""

    def __init__(self, gold: Sequence[GoldSentence]) -> None:
        self._gold = gold
        self._seen: dict[tuple[int, Words], np.ndarray] = {}
        # JFLEG's own seeds and way of drawing, so that the figures agree to the last decimal.
        choices = [len(sentence.annotations) for sentence in gold]
        self._draws = np.empty((_DRAWS, len(gold)), np.int16)
        for number, row in enumerate(self._draws):
            draw = random.Random(number * 101).random
            row[:] = [int(draw() * count) for count in choices]
        self._first_rows = np.cumsum(choices) - choices

    def score(self, outputs: Outputs) -> Scores:
        """Score one tokenised output for each gold sentence."""
        pairs = pair_up(self._gold, outputs, sys.maxsize)
        for index, output in set(pairs) - self._seen.keys():
            self._seen[index, output] = _statistics(self._gold[index], output)
        table = np.concatenate([self._seen[pair] for pair in pairs])
        sums = np.zeros((len(pairs), table.shape[1]))
        values = []
        for draw in self._draws:
            rows = table[self._first_rows + draw]
            sums += rows
            values.append(_gleu(rows.sum(axis=0)))
        return Scores(float(np.mean(values)), sums / _DRAWS, _gleu)


def _statistics(gold: GoldSentence, output: Words) -> np.ndarray:
    """A row for each reference: both lengths, then the n-grams credited and made, by order."""
    sources = [_ngrams(gold.words, order) for order in _ORDERS]
    outputs = [_ngrams(output, order) for order in _ORDERS]
    rows = []
    for reference in gold.references():
        row = [len(output), len(reference)]
        for order, source, made in zip(_ORDERS, sources, outputs, strict=True):
            right = _ngrams(reference, order)
            left_wrong = sum(n for ngram, n in (made & source).items() if ngram not in right)
            row += max((made & right).total() - left_wrong, 0), made.total()
        rows.append(row)
    return np.array(rows, float)


def _ngrams(words: Words, order: int) -> Counter[Words]:
    return Counter(words[start : start + order] for start in range(len(words) + 1 - order))


def _gleu(totals: Sequence[float]) -> float:
    if not all(totals):
        return 0.0
    length, reference_length, *ngrams = totals
    precisions = (right / made for right, made in zip(ngrams[::2], ngrams[1::2], strict=True))
    brevity = min(0.0, 1 - reference_length / length)
    return 100 * math.exp(brevity + sum(map(math.log, precisions)) / len(_ORDERS))
