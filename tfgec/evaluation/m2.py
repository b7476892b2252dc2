"""The M2 score of the CoNLL-2013 and CoNLL-2014 shared tasks."""

from collections.abc import Sequence

from tfgec.corpora.m2 import GoldEdit, GoldSentence
from tfgec.edits import Words
from tfgec.errors import TfgecError
from tfgec.evaluation.maxmatch import Lattice
from tfgec.evaluation.scores import Comparison, Counts, Outputs, Scores, pair_up, tally

MAX_TOKENS = 5000


class M2Scorer:
    """Scores as the official scorer does by default. Its false positives have no type."""

    def __init__(self, gold: Sequence[GoldSentence]) -> None:
        self._gold = gold
        self._seen: dict[tuple[int, Words], list[Comparison]] = {}

    def score(self, outputs: Outputs) -> Scores:
        """Score one tokenised output for each gold sentence."""
        pairs = pair_up(self._gold, outputs, MAX_TOKENS)
        for index, output in set(pairs) - self._seen.keys():
            try:
                self._seen[index, output] = _compare(self._gold[index], output)
            except TfgecError as error:
                raise TfgecError(f"line {index + 1} is {error}") from error
        return tally((self._seen[pair] for pair in pairs), _rank)


def _compare(gold: GoldSentence, output: Words) -> list[Comparison]:
    if output == gold.words:
        return [_count(edits, [], 0) for edits in gold.annotations]
    lattice = Lattice(gold.words, output)
    return [_count(edits, *lattice.match(edits)) for edits in gold.annotations]


def _count(gold: Sequence[GoldEdit], made: list[int], others: int) -> Comparison:
    # The official scorer credits edits only in the order in which the gold file lists them.
    credited: list[int] = []
    for index in made:
        if not credited or index > credited[-1]:
            credited.append(index)
    return Comparison(
        tp=[gold[index].type for index in credited],
        fp=[""] * (others + len(made) - len(credited)),
        fn=[edit.type for index, edit in enumerate(gold) if index not in credited],
    )


def _rank(total: Counts) -> tuple[float, ...]:
    return total.f05, total.tp, -(4 * total.fp + total.fn)
