"""Tunes weights for the M2 F0.5 of a gold file."""

import sys
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np

from tfgec.corpora import learner
from tfgec.corpora.m2 import GoldEdit, GoldSentence, read_m2
from tfgec.edits import Pair, Words, align
from tfgec.evaluation.m2 import M2Scorer
from tfgec.smt import mert
from tfgec.smt.decoder import FEATURES, Decoder
from tfgec.smt.moses import Hypothesis
from tfgec.system import Sentence

Weights = dict[str, float]

# Where tuning starts. The weight on words offsets the language models' liking for fewer.
FIRST_WEIGHTS = dict.fromkeys(FEATURES, 0.0) | {
    **{"inverse_phrase": 0.4, "inverse_lexical": 0.2, "phrase": 0.4, "words": 0.9},
    **{"learner_lm": 0.4, "native_lm": 0.6, "class_lm": 0.5},
}


def read_gold(name: str) -> list[GoldSentence]:
    """Read M2, or any other kind of `--data`."""
    paths = learner.locate(name)
    if all(learner.file_kind(path) == ".m2" for path in paths):
        return [sentence for path in paths for sentence in read_m2(path)]
    return gold_from(learner.read_pairs(name))


def gold_from(pairs: Iterable[Pair]) -> list[GoldSentence]:
    """Take the differences between sentences and their corrections as gold edits."""

    def edits(source: Words, target: Words) -> tuple[GoldEdit, ...]:
        return tuple(GoldEdit(e.start, e.end, (e.replacement,), "") for e in align(source, target))

    return [GoldSentence(source, (edits(source, target),)) for source, target in pairs]


class Tuner:
    """Remembers how each hypothesis that it has seen scores against the gold."""

    def __init__(self, gold: Sequence[GoldSentence], seed: int = 0) -> None:
        self.sentences = [Sentence(sentence.words) for sentence in gold]
        self._scorers = [M2Scorer([sentence]) for sentence in gold]
        self._counts: list[dict[Words, list[float]]] = [{} for _ in gold]
        self._rng = np.random.default_rng(seed)

    def tune_decoder(
        self, decoder: Callable[[Weights], Decoder], rounds: int, size: int
    ) -> Weights:
        """Decode and optimise by turns, on all the hypotheses seen so far."""
        weights = FIRST_WEIGHTS
        pools: list[dict[Words, Hypothesis]] = [{} for _ in self.sentences]
        for number in range(1, rounds + 1):
            decode = decoder(weights).decode
            lists = [decode(sentence, size) for sentence in self.sentences]
            reached = self.f05([found[:1] for found in lists], weights)
            print(f"Tuning, round {number} of {rounds}: F0.5 {reached:.2f}", file=sys.stderr)
            for pool, found in zip(pools, lists, strict=True):
                pool.update((hypothesis.words, hypothesis) for hypothesis in found)
            weights = self.tune([list(pool.values()) for pool in pools], FIRST_WEIGHTS)
        return weights

    def tune(self, lists: Sequence[Sequence[Hypothesis]], start: Mapping[str, float]) -> Weights:
        """Optimise the weights of the features named in `start`, on fixed lists."""
        packed = self._pack(lists, start)
        weights = mert.optimise(packed, _vector(start), self._rng)
        return dict(zip(start, mert.calibrate(packed, weights).tolist(), strict=True))

    def f05(self, lists: Sequence[Sequence[Hypothesis]], weights: Mapping[str, float]) -> float:
        """The score of the hypotheses that some weights choose."""
        return self._pack(lists, weights).f05(_vector(weights))

    def _pack(self, lists: Sequence[Sequence[Hypothesis]], names: Iterable[str]) -> mert.Lists:
        names = list(names)
        shape = len(lists), max(map(len, lists))
        features, counts = np.zeros((*shape, len(names))), np.zeros((*shape, 3))
        real = np.zeros(shape, bool)
        for index, found in enumerate(lists):
            values = np.array([[h.features.get(name, 0) for name in names] for h in found])
            features[index, : len(found)] = values - values[0]
            counts[index] = self._count(index, found[0].words)
            counts[index, : len(found)] = [self._count(index, h.words) for h in found]
            real[index, : len(found)] = True
        return mert.Lists(features, counts, real)

    def _count(self, index: int, words: Words) -> list[float]:
        known = self._counts[index]
        if words not in known:
            known[words] = self._scorers[index].score([words]).statistics[0].tolist()
        return known[words]


def _vector(weights: Mapping[str, float]) -> mert.Floats:
    return np.array(list(weights.values()), float)
