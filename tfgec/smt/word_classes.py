"""Rough parts of speech, through which rare words share what is learnt of common ones."""

from functools import lru_cache

from tfgec.english.lexicon import FORMS, PART_OF_SPEECH, Lexicon
from tfgec.english.operations import is_punctuation, match_case
from tfgec.english.word_classes import AUXILIARIES, CLOSED_CLASS, CONTRACTIONS

# A word this common in a hundred million is a class of its own.
_COMMON = 60_000
_QUANTIFIERS = {"many", "much", "few", "less"}
_FUNCTION_WORDS = {*CLOSED_CLASS, *AUXILIARIES, *CONTRACTIONS, *_QUANTIFIERS, "'s"}
_BEFORE_VERB = {*AUXILIARIES, *CONTRACTIONS, "not", "that", "to"}
# A word that can be a noun is mainly a verb when its past forms are this common beside its base.
_MAINLY_VERB = 0.3
_COMMON_NAME = 1500
_CACHED_WORDS = 200_000


class WordClasses:
    """Classes depend on the word alone, so a decoder can look them up like words."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.of = lru_cache(_CACHED_WORDS)(self._classify)
        self.inflections = lru_cache(_CACHED_WORDS)(self._inflections)

    def masked(self, word: str) -> str:
        """A word as a language model learns it: numbers are all alike, and so are most names."""
        kind = self.of(word)
        rare_name = kind == "<Name>" and self.lexicon.counts.get(word.lower(), 0) < _COMMON_NAME
        return kind if rare_name or kind == "<number>" else word

    def noun_form(self, before: str, old: str, new: str) -> str:
        """Name the form of `new` if it changes a noun's number, as "costs" for "cost" may."""
        before, old, new = before.lower(), old.lower(), new.lower()
        forms = self.inflections(old).get(new, "").split("+")
        if forms[0] not in FORMS["NOUN"]:
            return ""
        if len(forms) == 1:
            return forms[0]
        if before in _BEFORE_VERB or CLOSED_CLASS.get(before) == "PRON":
            return ""
        is_counted = before in _QUANTIFIERS or CLOSED_CLASS.get(before) == "DET"
        is_modified = is_counted or "JJ" in self.lexicon.forms(before)
        return forms[0] if is_modified or not self._is_mainly_verb(min(old, new, key=len)) else ""

    def _classify(self, word: str) -> str:
        lower = word.lower()
        if lower in _FUNCTION_WORDS or self.lexicon.counts.get(lower, 0) >= _COMMON:
            return word if word == word.capitalize() else lower
        if is_punctuation(word):
            return word if word.isascii() and len(word) < 4 else "<mark>"
        if word[0].isdigit():
            return "<number>"
        head = lower.rpartition("-")[2]
        capital = not word[0].islower()
        if head not in self.lexicon or self.lexicon.is_name(head):
            return "<Name>" if capital else "<name>" if head in self.lexicon else "<unknown>"
        forms = "+".join(sorted(set(self.lexicon.forms(head)))) or head[-2:].replace("ly", "RB")
        if "NN" in forms and "VB" in forms:
            forms += ":verb" if self._is_mainly_verb(head) else ":noun"
        vowel = ":an" if lower[0] in "aeiou" and self.lexicon.article(lower) == "an" else ""
        return f"<{'Capital:' * capital}{forms if forms[:1].isupper() else 'other'}{vowel}>"

    def _is_mainly_verb(self, word: str) -> bool:
        base, past = (
            self.lexicon.counts.get(self.lexicon.inflect(word, form) or word, 0)
            for form in ("VB", "VBD")
        )
        return past > _MAINLY_VERB * base

    def _inflections(self, word: str) -> dict[str, str]:
        """A word's other forms, each with its name: "walk" has "walks", which is NNS+VBZ."""
        names: dict[str, list[str]] = {}
        for form in sorted(PART_OF_SPEECH):
            if word in self.lexicon and (other := self.lexicon.inflect(word, form)):
                names.setdefault(match_case(other, word), []).append(form)
        return {other: "+".join(forms) for other, forms in names.items()}
