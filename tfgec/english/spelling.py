"""Finds the words that a misspelling may stand for."""

import math
import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import process
from rapidfuzz.distance import OSA, Indel

from tfgec.english.lexicon import Lexicon
from tfgec.english.operations import SPLIT, apply_operation
from tfgec.english.word_classes import CLOSED_CLASS

# Nobody is likely to have meant a word rarer than this in a hundred million.
_MIN_COUNT = 8
_SHORTLIST = 16
_DISTANCE_COST = 4
_CANDIDATES = 4
_PREFIXES = """anti auto bio co counter cross cyber de dis eco geo hyper inter intra macro mega meta
    micro mid mis mono multi nano neo non over poly post pre pseudo re self semi sub super trans
    ultra un under""".split()
_SUFFIXES = "able ed ish less like ly ness wise".split()
_SOUNDS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"ph", "f"),
        (r"[ct]i(?=[aou])|sh", "s"),
        (r"s?c(?=[eiy])|z", "s"),
        (r"ck|c|q", "k"),
        (r"(?<!^)(gh|[aeiouyhw])|(?<=^[aeiou])[aeiou]", ""),
        (r"^[aeiou]", "a"),
        (r"(.)\1+", r"\1"),
    )
]
# A logistic model's weights for `_features`, fitted on the misspellings in W&I and FCE.
_WEIGHTS = (0.62, -1.33, -0.73, -1.48, 1.48, 0.25, 1.74, -2.02)
# Log odds that an unlisted word is meant, and what a capital or a regular build adds to them.
_UNLISTED, _CAPITAL, _BUILT = -2.0, 5.0, 4.0


def reach(word: str) -> int:
    """How many letters may be wrong in a word this long."""
    return 2 if len(word) < 7 else 3


def sound_alike(first: str, second: str) -> bool:
    """Whether two words differ only in how their vowels are written, as "their" and "there" do."""
    first, second = first.lower(), second.lower()
    return min(len(first), len(second)) > 3 and first != second and _sound(first) == _sound(second)


class Speller:
    """Ranks spellings by their letters, sound and frequency. It does not see the sentence."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        words = [word for word, count in lexicon.counts.items() if count >= _MIN_COUNT]
        self._words = np.array(words, object)
        self._lengths, self._letters = _measure(words)
        self.suggest = lru_cache(maxsize=10_000)(self._suggest)

    def meant(self, word: str) -> float:
        """The log odds, as `suggest` gives them, that a word in no list is right as it stands."""
        return _UNLISTED + _CAPITAL * word[0].isupper() + _BUILT * self._is_built(word.lower())

    def _is_built(self, word: str) -> bool:
        """Whether a word is a real one with an affix, or two joined: "cotenants", "tastebuds"."""
        forms = self._lexicon.forms
        stems = [word.removeprefix(prefix) for prefix in _PREFIXES]
        stems += [word.removesuffix(suffix) for suffix in _SUFFIXES]
        return any(len(stem) > 3 and forms(stem) for stem in stems) or any(
            forms(word[:cut]) and forms(word[cut:]) for cut in range(3, len(word) - 3)
        )

    def _near(self, word: str) -> list[str]:
        """Find the words worth ranking. The search widens only if it finds none."""
        length, letters = _measure([word])
        # It takes at least this many edits, and that rules out nearly every word at once.
        least = np.maximum(abs(self._lengths - length), np.bitwise_count(self._letters & ~letters))
        least = np.maximum(least, np.bitwise_count(letters & ~self._letters))
        for limit in range(2, reach(word) + 1):
            choices = self._words[least <= limit].tolist()
            found = [
                (_DISTANCE_COST * distance - math.log(self._lexicon.counts[match]), match)
                for match, distance, _ in process.extract(
                    word, choices, scorer=OSA.distance, score_cutoff=limit, limit=None
                )
            ]
            if found:
                return [match for _, match in sorted(found)[:_SHORTLIST]]
        return []

    def _features(self, word: str, candidate: str) -> tuple[float, ...]:
        return (
            math.log(self._lexicon.counts[candidate]),
            OSA.distance(word, candidate),
            Indel.distance(sorted(word), sorted(candidate)),
            OSA.distance(_sound(word), _sound(candidate)),
            word[0] == candidate[0],
            word.endswith("s") == candidate.endswith("s"),
            _undoubled(word) == _undoubled(candidate),
            self._lexicon.is_name(candidate),
        )

    def _suggest(self, word: str) -> list[tuple[str, float]]:
        """Give the best few spellings of a lower-case word, each with its log odds."""
        scores = {
            candidate: sum(
                weight * value
                for weight, value in zip(_WEIGHTS, self._features(word, candidate), strict=True)
            )
            for candidate in self._near(word)
        }
        # A function word that has lost its space, as in "alot", looks misspelt too.
        halves = apply_operation(SPLIT, word, "", self._lexicon)
        if halves and not CLOSED_CLASS.keys().isdisjoint(halves):
            rarer = min(self._lexicon.counts[half] for half in halves)
            scores[" ".join(halves)] = _WEIGHTS[0] * math.log(rarer) + _WEIGHTS[1]
        return sorted(scores.items(), key=lambda item: -item[1])[:_CANDIDATES]


def _measure(words: Sequence[str]) -> tuple[NDArray[np.int32], NDArray[np.uint32]]:
    """Give each word's length, and its set of letters as bits."""
    lengths = np.fromiter(map(len, words), np.int32)
    bits = np.uint32(1) << np.frombuffer("".join(words).encode("utf-32-le"), np.uint32) % 32
    return lengths, np.bitwise_or.reduceat(bits, lengths.cumsum() - lengths)


@lru_cache(maxsize=10_000)
def _sound(word: str) -> str:
    for pattern, sound in _SOUNDS:
        word = pattern.sub(sound, word)
    return word


def _undoubled(word: str) -> str:
    return "".join(letter for letter, after in pairwise(f"{word} ") if letter != after)
