"""How often a system changes text that was right."""

from collections.abc import Sequence
from typing import NamedTuple

from tfgec.corpora.m2 import GoldSentence
from tfgec.edits import TokenEdit, align
from tfgec.evaluation.scores import Outputs


class FalseEdits(NamedTuple):
    """Edits in the sentences that no annotator changed, and the tokens in those sentences."""

    edits: int
    words: int

    @property
    def per_thousand(self) -> float | None:
        return 1000 * self.edits / self.words if self.words else None


def false_edits(
    gold: Sequence[GoldSentence],
    outputs: Outputs,
    edits: Sequence[Sequence[TokenEdit]] | None = None,
) -> FalseEdits:
    """Count each output's `edits`, or without them its runs of changed tokens."""
    correct = [index for index, sentence in enumerate(gold) if not any(sentence.annotations)]
    made = (align(gold[i].words, outputs[i]) if edits is None else edits[i] for i in correct)
    return FalseEdits(sum(map(len, made)), sum(len(gold[index].words) for index in correct))
