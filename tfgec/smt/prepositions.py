"""Scores hypotheses with the TreeConv preposition classifier."""

from collections.abc import Sequence
from pathlib import Path

from tfgec.edits import Words, align
from tfgec.runtime.predictor import Predictor
from tfgec.system import Sentence
from tfgec.treeconv import system
from tfgec.treeconv.trees import PREPOSITIONS


class PrepositionScorer:
    """Gives the log odds of the prepositions that a hypothesis swaps in, over those written.

    Only the source is parsed. The parser never sees which preposition is in a slot, so it would
    give the same tree for a hypothesis that swaps one.
    """

    def __init__(self, folder: Path, predictor: Predictor) -> None:
        self._classifier = system.load(folder, predictor)

    def score(self, source: Words, hypotheses: Sequence[Words]) -> list[float]:
        swaps = [_swaps(source, words) for words in hypotheses]
        slots = self._classifier.log_probabilities([Sentence(source)])[0] if any(swaps) else {}
        return [
            sum(slots[at][new] - slots[at][source[at].lower()] for at, new in made if at in slots)
            for made in swaps
        ]


def _swaps(source: Words, words: Words) -> list[tuple[int, str]]:
    return [
        (edit.start, edit.replacement[0].lower())
        for edit in align(source, words)
        if edit.start < edit.end
        and edit.replacement
        and source[edit.start].lower() in PREPOSITIONS
        and edit.replacement[0].lower() in PREPOSITIONS
    ]
