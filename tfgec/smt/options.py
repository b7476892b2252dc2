"""The ways to translate a phrase, each with the features that do not depend on its neighbours."""

import math
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from tfgec.edits import Words, align
from tfgec.english.error_types import error_type
from tfgec.english.lexicon import Lexicon
from tfgec.smt.alignment import link_words
from tfgec.smt.moses import Entry

# Corpora differ in how eagerly each kind of error is marked, so each has a count of its own.
_KINDS = (
    *("M:DET", "U:DET", "DET", "PREP", "PUNCT", "ORTH", "SPELL"),
    *("NOUN:NUM", "VERB:SVA", "VERB:FORM", "VERB:TENSE"),
)
FEATURES = (
    *("inverse_phrase", "inverse_lexical", "phrase", "lexical", "words", "phrases"),
    *("deletions", "insertions", "substitutions"),
    *(kind.lower().replace(":", "_") for kind in _KINDS),
)
# Moses's floor for the logarithm of a score of zero.
_LOWEST = -100.0
_CACHED_PHRASES = 100_000


class Option(NamedTuple):
    """Target words, and a value for each of `FEATURES`."""

    words: Words
    features: tuple[float, ...]


class PhraseTable:
    """Looks up options. A word that the table lacks passes through unchanged."""

    def __init__(self, entries: Iterable[Entry], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._entries: dict[str, list[Entry]] = defaultdict(list)
        for entry in entries:
            self._entries[entry.source].append(entry)
        self.longest = 1 + max((source.count(" ") for source in self._entries), default=0)
        self.options = lru_cache(_CACHED_PHRASES)(self._options)

    def __contains__(self, source: Words) -> bool:
        return " ".join(source) in self._entries

    def _options(self, source: Words) -> list[Option]:
        text = " ".join(source)
        entries = self._entries.get(text, [])
        if len(source) == 1 and all(entry.target != text for entry in entries):
            # Every word needs a way to stay, as it may be locked.
            lowest = min((min(entry.scores) for entry in entries), default=1.0)
            entries = [*entries, Entry(text, text, (lowest,) * 4)]
        return [self._option(source, entry) for entry in entries]

    def _option(self, source: Words, entry: Entry) -> Option:
        target = tuple(entry.target.split())
        scores = (math.log(score) if score else _LOWEST for score in entry.scores)
        operations = [0] * 3
        kinds = [0] * len(_KINDS)
        if target != source:
            for old, new in link_words(source, target):
                operations[2 if old and new else 1 if new else 0] += old != new
            for edit in align(source, target):
                name = error_type(source, edit.start, edit.end, edit.replacement, self._lexicon)
                if kind := next((kind for kind in (name, name[2:]) if kind in _KINDS), None):
                    kinds[_KINDS.index(kind)] += 1
        return Option(target, (*scores, len(target), 1, *operations, *kinds))
