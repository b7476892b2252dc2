"""Finds words typed twice, which are too rare in learners' text for the network to learn well."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from tfgec.english.word_classes import CLOSED_CLASS
from tfgec.tagger.draft import Change, Draft

_CONFIDENCE = 0.9
# Many words can rightly stand twice: "had had", "that that", "log in in time", "World War I I".
_NEVER_TWICE = frozenset(
    "a an the my your our their its and or but than we they she would should could".split()
)
# These can as well, as in "someone to talk to to get help", but hardly before a determiner.
_NOT_BEFORE_DETERMINER = frozenset({"to", "of", "from", "into"})


def has_repeat(words: Sequence[str]) -> bool:
    return any(first == second for first, second in pairwise(map(str.lower, words)))


def repeats(draft: Draft, threshold: float) -> Iterator[Change]:
    """Delete the second of each pair that can only be a slip."""
    if threshold > _CONFIDENCE:
        return
    words = draft.words
    for index, (first, second) in enumerate(pairwise(words[:-1]), 1):
        if (first.lower() if index == 1 else first) != second:
            continue
        following = words[index + 1]
        is_slip = (second in _NEVER_TWICE and following[0].isalnum()) or (
            second in _NOT_BEFORE_DETERMINER and CLOSED_CLASS.get(following) == "DET"
        )
        if is_slip and not (draft.is_locked(index - 1) or draft.is_locked(index)):
            yield Change(index, index + 1, (), _CONFIDENCE, alone=True)
