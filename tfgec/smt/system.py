"""Corrects sentences by decoding and reranking."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from tfgec.edits import TokenEdit, Words, align
from tfgec.english.error_types import error_type
from tfgec.errors import TfgecError
from tfgec.runtime import store
from tfgec.smt import rerank, tables
from tfgec.smt.decoder import FEATURES, Beam
from tfgec.smt.moses import Hypothesis
from tfgec.system import Sentence

# Edits with more words than this between them are never parts of one change.
_NEAR = 3


class SmtSystem:
    """An edit's confidence is the share of the n-best list's probability that makes it."""

    def __init__(self, folder: Path, server: str | None = None, reranked: bool = True) -> None:
        if not (folder / tables.RERANKER_WEIGHTS).exists():
            raise TfgecError(f"{folder} is not a finished smt model. If it is a run, use --resume.")
        settings = store.read_manifest(folder).settings
        self.size: int = settings["hypotheses"]
        self._tables = tables.Tables(folder, Beam(**settings["beam"]))
        weights = rerank.read_weights(folder / tables.DECODER_WEIGHTS, FEATURES)
        self.decoder = self._tables.decoder(weights)
        try:
            self._reranker = rerank.Reranker(settings["rerankers"] if reranked else (), server)
        except TfgecError as error:
            raise TfgecError(f"cannot open the rerankers of {folder}: {error}") from error
        self._weights = {rerank.DECODER: 1.0}
        if reranked:
            path = folder / tables.RERANKER_WEIGHTS
            self._weights = rerank.read_weights(path, list(self._reranker.scorers))

    def check(
        self, sentences: Sequence[Sentence], min_confidence: float | None = None
    ) -> list[list[TokenEdit]]:
        return [
            [edit for edit in self._edits(sentence) if edit.confidence >= (min_confidence or 0)]
            for sentence in sentences
        ]

    def _edits(self, sentence: Sentence) -> Iterator[TokenEdit]:
        words = sentence.words
        found = [each for each in self.decoder.decode(sentence, self.size) if each.words]
        if not found:
            return
        ranked = rerank.rank(self._reranker.annotate(words, found), self._weights)
        if ranked[0].words == words:
            return
        odds = [math.exp(each.score - ranked[0].score) for each in ranked]
        for edit, makers in _changes(sentence, ranked):
            name = self._error_type(words, edit)
            confidence = sum(odds[index] for index in sorted(makers)) / sum(odds)
            yield TokenEdit(edit.start, edit.end, edit.replacement, name, confidence)

    def _error_type(self, words: Words, edit: TokenEdit) -> str:
        start, end, new = edit.start, edit.end, edit.replacement
        form = ""
        if end - start == len(new) == 1:
            before = words[start - 1] if start else ""
            form = self._tables.classes.noun_form(before, words[start], new[0])
        return error_type(words, start, end, new, self._tables.lexicon, form)


def load(folder: Path, server: str | None = None) -> SmtSystem:
    """Open an `smt` model folder. With `server`, its reranking networks run there."""
    return SmtSystem(folder, server)


def _changes(sentence: Sentence, ranked: list[Hypothesis]) -> list[tuple[TokenEdit, set[int]]]:
    """The best hypothesis's edits, each with the hypotheses that make it.

    Deleting a word and inserting it nearby is one edit, as neither makes sense alone.
    """
    words = sentence.words
    makers: dict[TokenEdit, set[int]] = defaultdict(set)
    for index, hypothesis in enumerate(ranked):
        for edit in align(words, hypothesis.words):
            makers[edit].add(index)
    changes: list[tuple[TokenEdit, set[int]]] = []
    for edit in align(words, ranked[0].words):
        support = makers[edit]
        if changes and edit.start - changes[-1][0].end <= _NEAR:
            last, last_support = changes[-1]
            new = (*last.replacement, *words[last.end : edit.start], *edit.replacement)
            if _same_words(words[last.start : edit.end], new):
                changes.pop()
                edit, support = TokenEdit(last.start, edit.end, new), support & last_support
        changes.append((edit, support))
    # The decoder keeps locked words, but an edit that was aligned or joined anew may span one.
    return [
        (edit, support)
        for edit, support in changes
        if sentence.locked.isdisjoint(range(edit.start, edit.end))
    ]


def _same_words(old: Words, new: Words) -> bool:
    return sorted(map(str.lower, old)) == sorted(map(str.lower, new))
