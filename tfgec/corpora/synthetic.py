"""A few common learner errors, for trial runs that have no learner corpus to learn them from."""

import random

from tfgec.edits import Words

_RATE = 0.12
# A word may turn into any other of its group. An empty string drops it.
_GROUPS = (
    ("a", "an", "the", ""),
    ("in", "on", "at", "of", "for", "to", ""),
    ("is", "are"),
    ("was", "were"),
    ("has", "have"),
    ("this", "these"),
    ("than", "then"),
    ("their", "there"),
)
_CONFUSED = {word: group for group in _GROUPS for word in group}
_ENDINGS = ("s", "ed", "ing")


def add_errors(words: Words, rng: random.Random) -> Words:
    """Confuse or drop function words, and drop endings."""
    written = (_mistake(word, rng) if rng.random() < _RATE else word for word in words)
    return tuple(filter(None, written)) or words


def _mistake(word: str, rng: random.Random) -> str:
    if word in _CONFUSED:
        return rng.choice([other for other in _CONFUSED[word] if other != word])
    if len(word) > 5 and word.islower():
        return next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), word)
    return word
