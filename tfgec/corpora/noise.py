"""Puts errors into correct sentences, of the kinds and at the rates that learners make them."""

import random
import string
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tfgec.edits import Pair, Words
from tfgec.english import operations as op
from tfgec.english.lexicon import Lexicon
from tfgec.english.steps import Step, StepFinder
from tfgec.english.word_classes import AUXILIARIES, CLOSED_CLASS

Context = tuple[str, ...]

_TYPO = "TYPO"
_LOOKALIKE = "LOOKALIKE"
_LOOKALIKE_RATE = 0.004
# Added to each context's count, so that one error in a rare context is not taken for a habit.
_SMOOTHING = 3
_VOWELS = "aeiou"
_SOUND_ALIKE = {"c": "sk", "s": "cz", "k": "c", "y": "i", "i": "y", "m": "n", "n": "m", "t": "d"}


class _Habits:
    """How often each mistake was made in each context."""

    def __init__(self) -> None:
        self.seen: Counter[Context] = Counter()
        self.mistakes: dict[Context, list[Words]] = defaultdict(list)

    def record(self, context: Context, mistake: Words) -> None:
        self.seen[context] += 1
        if mistake:
            self.mistakes[context].append(mistake)

    def draw(self, contexts: Sequence[Context], level: float, rng: random.Random) -> Words:
        """Draw from one of the contexts. The last, most general, fills in for a rare one."""
        context = rng.choice(contexts)
        if self.seen[context] < _SMOOTHING:
            context = contexts[-1]
        mistakes = self.mistakes.get(context)
        if mistakes and rng.random() * (self.seen[context] + _SMOOTHING) < level * len(mistakes):
            return rng.choice(mistakes)
        return ()


class ErrorModel:
    """Learns the steps that lead from corrected sentences back to what learners wrote."""

    def __init__(self, pairs: Iterable[Pair], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._changes, self._extras = _Habits(), _Habits()
        self._kind = lru_cache(maxsize=200_000)(self._find_kind)
        finder = StepFinder(lexicon)
        for written, corrected in pairs:
            steps = finder.find(corrected, written)
            for position, (at_word, at_gap) in enumerate(self._contexts(corrected)):
                step = steps.get(position, Step())
                operations = () if step.operations[0] == op.KEEP else step.operations
                for context in at_word[:-1]:
                    self._changes.record(context, operations)
                word = corrected[position - 1] if position else ""
                self._changes.record(at_word[-1], self._generalise(operations, word))
                for context in at_gap:
                    self._extras.record(context, step.insertion if len(step.insertion) < 3 else ())

    def corrupt(self, words: Words, level: float, rng: random.Random) -> Words:
        """Add errors. At `level` 1 they come about as often as in the learners' text."""
        result: list[str] = []
        taken = 0
        for position, (at_word, at_gap) in enumerate(self._contexts(words)):
            if position > taken:
                word, following = (*words[position - 1 : position + 1], "")[:2]
                operations = self._changes.draw(at_word, level, rng)
                if not operations and rng.random() < level * _LOOKALIKE_RATE:
                    operations = (_LOOKALIKE,)
                made = self._apply(operations[0], word, following, rng) if operations else None
                result += (word,) if made is None else made
                taken = position + (made is not None and operations[0] in op.PAIR_OPERATIONS)
            result += self._extras.draw(at_gap, level, rng)
        return _with_first_capital(result, words) if result else words

    def _contexts(self, words: Words) -> Iterable[tuple[list[Context], list[Context]]]:
        """For the start and each word: the contexts of the word, and of the gap after it."""
        plain = ["", "", *(word.lower() for word in words), ""]
        kinds = ["", "", *map(self._kind, words), ""]
        for i in range(1, len(words) + 2):
            word, kind = plain[i], kinds[i]
            yield (
                [
                    ("after", plain[i - 1], word),
                    ("between", kinds[i - 1], word, kinds[i + 1]),
                    ("word", word, kind),
                    ("kind", kind, kinds[i - 1] if i < 3 or word.isalpha() else ""),
                ],
                [
                    ("after", word, kinds[i + 1]),
                    ("before", kind, plain[i + 1]),
                    (kind, kinds[i + 1]),
                ],
            )

    def _find_kind(self, word: str) -> str:
        """A rough part of speech. Function words and marks each stand for themselves."""
        if word.lower() in CLOSED_CLASS or word.lower() in AUXILIARIES or op.is_punctuation(word):
            return word
        if word[0].isupper():
            return "<capital>"
        return f"<{' '.join(sorted(set(self._lexicon.forms(word))))}{word.isalpha()}>"

    def _generalise(self, operations: Words, word: str) -> Words:
        """Keep of a mistake only what carries over to other words of the same kind."""
        if not operations or self._kind(word) == word:
            return operations
        if operations[0].startswith(op.REPLACE):
            wrong = operations[0].removeprefix(op.REPLACE)
            return (_TYPO,) if wrong.isalpha() and wrong not in self._lexicon else ()
        return () if operations[0] == op.DELETE else operations

    def _apply(self, operation: str, word: str, following: str, rng: random.Random) -> Words | None:
        if operation == op.MERGE:
            return (word + following.replace("'", ""),) if following.strip("'") else None
        if operation not in (_TYPO, _LOOKALIKE):
            return op.apply_operation(operation, word, following, self._lexicon)
        if len(word) < 3 or not word.isalpha():
            return None
        if operation == _TYPO:
            typo = _misspell(word, rng)
            return (_misspell(typo, rng) if rng.random() < 0.15 else typo,)
        typos = (_misspell(word, rng) for _ in range(15))
        return next(((t,) for t in typos if self._lexicon.counts.get(t, 0) > 100), None)


def _misspell(word: str, rng: random.Random) -> str:
    doubled = [i for i in range(1, len(word)) if word[i] == word[i - 1]]
    if doubled and rng.random() < 0.4:
        index = rng.choice(doubled)
        return word[:index] + word[index + 1 :]
    index = rng.randrange(len(word) > 1, len(word))
    start, letter, end = word[:index], word[index], word[index + 1 :]
    similar = _VOWELS if letter in _VOWELS else _SOUND_ALIKE.get(letter, string.ascii_lowercase)
    return rng.choice(
        (
            start + end or word,
            start + letter * 2 + end,
            start + end[:1] + letter + end[1:],
            start + rng.choice(similar) + end,
            start + rng.choice(similar) + end,
            start + letter + rng.choice(_VOWELS + string.ascii_lowercase) + end,
        )
    )


def _with_first_capital(result: list[str], original: Words) -> Words:
    """A writer who drops the first word still starts with a capital."""
    if original[0][0].isupper() and result[0].lower() != original[0].lower():
        result[0] = op.capitalise(result[0])
    return tuple(result)
