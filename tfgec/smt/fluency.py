"""Scores target words with the three language models at once."""

from collections.abc import Sequence
from functools import lru_cache

import kenlm

from tfgec.edits import Words
from tfgec.smt.word_classes import WordClasses

# Of corrected learner text, of native prose, and of word classes in both. Scores are base 10.
FEATURES = "learner_lm", "native_lm", "class_lm"
END = "</s>"
_CACHED_WORDS = 200_000


class LanguageModels:
    """The models named in `FEATURES`. The last sees each word as its class."""

    def __init__(self, models: Sequence[kenlm.Model], classes: WordClasses) -> None:
        self.models = models

        def views(word: str) -> tuple[str, str, str]:
            if word == END:
                return END, END, END
            # KenLM takes C strings, and would split or cut a word with a space or a NUL in it.
            word = word if word.isprintable() and " " not in word else "<unk>"
            # A model that was made elsewhere has the names and numbers, and not their masks.
            masked = classes.masked(word)
            learner, native = (masked if masked in model else word for model in models[:2])
            return learner, native, classes.of(word)

        self.views = lru_cache(_CACHED_WORDS)(views)

    def score(self, words: Words, start: bool = True, end: bool = True) -> list[float]:
        """Each model's log probability of the words."""
        texts = zip(*map(self.views, words), strict=True) if words else ((), (), ())
        return [
            model.score(" ".join(text), start, end)
            for model, text in zip(self.models, texts, strict=True)
        ]


class Context:
    """As much of the words so far as any model can still use, and the steps known to lead on."""

    __slots__ = "following", "states"

    def __init__(self, states: tuple[kenlm.State, ...]) -> None:
        self.states = states
        self.following: dict[str, tuple[float, Context]] = {}


class Contexts:
    """One sentence's contexts. Equal ones are one object, so hypotheses recombine by identity."""

    def __init__(self, models: LanguageModels, weights: Sequence[float]) -> None:
        self._views, self._weights = models.views, weights
        self._queries = [model.BaseScore for model in models.models]
        self.start = Context(tuple(kenlm.State() for _ in models.models))
        for model, state in zip(models.models, self.start.states, strict=True):
            model.BeginSentenceWrite(state)
        self._known = {self.start.states: self.start}

    def step(self, context: Context, word: str) -> tuple[float, Context]:
        """Give a word's weighted score and the context after it, and note them in `following`."""
        # This is the decoder's inner loop, and so is written out for the three models.
        query, weight, view, old = self._queries, self._weights, self._views(word), context.states
        new = kenlm.State(), kenlm.State(), kenlm.State()
        score = (
            weight[0] * query[0](old[0], view[0], new[0])
            + weight[1] * query[1](old[1], view[1], new[1])
            + weight[2] * query[2](old[2], view[2], new[2])
        )
        result = context.following[word] = score, self._known.setdefault(new, Context(new))
        return result
