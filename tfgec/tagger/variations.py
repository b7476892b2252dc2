"""Reshapes sentences into what real documents hold, and into more text for a student to see."""

import random
import re
from collections import defaultdict
from collections.abc import Sequence

from tfgec.edits import Words, align, apply_token_edits
from tfgec.english.lexicon import Lexicon
from tfgec.english.operations import capitalise, is_punctuation
from tfgec.english.word_classes import AUXILIARIES, CLOSED_CLASS
from tfgec.text.tokens import OPAQUE

_ORNAMENTS = "🎉🙂👍✅🔥❤🚀😀•→*"


def vary(words: Words, lexicon: Lexicon, rng: random.Random) -> Words:
    """Now and then make a correct sentence a heading or a fragment, or give it code or emoji."""
    draw = rng.random()
    if draw < 0.07:
        return _fragment(words, lexicon, rng) or words
    if draw < 0.12:
        return _with_code(words, lexicon, rng)
    if draw < 0.13:
        ornament = tuple(rng.choices(_ORNAMENTS, k=rng.randint(1, 2)))
        return rng.choice(((*ornament, *words), (*words, *ornament)))
    if draw < 0.14:
        return (*words[:-1], ":") if words[-1] == "." else words
    if draw < 0.15:
        index = rng.randrange(len(words))
        return (*words[:index], words[index].upper(), *words[index + 1 :])
    return words


def split_hyphens(words: Words) -> Words:
    """Tokenise compounds as the BEA and CWEB benchmarks do."""
    return tuple(re.sub(r"(?<=[a-zA-Z])-(?=[a-zA-Z])", " - ", " ".join(words)).split())


def partly_corrected(source: Words, target: Words, rng: random.Random) -> Words:
    """Mend some of a sentence's errors, as an earlier pass or a better writer would have."""
    edits = [edit for edit in align(source, target) if rng.random() < 0.5]
    return tuple(apply_token_edits(source, edits)) or source


class Splicer:
    """Makes new sentences by joining the start of one to the end of another at a shared word."""

    def __init__(self, sentences: Sequence[Words]) -> None:
        self._places: dict[str, list[tuple[Words, int]]] = defaultdict(list)
        for words in sentences:
            for index, word in enumerate(words):
                self._places[word].append((words, index))

    def splice(self, words: Words, rng: random.Random) -> Words:
        cut = rng.randrange(len(words))
        if words[cut] not in self._places:
            return words
        other, index = rng.choice(self._places[words[cut]])
        return words[:cut] + other[index:]


def _fragment(words: Words, lexicon: Lexicon, rng: random.Random) -> Words:
    """Cut out a noun phrase: what stands between a preposition and the next mark."""
    starts = [i + 1 for i, word in enumerate(words) if CLOSED_CLASS.get(word) == "PREP"]
    if not starts:
        return ()
    start = rng.choice(starts)
    end = next((i for i in range(start, len(words)) if is_punctuation(words[i])), len(words))
    phrase = words[start:end]
    if not 0 < len(phrase) < 9 or any(
        w in AUXILIARIES or "VBD" in lexicon.forms(w) for w in phrase
    ):
        return ()
    style = rng.random()
    if style < 0.3:
        return phrase
    if phrase[0] in ("the", "a", "an") and len(phrase) > 1 and rng.random() < 0.5:
        phrase = phrase[1:]
    if style < 0.6:
        phrase = tuple(w if w in CLOSED_CLASS else capitalise(w) for w in phrase)
    return (capitalise(phrase[0]), *phrase[1:])


def _with_code(words: Words, lexicon: Lexicon, rng: random.Random) -> Words:
    """Put the stand-in for code or an address where names and singular nouns stood."""

    def is_noun(word: str) -> bool:
        return word not in CLOSED_CLASS and (lexicon.is_name(word) or lexicon.forms(word) == ["NN"])

    return tuple(OPAQUE if is_noun(word) and rng.random() < 0.4 else word for word in words)
