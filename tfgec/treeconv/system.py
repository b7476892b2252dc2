"""Corrects prepositions with a trained classifier."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from tfgec.edits import TokenEdit
from tfgec.english.operations import match_case
from tfgec.runtime import store
from tfgec.runtime.predictor import Predictor
from tfgec.system import Sentence
from tfgec.treeconv.examples import ALWAYS_KEPT, Examples
from tfgec.treeconv.forest import Forest, Integers
from tfgec.treeconv.parser import BlindParser
from tfgec.treeconv.prior import Floats, Prior
from tfgec.treeconv.trees import PREPOSITIONS, Tree
from tfgec.treeconv.vocabulary import Vocabulary

_TREES_TOGETHER = 512
# A call's adjacency matrices must fit in a server's largest message.
_MOST_ROWS, _MOST_CELLS = 128, 2**19


class PrepositionSystem:
    """Replaces one of the 13 prepositions with another. It never adds or removes one."""

    def __init__(self, predictor: Predictor, vocabulary: Vocabulary, length: int) -> None:
        self.parser = BlindParser()
        self.prior = Prior.load()
        self._predictor, self._vocabulary, self._length = predictor, vocabulary, length

    def classify(self, trees: Sequence[Tree]) -> Floats:
        """Give a row for each slot, in order: the log probability of each of `PREPOSITIONS`."""
        parts = [np.empty((0, len(PREPOSITIONS)), np.float32)]
        batch = min(_MOST_ROWS, _MOST_CELLS // self._length**2)
        for first in range(0, len(trees), _TREES_TOGETHER):
            forest = Forest.of(trees[first : first + _TREES_TOGETHER])
            examples = Examples.of(forest, self._vocabulary, self._length)
            parts.append(np.empty((len(examples), len(PREPOSITIONS)), np.float32))
            by_length = np.argsort(examples.lengths())
            for start in range(0, len(examples), batch):
                rows = by_length[start : start + batch]
                outputs = self._predictor.predict(examples[rows].inputs())
                parts[-1][rows] = outputs["log_probabilities"]
        return np.concatenate(parts)

    def log_probabilities(self, sentences: Sequence[Sentence]) -> list[dict[int, dict[str, float]]]:
        """For each sentence, map each slot's index to the log probability of each preposition."""
        trees = self.parser.parse([sentence.words for sentence in sentences])
        rows = iter(self.classify(trees).tolist())
        return [
            {slot: dict(zip(PREPOSITIONS, next(rows), strict=True)) for slot in tree.slots}
            for tree in trees
        ]

    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        threshold = self.prior.threshold if min_confidence is None else min_confidence
        trees = self.parser.parse([sentence.words for sentence in sentences])
        rivals, confidences = self.prior.judge(self.classify(trees), written_in(trees))
        verdicts = zip(rivals.tolist(), confidences.tolist(), strict=True)
        results = []
        for sentence, tree in zip(sentences, trees, strict=True):
            edits = [
                TokenEdit(slot, slot + 1, (_cased(rival, tree.words[slot]),), "R:PREP", confidence)
                for slot, (rival, confidence) in zip(tree.slots, verdicts, strict=False)
                if confidence >= threshold and slot not in sentence.locked
            ]
            results.append(list(_apart(edits)))
        return results


def load(folder: Path, predictor: Predictor) -> PrepositionSystem:
    """Open the system of a `treeconv` or `baseline` model folder."""
    length = store.read_manifest(folder).settings["length"]
    return PrepositionSystem(predictor, Vocabulary.load(folder), length)


def written_in(trees: Sequence[Tree]) -> Integers:
    """Give the index into `PREPOSITIONS` of the word in each slot."""
    words = (tree.words[slot].lower() for tree in trees for slot in tree.slots)
    return np.array([PREPOSITIONS.index(word) for word in words], np.int32)


def _cased(preposition: int, written: str) -> str:
    return match_case(PREPOSITIONS[preposition], written)


def _apart(edits: Sequence[TokenEdit]) -> Iterator[TokenEdit]:
    """Of edits close together keep the surest, as each was judged with the other unchanged."""
    for number, edit in enumerate(edits):
        around = edits[max(number - ALWAYS_KEPT, 0) : number + ALWAYS_KEPT + 1]
        near = (other for other in around if abs(other.start - edit.start) <= ALWAYS_KEPT)
        if edit is max(near, key=lambda other: other.confidence):
            yield edit
