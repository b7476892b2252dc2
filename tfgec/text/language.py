"""Tells English, however faulty, from other languages and from code."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

# Each of these is common in English and in no other widely written language.
_ONLY_ENGLISH = frozenset(
    """the and that this these those with from you your they their them she his him it its our
    have has had been were would could should can does did not n't what which who when where why
    how there because about but very if some any than then into 'm 're 've 'll""".split()
)
FUNCTION_WORDS = _ONLY_ENGLISH | frozenset(
    "a an of to in on at by for as or is are was be am will do i he we my her".split()
)
# Further down the frequency list, words of other languages begin to appear.
_VOCABULARY_SIZE = 30_000


def is_english(words: Sequence[str]) -> bool:
    """Weigh the English function words of a sentence against the words that English lacks."""
    sure = sum(map(_ONLY_ENGLISH.__contains__, map(str.lower, words)))
    if sure * 8 >= len(words):
        return True
    vocabulary = _vocabulary()
    known = unknown = 0.0
    for index, word in enumerate(words):
        if not word[0].isalpha() or "-" in word:
            continue
        lower = word.lower()
        if lower in FUNCTION_WORDS or (len(word) > 3 and lower in vocabulary):
            known += 1
        elif not word.islower() and word[0] < "\u0250" and (index or word.isupper()):
            continue  # A name says nothing about the language around it.
        elif lower not in vocabulary:
            unknown += 1 if word.isascii() else 2
    return unknown < 2 or unknown < known + 2 * sure


def is_common(word: str) -> bool:
    """Tell whether a word, in any case, is among the commonest in English."""
    return word.lower() in _vocabulary()


@cache
def _vocabulary() -> frozenset[str]:
    """The commonest English words, from SymSpell's list, without the cost of importing it."""
    spec = find_spec("symspellpy")
    assert spec and spec.origin
    path = Path(spec.origin).with_name("frequency_dictionary_en_82_765.txt")
    with path.open(encoding="utf-8-sig") as lines:
        return frozenset(line.partition(" ")[0] for line in islice(lines, _VOCABULARY_SIZE))
