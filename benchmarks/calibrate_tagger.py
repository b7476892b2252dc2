"""Fits a tagger's confidences and threshold on development sets, and writes them to its folder.

    python benchmarks/calibrate_tagger.py FOLDER --errant bea-dev --m2 conll13.m2 --web G.m2 S.m2

The threshold is the one with the best mean F0.5 among those that make few enough false edits.
"""

import argparse
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import numpy as np

from tfgec import Corrector, Settings
from tfgec.corpora.m2 import GoldSentence
from tfgec.edits import TokenEdit, apply_token_edits
from tfgec.evaluation.errant import ErrantScorer
from tfgec.evaluation.false_edits import false_edits
from tfgec.evaluation.gold import load_gold
from tfgec.evaluation.m2 import M2Scorer
from tfgec.runtime.predictor import Arrays, Predictor
from tfgec.system import Sentence
from tfgec.systems import onnx_predictor
from tfgec.tagger.calibration import Calibration, kind_of, logit
from tfgec.tagger.system import TaggerSystem, load
from tfgec.text.locks import find_locks, is_allowed

LOWEST_PROBABILITY = 0.4
# Pulls each type's bias towards zero, so that a rare type is not fitted to its few edits.
RIDGE = 8.0


class Remembering:
    """Runs the network once for each sentence, however many thresholds are tried."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self.answers: dict[bytes, Arrays] = {}

    def predict(self, inputs: Arrays) -> Arrays:
        key = inputs["pieces"].tobytes()
        if key not in self.answers:
            self.answers[key] = self._predictor.predict(inputs)
        return self.answers[key]


def find_edits(
    system: TaggerSystem, gold: Sequence[GoldSentence], threshold: float
) -> list[list[TokenEdit]]:
    sentences = [Sentence(each.words, find_locks(each.words)) for each in gold]
    found = zip(sentences, system.check(sentences, threshold), strict=True)
    return [[edit for edit in edits if is_allowed(edit, sentence)] for sentence, edits in found]


def is_right(edit: TokenEdit, gold: GoldSentence) -> bool:
    """Whether an edit does just what a few neighbouring edits of one annotator do."""
    result = apply_token_edits(gold.words, [edit])
    for annotation in gold.annotations:
        edits = [TokenEdit(e.start, e.end, e.corrections[0]) for e in annotation if e.corrections]
        runs = (edits[i : i + length] for i in range(len(edits)) for length in (1, 2, 3))
        if any(apply_token_edits(gold.words, run) == result for run in runs):
            return True
    return False


def fit(system: TaggerSystem, corpora: Sequence[Sequence[GoldSentence]]) -> Calibration:
    """Logistic regression by Newton's method, in which each corpus has the same weight."""
    system.calibration = Calibration()
    judged = [
        (
            index,
            e.confidence,
            kind_of(e.type, s.words[e.start : e.end], e.replacement),
            is_right(e, s),
        )
        for index, gold in enumerate(corpora)
        for s, edits in zip(gold, find_edits(system, gold, LOWEST_PROBABILITY), strict=True)
        for e in edits
    ]
    corpus, probabilities, kinds, right = map(np.array, zip(*judged, strict=True))
    say = len(judged) / len(corpora) / np.bincount(corpus)[corpus]
    types = sorted(set(kinds.tolist()))
    columns = [list(map(logit, probabilities)), np.ones(len(judged)), *(kinds == t for t in types)]
    x = np.column_stack(columns)
    penalty = np.diag([0, 0, *[RIDGE] * len(types)])
    weights = np.zeros(x.shape[1])
    for _ in range(20):
        p = 1 / (1 + np.exp(-x @ weights))
        curvature = (x.T * say * p * (1 - p)) @ x + penalty
        weights -= np.linalg.solve(curvature, x.T @ (say * (p - right)) + penalty @ weights)
    for low, high in pairwise((0.3, 0.5, 0.7, 1)):
        band = (p >= low) & (p < high)
        said, was = (np.average(values[band], weights=say[band]) for values in (p, right))
        print(f"confidence {said:.2f}: {was:.2f} of {band.sum()} edits are right")
    slope, bias, *biases = weights.round(3).tolist()
    return Calibration(slope=slope, bias=bias, biases=dict(zip(types, biases, strict=True)))


def type_agreement(
    system: TaggerSystem, gold: Sequence[GoldSentence], errant: ErrantScorer
) -> float:
    """The share of edits whose type is ERRANT's for the first of its edits at that place."""
    found = find_edits(system, gold, system.calibration.threshold)
    outputs = [
        apply_token_edits(each.words, edits) for each, edits in zip(gold, found, strict=True)
    ]
    agree: Counter[bool] = Counter()
    for ours, theirs in zip(found, errant.edits(outputs), strict=True):
        for edit in ours:
            same_place = (t for t in theirs if (t.start, t.end) == (edit.start, edit.end))
            touching = (t for t in theirs if t.start <= edit.end and edit.start <= t.end)
            match = next(same_place, None) or next(touching, None)
            agree[match is not None and match.type == edit.type] += 1
    return 100 * agree[True] / agree.total()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--errant", nargs="+", required=True, help="learners' text, for ERRANT")
    parser.add_argument("--m2", nargs="+", required=True, help="learners' text, for M2")
    parser.add_argument("--web", nargs="+", required=True, help="mostly correct text, for ERRANT")
    parser.add_argument("--max-false", type=float, default=3.0, help="per 1,000 correct words")
    parser.add_argument("--thresholds", type=float, nargs="+", default=[0.35, 0.4, 0.45])
    args = parser.parse_args()

    learner, essays, web = (load_gold(*names) for names in (args.errant, args.m2, args.web))
    learner_scorer, web_scorer = ErrantScorer(learner), ErrantScorer(web)
    sets = (learner, learner_scorer), (essays, M2Scorer(essays)), (web, web_scorer)
    system = load(args.folder, Remembering(onnx_predictor(args.folder)))
    system.calibration = fit(system, [learner, essays, web])

    merit = {}
    for threshold in args.thresholds:
        corrector = Corrector(system, min_confidence=threshold, settings=Settings())
        outputs = [corrector.correct_tokens(each.words for each in gold) for gold, _ in sets]
        scores = [scorer.score(made).value for (_, scorer), made in zip(sets, outputs, strict=True)]
        false = false_edits(web, outputs[-1], web_scorer.edits(outputs[-1])).per_thousand or 0
        print(threshold, *(f"{score:.2f}" for score in scores), f"false {false:.2f}", flush=True)
        merit[threshold] = (-max(false, args.max_false), sum(scores))
    system.calibration = replace(system.calibration, threshold=max(merit, key=merit.__getitem__))
    system.calibration.save(args.folder)
    agreement = type_agreement(system, learner, learner_scorer)
    print(f"threshold {system.calibration.threshold}; {agreement:.1f}% of types are ERRANT's")


if __name__ == "__main__":
    main()
