"""The ERRANT score of the BEA-2019 shared task (Bryant, Felice and Briscoe, 2017)."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tfgec.corpora.m2 import GoldEdit, GoldSentence
from tfgec.edits import Pair, TokenEdit, Words, align
from tfgec.errors import TfgecError
from tfgec.evaluation.scores import Comparison, Counts, Outputs, Scores, pair_up, tally
from tfgec.spacy_model import load_english

if TYPE_CHECKING:
    from spacy.tokens import Doc

MAX_TOKENS = 500
# ERRANT's time grows with the fourth power of a rewritten stretch's length.
MAX_REWRITTEN = 80
_BATCH = 64


class ErrantAnnotator:
    """Finds and types edits with the `errant` package. It parses no pair of sentences twice."""

    def __init__(self) -> None:
        self._sources: dict[Words, Doc] = {}
        self._edits: dict[Pair, list[TokenEdit]] = {}

    def annotate(self, pairs: Sequence[Pair]) -> list[list[TokenEdit]]:
        """Give the edits of each (source, corrected) pair, as `errant_parallel` does."""
        changed = (pair for pair in dict.fromkeys(pairs) if pair[0] != pair[1])
        new = [pair for pair in changed if pair not in self._edits]
        for pair in new:
            _check_stretches(*pair)
        for start in range(0, len(new), _BATCH):
            self._annotate_batch(new[start : start + _BATCH])
        return [self._edits.get(pair, []) for pair in pairs]

    @cached_property
    def _errant(self) -> Any:
        import errant

        return errant.load("en", load_english(exclude=["ner"]))

    def _annotate_batch(self, pairs: Sequence[Pair]) -> None:
        sources = list(dict.fromkeys(source for source, _ in pairs if source not in self._sources))
        self._sources.update(zip(sources, self._parse(sources), strict=True))
        for pair, corrected in zip(pairs, self._parse([words for _, words in pairs]), strict=True):
            self._edits[pair] = [
                TokenEdit(edit.o_start, edit.o_end, pair[1][edit.c_start : edit.c_end], edit.type)
                for edit in self._errant.annotate(self._sources[pair[0]], corrected)
            ]

    def _parse(self, sentences: Sequence[Words]) -> list["Doc"]:
        from spacy.tokens import Doc

        nlp = self._errant.nlp
        return list(nlp.pipe(Doc(nlp.vocab, list(words)) for words in sentences))


class ErrantScorer:
    """Gives the counts of `errant_parallel` followed by `errant_compare`."""

    def __init__(
        self, gold: Sequence[GoldSentence], annotator: ErrantAnnotator | None = None
    ) -> None:
        self._gold = gold
        self._annotator = annotator or ErrantAnnotator()
        self._seen: dict[tuple[int, Words], list[Comparison]] = {}

    def score(self, outputs: Outputs) -> Scores:
        """Score one tokenised output for each gold sentence."""
        pairs = pair_up(self._gold, outputs, MAX_TOKENS)
        for pair, edits in zip(pairs, self.edits(outputs), strict=True):
            if pair not in self._seen:
                annotations = self._gold[pair[0]].annotations
                self._seen[pair] = [_compare(edits, gold) for gold in annotations]
        return tally((self._seen[pair] for pair in pairs), _rank)

    def edits(self, outputs: Outputs) -> list[list[TokenEdit]]:
        """The typed edits that ERRANT sees in each output."""
        pairs = pair_up(self._gold, outputs, MAX_TOKENS)
        return self._annotator.annotate([(self._gold[i].words, output) for i, output in pairs])


def _check_stretches(source: Words, corrected: Words) -> None:
    for edit in align(source, corrected):
        if (edit.end - edit.start) * len(edit.replacement) > MAX_REWRITTEN**2:
            raise TfgecError(
                f"the sentence that begins {' '.join(source[:8])!r} has {edit.end - edit.start}"
                f" tokens in a row replaced by {len(edit.replacement)}, and ERRANT's limit is"
                f" {MAX_REWRITTEN} by {MAX_REWRITTEN}. Is that the right line? M2 can score it"
            )


def _compare(edits: Sequence[TokenEdit], gold: Sequence[GoldEdit]) -> Comparison:
    def same(edit: TokenEdit, right: GoldEdit) -> bool:
        span = edit.start, edit.end
        return span == (right.start, right.end) and edit.replacement in right.corrections

    # UNK marks an error with no correction, which ERRANT counts only for detection.
    edits = [edit for edit in edits if edit.type != "UNK"]
    gold = [right for right in gold if right.type != "UNK"]
    return Comparison(
        tp=[right.type for right in gold if any(same(edit, right) for edit in edits)],
        fp=[edit.type for edit in edits if not any(same(edit, right) for right in gold)],
        fn=[right.type for right in gold if not any(same(edit, right) for edit in edits)],
    )


def _rank(total: Counts) -> tuple[float, ...]:
    # errant_compare rounds before it compares annotators, which decides many near ties.
    precision, recall = total.precision / 100, total.recall / 100
    f05 = 1.25 * precision * recall / (0.25 * precision + recall) if precision + recall else 0.0
    return round(f05, 4), total.tp, -total.fp, -total.fn
