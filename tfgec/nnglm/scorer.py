"""Scores hypotheses with a trained global lexicon model."""

from collections.abc import Sequence
from pathlib import Path

from tfgec.edits import Words
from tfgec.nnglm.bags import Vocabulary, padded
from tfgec.runtime import store
from tfgec.runtime.predictor import Predictor


class Scorer:
    """Gives log p(hypothesis | source): the sum over its words, each judged on its own."""

    def __init__(self, folder: Path, predictor: Predictor) -> None:
        self._vocabulary = Vocabulary(folder, store.read_manifest(folder).settings["target_size"])
        self._predictor = predictor

    def score(self, source: Words, hypotheses: Sequence[Words]) -> list[float]:
        words = sorted(set().union(*hypotheses))
        inputs = {
            "source": padded([self._vocabulary.source_bag(source)]),
            "candidates": padded([[*map(self._vocabulary.target_id, words)]]),
        }
        scores = self._predictor.predict(inputs)["log_probabilities"][0].tolist()
        score_of = dict(zip(words, scores, strict=False))
        return [sum(map(score_of.__getitem__, hypothesis)) for hypothesis in hypotheses]
