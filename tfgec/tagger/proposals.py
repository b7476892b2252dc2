"""Turns the network's tags into changes, leaving out those that would do harm."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np

from tfgec.english import operations as op
from tfgec.english.error_types import error_type
from tfgec.english.lexicon import Lexicon
from tfgec.english.spelling import Speller, sound_alike
from tfgec.english.word_classes import AUXILIARIES
from tfgec.tagger.draft import Change, Draft
from tfgec.tagger.reader import Reader, Reading
from tfgec.tagger.repairs import is_article
from tfgec.tagger.tags import BEYOND, Tags
from tfgec.text.locks import completes_fragment

# No threshold reaches below this probability.
FLOOR = 0.15
# A tag mends one place, and these marks come in twos.
_PAIRED = frozenset('"()[]')
_BOLDER_ODDS = 3
_CONTEXT_WORDS = 5
# Spellings within this many log odds of the best are tried in the sentence, at a reading each.
_CLOSE = 2.0
# Either way is right.
_FREE_VARIANTS = {"can not", "cannot"}


class Proposer:
    """Proposes changes, each with the network's probability as its confidence."""

    def __init__(self, folder: Path, reader: Reader) -> None:
        self._folder = folder
        self._reader = reader
        self._tags = Tags.load(folder)
        # A wish for a capital or a mark is no sign that the words themselves are wrong.
        self.harmless = (
            np.isin(self._tags.operations, (op.KEEP, op.CAPITALISE)),
            np.array([op.is_punctuation(word) for word in self._tags.insertions]),
        )

    @cached_property
    def lexicon(self) -> Lexicon:
        """Loaded when first needed, as correct text never needs it."""
        return Lexicon.load(self._folder)

    @cached_property
    def _speller(self) -> Speller:
        return Speller(self.lexicon)

    def propose(self, draft: Draft, reading: Reading, least: float) -> Iterator[Change]:
        """Give the best change to each word and to the gap after it, if it is at `least` likely."""
        least = max(least, FLOOR)
        of_words, of_gaps = reading.mendable()
        words = ["", *map(str.lower, draft.words), None]
        for row, (word, gap) in enumerate(zip(of_words, of_gaps, strict=True)):
            if word >= least or words[row] == words[row + 1]:
                change = self._operate(draft, reading, row)
                if change and change.confidence >= least and self._is_safe(draft, change):
                    yield change
            if gap >= least:
                change = self._insert(draft, reading, row)
                if change.confidence >= least and self._is_safe(draft, change):
                    yield change

    def error_type(self, words: Sequence[str], change: Change) -> str:
        return error_type(words, change.start, change.end, change.words, self.lexicon, change.form)

    def _insert(self, draft: Draft, reading: Reading, row: int) -> Change:
        choices = zip(reading.insertions[row], reading.insertions_probability[row], strict=True)
        tag, probability = next(choice for choice in choices if choice[0] > BEYOND)
        word = op.match_case(self._tags.insertions[tag], "")
        return Change(row, row, (word,), float(probability), alone=word == ",")

    def _operate(self, draft: Draft, reading: Reading, row: int) -> Change | None:
        index = row - 1
        if index < 0 or draft.is_locked(index):
            return None
        word, following = (*draft.words[index : index + 2], "")[:2]
        # Operations that give the same words add up, as the past tense and participle often do.
        found: dict[tuple[int, tuple[str, ...]], Change] = {}
        choices = zip(reading.operations[row], reading.operations_probability[row], strict=True)
        for tag, probability in choices:
            if tag <= BEYOND or probability < FLOOR / 5:
                continue
            name, share = self._tags.operations[tag], 1.0
            words = op.apply_operation(name, word, following, self.lexicon)
            if name == op.SPELL and probability >= FLOOR / 2:
                words, share = self._respell(draft.words, index)
            if words is None or words == (word,):
                continue
            if not words and word.lower() == following.lower():
                # Deleting either of a doubled word gives the same sentence.
                twin = reading.operations_probability[row + 1][reading.operations[row + 1] == tag]
                probability = min(1, probability + twin.sum())
            elif not words and index and word.lower() == draft.words[index - 1].lower():
                continue
            end = row + (name in op.PAIR_OPERATIONS)
            form = name.removeprefix(op.FORM) if name.startswith(op.FORM) else ""
            alone = name == op.SPELL or (word == "," and not words)
            known = found.get((end, words), Change(index, end, words, 0, form, alone))
            total = known.confidence + share * float(probability)
            found[end, words] = Change(index, end, words, total, known.form, known.alone)
        return self._best(draft.words, found.values()) if found else None

    def _best(self, words: Sequence[str], changes: Iterable[Change]) -> Change:
        """Take the likeliest, unless a close rival keeps more of what the writer meant.

        Such a rival is the same verb made to agree, or a word that sounds the same. Whatever
        speaks for the bolder changes then speaks for it.
        """
        ranked = sorted(changes, key=lambda change: -change.confidence)
        for change in ranked if len(ranked) > 1 else ():
            if change.confidence * _BOLDER_ODDS > ranked[0].confidence and (
                self.error_type(words, change) == "R:VERB:SVA"
                or sound_alike(words[change.start], " ".join(change.words))
            ):
                return replace(change, confidence=sum(each.confidence for each in ranked))
        return ranked[0]

    def _respell(self, words: list[str], index: int) -> tuple[tuple[str, ...] | None, float]:
        """Give the spelling that fits best, and its share of the odds."""
        parts = words[index].split("-")
        unknown = [i for i, part in enumerate(parts) if part not in self.lexicon]
        if len(unknown) != 1:
            return None, 0
        word = parts[unknown[0]]
        if not (word.isascii() and word.isalpha()):
            return None, 0
        suggestions = self._speller.suggest(word.lower())
        odds = {}
        for spelling, score in suggestions:
            if score > suggestions[0][1] - _CLOSE:
                parts[unknown[0]] = op.match_case(spelling, word)
                odds["-".join(parts)] = math.exp(score)
        if not odds:
            return None, 0
        is_wrong = sum(odds.values()) / (sum(odds.values()) + math.exp(self._speller.meant(word)))
        if len(odds) > 1:
            for spelling in odds:
                odds[spelling] *= self._fit(words, index, spelling)
        best = max(odds, key=odds.__getitem__)
        return tuple(best.split()), is_wrong * odds[best] / sum(odds.values())

    def _fit(self, words: list[str], index: int, spelling: str) -> float:
        """How sound the network finds a spelling and the words beside it."""
        before = words[max(0, index - _CONTEXT_WORDS) : index]
        reading = self._reader.read(
            [*before, *spelling.split(), *words[index + 1 :][:_CONTEXT_WORDS]]
        )
        return max(float(reading.soundness()[len(before) : len(before) + 3].prod()), 1e-4)

    def _is_safe(self, draft: Draft, change: Change) -> bool:
        start, end = change.start, change.end
        old, new = draft.words[start:end], change.words
        before, after = draft.words[max(0, start - 1) : start], draft.words[end : end + 1]
        if any(map(draft.is_locked, range(start, end))) or not _PAIRED.isdisjoint((*old, *new)):
            return False
        if {" ".join(words).lower() for words in (old, new)} == _FREE_VARIANTS:
            return False
        if new == ("n't",) and AUXILIARIES.isdisjoint(word.lower() for word in before):
            return False
        if draft.sentence.fragment and _restyles_fragment(draft.words, change):
            return False
        if len(old) == len(new) == 1 and after and self._breaks_compound(old[0], new[0], after[0]):
            return False
        if {word.lower() for word in (*old, *new)} == {"a", "an"}:
            fits = bool(after) and self.lexicon.article(after[0]) == new[0].lower()
            return fits and is_article(draft.words, start)
        if not new and after and start and is_article(draft.words, start - 1):
            # The article could not be made to fit a word whose sound is unknown.
            return self.lexicon.article(after[0]) is not None
        if not old and op.is_punctuation(new[0]):
            if new == ("-",):
                return bool(before and after) and (before[0] + after[0]).isalnum()
            between_locked = draft.is_locked(start - 1) and (draft.is_locked(start) or not after)
            return bool(before) and new[0] not in before + after and not between_locked
        return bool(new or before or after)

    def _breaks_compound(self, old: str, new: str, following: str) -> bool:
        """Whether a change trades a usual pair of nouns, such as "data types", for a rarer one."""
        compounds = self.lexicon.compounds
        return compounds.get(f"{old} {following}".lower(), 0) > compounds.get(
            f"{new} {following}".lower(), 0
        )


def _restyles_fragment(words: list[str], change: Change) -> bool:
    """Whether a change would give a heading or list item a sentence's capitals, start or end."""
    old = words[change.start : change.end]
    recases = [word.lower() for word in old] == [word.lower() for word in change.words]
    completes = completes_fragment(words, change.start, change.end, change.words)
    return completes or change.end == 0 or (recases and old != ["i"])
